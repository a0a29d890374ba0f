// Unfolding as docs/dense.md words it, on a parsed tree, sharing no code with the product. It also throws where a
// document breaks a rule of the format, or where two readings of the rules would give different results.
import assert from 'node:assert/strict';

const isObject = (value) => value instanceof Map;
const isPointer = (value) => isObject(value) && value.has('_same');
const childrenOf = (value) => (typeof value === 'string' ? [] : [...value.values()]);
const mapChildren = (value, change) => {
  if (typeof value === 'string') return value;
  return isObject(value) ? new Map([...value].map(([key, member]) => [key, change(member)])) : value.map(change);
};
const BLANKS = ['null', '""', '[]', '{}', 'false', '0'];

/** Objects become Maps, and scalars stay the text that they were written as. */
export function parseExactly(text) {
  const tokens = String(text).match(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g);
  let at = 0;
  const value = () => {
    const token = tokens[at++];
    if (token !== '{' && token !== '[') return token;
    const entries = [];
    while (tokens[at] !== '}' && tokens[at] !== ']') {
      entries.push(token === '{' ? [JSON.parse(tokens[at++]), value()] : value());
    }
    at++;
    return token === '{' ? new Map(entries) : entries;
  };
  return value();
}

function textOf(value) {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return `[${value.map(textOf)}]`;
  return `{${[...value].map(([key, member]) => `${JSON.stringify(key)}:${textOf(member)}`)}}`;
}

/** A tree in which each string that holds JSON is read as JSON, whose white space and order of keys then do not count. */
export function withStringsRead(value) {
  if (typeof value !== 'string' || !/^"[[{]/.test(value)) return mapChildren(value, withStringsRead);
  try {
    JSON.parse(JSON.parse(value));
  } catch {
    return value;
  }
  return new Map([['in a string', withStringsRead(parseExactly(JSON.parse(value)))]]);
}

export const hostOf = (root) => (Array.isArray(root) ? root.find(isObject) : isObject(root) ? root : undefined);

function merge(object, more) {
  for (const [key, value] of more) {
    assert.ok(!object.has(key) || (isObject(object.get(key)) && !isPointer(value)), 'a value is given twice');
    if (object.has(key)) merge(object.get(key), value);
    else object.set(key, value);
  }
}

function writeOutTables(value) {
  if (!isObject(value) || !value.has('_rows')) return mapChildren(value, writeOutTables);
  const columns = value.get('_columns').map((column) => JSON.parse(column).split('.'));
  const rows = value.get('_rows');
  assert.ok(rows.length >= 4 && columns.length >= 1 && columns.length <= 12);
  assert.equal(value.get('_count'), rows.length >= 10 ? String(rows.length) : undefined);
  assert.equal(value.size, rows.length >= 10 ? 3 : 2);
  return rows.map((row) => {
    const cells = row.map(writeOutTables);
    const [rest, ...beyond] = cells.slice(columns.length);
    assert.ok(cells.length >= columns.length && beyond.length === 0 && (!rest || (isObject(rest) && rest.size > 0)));
    const item = new Map();
    for (const [at, keys] of columns.entries()) {
      merge(
        item,
        keys.reduceRight((inner, key) => new Map([[key, inner]]), cells[at]),
      );
    }
    merge(item, rest ?? []);
    return item;
  });
}

function select(root, path) {
  const steps = [...path.matchAll(/\.([A-Za-z_]\w*)|\.("(?:[^"\\]|\\.)*")|(?:^\.)?\[(\d*)\]/g)];
  assert.equal(steps.map(([step]) => step).join(''), path);
  let values = [root];
  for (const [, bare, quoted, index] of steps) {
    const key = bare ?? (quoted && JSON.parse(quoted));
    values = values.flatMap((value) => {
      if (key !== undefined) return isObject(value) && value.has(key) ? [value.get(key)] : [];
      if (index !== '') return [value[index]];
      assert.ok(value !== hostOf(root), '[] runs over the marker');
      assert.ok(!(isObject(value) && value.has('_json')), 'a step into a _json is not by name');
      return childrenOf(value);
    });
  }
  return values;
}

function expand(pattern, object, patterns) {
  assert.match(pattern, /^"(?!\{\w+\}"$)[^\s\\]+"$/);
  const text = pattern.replace(/\{(\w+)\}/g, (_, name) => {
    assert.ok(!patterns.has(name), 'a pattern names a field that has a pattern');
    assert.match(object.get(name), /^("[^\\]*"|\d{1,15})$/);
    return object.get(name).replaceAll('"', '');
  });
  assert.match(text, /^"([a-z][\w+.-]*:\/)?\/[^{}]+$/i);
  return text;
}

/** Replaces pointers in the order of the document, so that each can name only what came before it. */
function replacePointers(value, root, done) {
  if (typeof value === 'string') return value;
  if (!isPointer(value)) {
    for (const [key, child] of value.entries()) {
      if (isObject(value)) value.set(key, replacePointers(child, root, done));
      else value[key] = replacePointers(child, root, done);
    }
    done.add(value);
    return value;
  }
  const [target] = select(root, JSON.parse(value.get('_same')));
  assert.ok(target !== hostOf(root) && value !== hostOf(root) && value.size <= 2);
  assert.ok(typeof target === 'string' || done.has(target), 'a pointer names what is not earlier');
  for (const [key, kept] of value) if (key !== '_same') assert.equal(kept, target.get(key));
  if (typeof target === 'string') assert.ok([...JSON.parse(target)].length >= 100);
  else if (!isObject(target)) assert.ok(Buffer.byteLength(textOf(target)) >= 180, 'a short list has a pointer');
  return target;
}

function closeStrings(value) {
  if (!isObject(value) || !value.has('_json')) return mapChildren(value, closeStrings);
  assert.equal(value.size, 1);
  return JSON.stringify(textOf(closeStrings(value.get('_json'))));
}

/** With `eager`, every path is evaluated before anything is filled in. Otherwise paths also meet what was filled in. */
function unfoldTree(folded, eager) {
  const head = hostOf(folded);
  assert.deepEqual([...head.keys()].slice(0, 2), ['_pruned', '_folded']);
  const legend = head.get('_folded');
  head.delete('_pruned');
  head.delete('_folded');
  const root = writeOutTables(folded);
  const objectsAt = (path) => select(root, path).filter((value) => isObject(value) && !isPointer(value));
  const entries = ['defaults', 'patterns'].flatMap((device) =>
    [...(legend.get(device) ?? [])].map(([path, members]) => ({ device, path, members, objects: objectsAt(path) })),
  );
  for (const { device, path, members, objects } of entries) {
    for (const object of eager ? objects : objectsAt(path)) {
      assert.ok(object.size > 0, 'an object became {}');
      for (const [key, value] of members) {
        assert.doesNotMatch(key, /^(id|login|name|_json)$/);
        if (object.has(key)) continue;
        object.set(key, device === 'defaults' ? structuredClone(value) : expand(value, object, members));
      }
    }
  }
  replacePointers(root, root, new Set());
  for (const { device, path, members } of entries) {
    for (const [key, value] of members) {
      const shared = device === 'defaults' && !BLANKS.includes(textOf(value));
      for (const object of objectsAt(path)) {
        assert.ok(object.has(key));
        if (shared) assert.deepEqual(object.get(key), value, 'a default is neither blank nor shared by all');
      }
    }
  }
  return closeStrings(root);
}

/** The tree of a document, unfolded if it is folded, without its marker. */
export function referenceUnfold(text) {
  let root = parseExactly(text);
  if ([...(hostOf(root)?.keys() ?? [])][0] === '_pruned' && hostOf(root).has('_folded')) {
    root = unfoldTree(root, true);
    assert.deepEqual(unfoldTree(parseExactly(text), false), root);
  }
  hostOf(root)?.delete('_pruned');
  return root;
}

// Finds a value under a credential's name. JSON, YAML, Python, XML, headers, queries and logs write a name and its value
// much alike, so the text is not parsed: each such name is found, and a bounded stretch around it is read.
import { DESCRIBING_KEY, kindOfName, type NameKind, PLACEHOLDER, STEM } from './credential-table.ts';

const MAX_NAME = 64;
/** How far from a name its value is looked for. */
const REACH = 400;

const NAME_CHARACTER = /[\w.-]/;
const ASSIGNMENT = /^(["']?)(?:(?<=")\s+|\]?[ \t]*)(?:=>|:=|[:=])[ \t]*/;
/** As in Python's `b'…'` and `SecretStr('…')`. A quote at its very start was an escaped one. */
const QUOTED = /^(?:[bur]|[A-Z]\w*\()?(["'`])(\1(?![\s,;)\]}"']|$))?(.*?)(?:\1|$)/m;
const BARE = /^(?:Bearer |Basic |token )?(\$\{|\{\{|<[^>]*>|.?[^\s,;&"'<}\])]*)/;
const FIRST_KEY = /^[\s{-]*["']?([\w$.-]+)["']?\s*:/;
const VALUE_KEY = /(?:value|val|content)["']?\s*[:=][ \t]*|<value>/gi;
/** The name is itself the value of such a key, as in `{"name": "DB_PASSWORD", "value": …}`. */
const NAMING_KEY = /(?:name|key|id|label|field|variable|header|path|type|purpose)["']?\s*[:=>]\s*["']?[\w./: -]*$/i;
const COLUMNS = /(?:columns?|fields|headers?)(?:_?names)?["']?\s*:\s*\[[^\]]*$/i;
/** A line of a table in text: its heading, or a name beside its value. */
const TABLE_LINE = /^(?=.*(?:[|\t]|,\S))[\w.|\t, -]+$/;
/** Where one item of a list ends and the next begins. */
const ITEM_BREAK = /\}\s*,\s*\{|\n\s*- /;

const looksRandom = (value: string): boolean =>
  /^[\w+/=.~%-]{20,}$/.test(value) && /(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{12}/.test(value) && value[0] !== '/';

function counts(kind: NameKind, value = ''): boolean {
  if (kind === 'ambiguous') return looksRandom(value);
  return !PLACEHOLDER.test(value.trim()) && !/^\$[A-Z_]+$/.test(value);
}

function quotedAt(text: string): string | undefined {
  const quoted = /^\w*\(?["'`]/.test(text) ? QUOTED.exec(text) : null;
  return quoted?.index === 0 ? quoted[3] : undefined;
}

/** The scalar at the start of a text. One with no quotes ends at the first sign that could part it from the next. */
const scalarAt = (text: string): string => quotedAt(text) ?? BARE.exec(text)?.[1] ?? '';

const hasValueKey = (kind: NameKind, text: string): boolean =>
  [...text.matchAll(VALUE_KEY)].some(({ 0: key, index }) => counts(kind, scalarAt(text.slice(index + key.length))));

/** A list or a map under a credential's name, from its first line on. */
function collectionCounts(kind: NameKind, text: string): boolean {
  const inner = text.replace(/^\s*[[-]\s*/, '');
  const key = FIRST_KEY.exec(inner)?.[1];
  if (key === undefined) return !/^\s*[\]{]/.test(inner) && counts(kind, scalarAt(inner.trimStart()));
  // A list of maps is as often a list of secrets' names.
  if (kind === 'ambiguous' || inner !== text) return hasValueKey(kind, text.split(']', 1)[0] as string);
  return !DESCRIBING_KEY.test(key) || hasValueKey(kind, text.split('}', 1)[0] as string);
}

function assignedCounts(kind: NameKind, before: string, [sign, quote]: RegExpExecArray, rest: string): boolean {
  const indent = /(?:^|\n)([ \t<>-]*)["']?$/.exec(before)?.[1];
  if (/^\r?\n/.test(rest)) {
    if (quote && /^\s*["'[{]/.test(rest)) return counts(kind, scalarAt(rest.trimStart()));
    const next = /^\r?\n([ \t]*)(- )?/.exec(rest) ?? [];
    const isBelow = indent !== undefined && (next[1]?.length ?? 0) + (next[2] ? 1 : 0) > indent.length;
    return isBelow && collectionCounts(kind, rest);
  }
  if (/^(?:\[|\{(?!\{))/.test(rest))
    return !PLACEHOLDER.test(/^\[\w+\]/.exec(rest)?.[0] ?? '[') && collectionCounts(kind, rest);
  const value = scalarAt(rest);
  if (!counts(kind, value)) return false;
  if (quotedAt(rest) !== undefined || sign === '=') return true;
  // Numbers this short count tokens or secrets. Calls, comparisons and paths are source code.
  if (/^(?:\d{1,3}$|[=:]|[\w.]+[([]|<)/.test(value)) return false;
  // In the middle of a sentence, a plain word is only the next word.
  return (
    Boolean(quote) ||
    indent !== undefined ||
    /[^a-z.]/i.test(value) ||
    /^\S*\s*$/.test(rest.split('\n', 1)[0] as string)
  );
}

/** Whether the name between `before` and `after` has a value that counts. */
function hasValue(kind: NameKind, name: string, before: string, after: string): boolean {
  const assignment = ASSIGNMENT.exec(after);
  if (assignment) {
    const rest = after.slice(assignment[0].length);
    // A number under a plural is a count.
    return !(/s$/i.test(name) && /^\d+\s*[,}\n]/.test(rest)) && assignedCounts(kind, before, assignment, rest);
  }
  if (before.endsWith('<')) return counts(kind, /^[^<>]*>([^<]+)<\//.exec(after)?.[1]);
  if (name.startsWith('--')) return counts(kind, /^(?: |["'],\s*)["']?([^\s"'-][^\s"']*)/.exec(after)?.[1]);
  const line = `${before.slice(before.lastIndexOf('\n') + 1)}${name}${after.split('\n', 1)[0]}`.trimEnd();
  if (/(?:^|[\n,|\t]) *$/.test(before.slice(-40)) && TABLE_LINE.test(line)) return kind === 'credential';
  if (!/^["'<\r\n,}]/.test(after)) return false;
  if (COLUMNS.test(before)) return kind === 'credential';
  if (/[[(]\s*["']$/.test(before)) return counts(kind, /^["'],\s*b?["']([^"']*)["']\s*[\])]/.exec(after)?.[1]);
  if (!NAMING_KEY.test(before.slice(-2 * MAX_NAME))) return false;
  return hasValueKey(kind, `${before.split(ITEM_BREAK).at(-1)}\n${after.split(ITEM_BREAK, 1)[0]}`);
}

export function hasCredentialField(text: string): boolean {
  const kinds = new Map<string, NameKind>();
  const stem = new RegExp(STEM);
  for (let found = stem.exec(text); found; found = stem.exec(text)) {
    let [start, end] = [found.index, stem.lastIndex];
    while (found.index - start < MAX_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    while (end - found.index < MAX_NAME && NAME_CHARACTER.test(text.charAt(end))) end++;
    stem.lastIndex = end;
    const name = text.slice(start, end);
    const kind = kinds.get(name) ?? kindOfName(name);
    kinds.set(name, kind);
    if (kind === 'harmless') continue;
    if (hasValue(kind, name, text.slice(Math.max(0, start - REACH), start), text.slice(end, end + REACH))) return true;
  }
  return false;
}

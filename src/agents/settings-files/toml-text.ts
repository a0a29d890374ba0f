// TOML, where a table may be written under a heading, inline or as dotted keys.
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import {
  breakBefore,
  type Edit,
  type Format,
  indentAt,
  inserted,
  lineEndOf,
  matchAt,
  type Path,
  withoutItem,
} from './settings-text.ts';

/** A heading or a pair. Its own key is the end of `path`. */
interface Statement {
  path: Path;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

function statementsIn(body: Statement['node'][], above: Path): Statement[] {
  return body.flatMap((node) => {
    if (node.type === 'TOMLTable') {
      return [{ path: node.resolvedKey, node }, ...statementsIn(node.body, node.resolvedKey)];
    }
    const path = [...above, ...getStaticTOMLValue(node.key)];
    return [{ path, node }, ...(node.value.type === 'TOMLInlineTable' ? statementsIn(node.value.body, path) : [])];
  });
}

const keyOf = (key: unknown): string => (/^[\w-]+$/.test(String(key)) ? String(key) : JSON.stringify(key));

/** How many steps of a statement's path come before its own key. */
const depthOf = ({ path, node }: Statement): number => path.length - node.key.keys.length;

function parsed(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text);
  } catch (error) {
    const { lineNumber, message } = error as Error & { lineNumber?: number };
    throw new Error(`it is not valid TOML on line ${lineNumber} (${message})`);
  }
}

export const tomlText: Format = (text) => {
  const program = parsed(text);
  const statements = statementsIn(program.body[0].body, []);
  const within = (path: Path): Statement[] =>
    statements.filter((each) => path.every((step, at) => each.path[at] === step));
  const endOfLine = (at: number): number => at + (matchAt(/[^\r\n]*/, text, at)?.[0].length ?? 0);

  function valueAt(path: Path): AST.TOMLContentNode | undefined {
    const last = path.at(-1);
    if (typeof last === 'number') return (valueAt(path.slice(0, -1)) as AST.TOMLArray).elements[last];
    const { node } = within(path).find((each) => each.path.length === path.length) ?? {};
    return node?.type === 'TOMLKeyValue' ? node.value : undefined;
  }

  function intoInline({ range, body }: AST.TOMLInlineTable, pair: string): Edit[] {
    const pairs = body.map((each) => each.range);
    return inserted(text, range[0], pairs, pairs.length, [pair]);
  }

  function belowLine([start, end]: [number, number], pair: string): Edit[] {
    return [[endOfLine(end), endOfLine(end), lineEndOf(text) + (indentAt(text, start) ?? '') + pair]];
  }

  function withoutLine(start: number, end: number, isHeading: boolean): Edit[] {
    const blank = matchAt(/[ \t]*(\r?\n|$)/, text, end);
    if (!blank) return [[start, end, '']];
    const from = breakBefore(text, start);
    if (from === start) return [[start, end + blank[0].length, '']];
    // A heading takes the empty line above it along.
    return [[isHeading ? breakBefore(text, from) : from, endOfLine(end), '']];
  }

  return {
    text,
    value: getStaticTOMLValue(program),
    spanOf: (path) => valueAt(path)?.range,
    renamed: (path, key) =>
      within(path).flatMap((statement): Edit[] => {
        const part = statement.node.key.keys[path.length - 1 - depthOf(statement)];
        const quote = part?.type === 'TOMLQuoted' && !/['"\\]/.test(key) && text[part.range[0]];
        return part ? [[...part.range, quote ? quote + key + quote : keyOf(key)]] : [];
      }),
    added(path, written) {
      const above = path.slice(0, -1);
      const pair = `${keyOf(path.at(-1))} = ${written}`;
      const inline = valueAt(above);
      if (inline?.type === 'TOMLInlineTable') return intoInline(inline, pair);
      const beside = within(above).findLast(
        (each) => each.node.type === 'TOMLKeyValue' && depthOf(each) <= above.length,
      );
      if (!beside) return belowLine((within(above)[0] as Statement).node.key.range, pair);
      // Among dotted keys, it needs the same first parts as its neighbour.
      const { range, key, parent } = beside.node;
      const dotted = text.slice(range[0], key.keys[above.length - depthOf(beside)]?.range[0]) + pair;
      return parent.type === 'TOMLInlineTable' ? intoInline(parent, dotted) : belowLine(range, dotted);
    },
    removed(path) {
      // A heading goes last, or its pairs would fall into the table above.
      const found = within(path);
      const { node } = found.find((each) => each.node.type === 'TOMLKeyValue') ?? (found[0] as Statement);
      if (node.type === 'TOMLTable') return withoutLine(...node.range, true);
      if (node.parent.type !== 'TOMLInlineTable') return withoutLine(...node.range, false);
      const pairs = node.parent.body.map(({ range }) => range);
      return withoutItem(text, pairs, node.parent.body.indexOf(node));
    },
    objectOf: (members) =>
      members.length > 0 ? `{ ${members.map(([key, written]) => `${keyOf(key)} = ${written}`).join(', ')} }` : '{}',
  };
};

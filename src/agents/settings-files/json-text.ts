// JSON that may have comments and trailing commas.
import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Format, inserted, type Path, type Span, withoutItem } from './settings-text.ts';

const spanOf = ({ offset, length }: Node): Span => [offset, offset + length];

/** Of two members with one key, a client reads the last. */
const childOf = (node: Node | undefined, step: string | number): Node | undefined =>
  typeof step === 'number'
    ? node?.children?.[step]
    : node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];

export const jsonText: Format = (text) => {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowEmptyContent: true, allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`it is not valid JSON on line ${line} (${printParseErrorCode(errors[0].error)})`);
  }
  const root = parseTree(text);
  const nodeAt = (path: Path): Node => path.reduce(childOf, root) as Node;
  const memberOf = ([key, written]: [unknown, string]): string => `${JSON.stringify(key)}: ${written}`;
  return {
    text,
    value,
    spanOf: (path) => nodeAt(path) && spanOf(nodeAt(path)),
    renamed: (path, key) => [[...spanOf(nodeAt(path).parent?.children?.[0] as Node), JSON.stringify(key)]],
    added(path, written) {
      const { offset, children = [] } = nodeAt(path.slice(0, -1));
      return inserted(text, offset, children.map(spanOf), children.length, [memberOf([path.at(-1), written])]);
    },
    removed(path) {
      const member = nodeAt(path).parent as Node;
      const members = member.parent?.children ?? [];
      return withoutItem(text, members.map(spanOf), members.indexOf(member));
    },
    objectOf: (members) => (members.length > 0 ? `{ ${members.map(memberOf).join(', ')} }` : '{}'),
  };
};

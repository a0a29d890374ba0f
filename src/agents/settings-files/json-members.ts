// Adds and removes one member of an object in JSON that may have comments. jsonc-parser's own `modify` would reformat
// the neighbouring members, move their comments, and delete some.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { jsonText } from './json-text.ts';
import { applyEdits, lineEndOf } from './settings-text.ts';

const nodeAt = (text: string, path: string[]): Node | undefined => {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
};

/** Adds the member at `path`, and any objects above it that are missing. It goes first, so no other line needs a comma. */
export function withMember(text: string, path: string[], value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const parent = nodeAt(text, above);
  if (!parent && above.length > 0) return withMember(text, above, { [key]: value });
  if (!parent)
    return withMember(`${text}${/[^\n]$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`, path, value);
  if (parent.type !== 'object') throw new Error(`${above.at(-1) ?? 'its content'} is not an object`);

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (depth: number): string => lineEndOf(text) + step.repeat(depth);
  const member = `\n"${key}": ${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine(path.length));
  const opened = parent.offset + 1;
  // A comment after the opening brace stays there.
  const restOfLine = /^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(opened))?.[0];
  const at = opened + (restOfLine?.length ?? 0);
  const ending = parent.children?.length ? ',' : restOfLine === undefined ? newLine(above.length) : '';
  return text.slice(0, at) + member + ending + text.slice(at);
}

/** Removes the member at `path`, with its comma, and the object that held it if not even a comment is left there. */
export function withoutMember(text: string, path: string[]): string {
  if (!nodeAt(text, path)) return text;
  const left = applyEdits(text, jsonText(text).removed(path));
  const { offset, length } = nodeAt(left, path.slice(0, -1)) as Node;
  const isBare = path.length > 1 && /^\{\s*\}$/.test(left.slice(offset, offset + length));
  return isBare ? withoutMember(left, path.slice(0, -1)) : left;
}

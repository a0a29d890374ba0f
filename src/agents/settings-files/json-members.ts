// Adds and removes one member of an object in JSON that may have comments. jsonc-parser's own `modify` would reformat
// the neighbouring members, move their comments, and delete some.
import { jsonText } from './json-text.ts';
import { isTable, valueAt } from './rewrite.ts';
import { applyEdits, lineEndOf, type Span } from './settings-text.ts';

/** Adds the member at `path`, and any objects above it that are missing. It goes first, so no other line needs a comma. */
export function withMember(text: string, path: string[], value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1) as string];
  const settings = jsonText(text);
  const [span, parent] = [settings.spanOf(above), valueAt(settings.value, above)];
  if (!span && above.length > 0) return withMember(text, above, { [key]: value });
  if (!span) return withMember(`${text}${/[^\n]$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`, path, value);
  if (!isTable(parent)) throw new Error(`${above.at(-1) ?? 'its content'} is not an object`);

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (depth: number): string => lineEndOf(text) + step.repeat(depth);
  const member = `\n"${key}": ${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine(path.length));
  const opened = span[0] + 1;
  // A comment after the opening brace stays there.
  const restOfLine = /^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(opened))?.[0];
  const at = opened + (restOfLine?.length ?? 0);
  const ending = Object.keys(parent).length > 0 ? ',' : restOfLine === undefined ? newLine(above.length) : '';
  return text.slice(0, at) + member + ending + text.slice(at);
}

/** Removes the member at `path`, with its comma, and the object that held it if not even a comment is left there. */
export function withoutMember(text: string, path: string[]): string {
  const settings = jsonText(text);
  if (!settings.spanOf(path)) return text;
  const left = applyEdits(text, settings.removed(path));
  const holder = left.slice(...(jsonText(left).spanOf(path.slice(0, -1)) as Span));
  const isBare = path.length > 1 && /^\{\s*\}$/.test(holder);
  return isBare ? withoutMember(left, path.slice(0, -1)) : left;
}

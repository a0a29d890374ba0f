export type Segment =
  | { kind: 'key'; key: string }
  /** The literal pieces between the stars. */
  | { kind: 'glob'; pieces: string[] }
  | { kind: 'any-depth' }
  | { kind: 'shape'; name: string };

export class PathError extends Error {}

/** The path of the document itself. */
export const ROOT_PATH = '.';

/** Parses a dotted path. The `$.`, `.` and `[]` of JSONPath and jq are accepted, and mean nothing. */
export function parsePath(path: string): Segment[] {
  if (path === ROOT_PATH) return [];
  if (/(?<!\\)(\\\\)*\\$/.test(path)) throw new PathError('a path cannot end in a backslash; write \\\\ for one');
  const texts = [''];
  for (const [token] of path.replace(/^\$?(\[\*?\])*\./, '').matchAll(/\\.|\[\*?\]|./gsu)) {
    if (token === '.') texts.push('');
    else if (!/^\[\*?\]$/.test(token)) texts[texts.length - 1] += token;
  }
  return texts.map((text, index) => parseSegment(text, index === texts.length - 1));
}

function parseSegment(text: string, last: boolean): Segment {
  if (text === '') throw new PathError('a path has an empty key; write \\. for a dot inside a key');
  if (text === '**') return { kind: 'any-depth' };
  if (/(?<!\\)\[\d+\]$/.test(text)) throw new PathError('paths look through arrays and take no index; leave it out');
  const name = /^<([\w-]+)>$/.exec(text)?.[1];
  if (name && !last) throw new PathError(`a shape must end its path; move <${name}> to the end`);
  if (name) return { kind: 'shape', name };
  const pieces = [''];
  for (const [token, escaped] of text.matchAll(/\\(.)|./gsu)) {
    if (token === '*') pieces.push('');
    else pieces[pieces.length - 1] += escaped ?? token;
  }
  return pieces.length === 1 ? { kind: 'key', key: pieces.join('') } : { kind: 'glob', pieces };
}

/** The segment that matches this key and no other. The empty key has none, and is written as `*`. */
export function escapeKey(key: string): string {
  return key === '' ? '*' : key.replace(/[\\.*[,]|^<|^\$$/g, '\\$&');
}

export function matchesGlob(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] ?? '';
  if (pieces.length === 1) return text === first;
  const last = pieces[pieces.length - 1] ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const piece = pieces[index] as string;
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length;
}

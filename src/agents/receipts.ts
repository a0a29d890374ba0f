// A receipt lets a file that `setup` changed be restored byte for byte, without holding the secrets that are in it.
import { hash } from 'node:crypto';

export interface Receipt {
  /** Versions 1 and 2 have one change, in lines or in characters. Version 3 has `pieces`. */
  version: 1 | 2 | 3;
  /** Of the file as we left it. */
  sha256: string;
  /** The file, or the outermost folder, that we made. */
  made?: string | undefined;
  /** The words and signs of the earlier text: each by its place in the file as we left it or, if it has gone, itself. */
  pieces?: (number | string)[];
  at?: number;
  removed?: string[];
  added?: string[];
}

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const piecesOf = (text: string): string[] => text.match(/\w+|\s+|./gsu) ?? [];

export function receiptFor(before: string, after: string, made: string | undefined): Receipt {
  const pieces = piecesOf(after);
  const places = new Map(pieces.map((piece, at) => [piece, at]));
  let next = 0;
  return {
    version: 3,
    sha256: hash('sha256', after),
    made,
    pieces: piecesOf(before).map((piece) => {
      const at = pieces[next] === piece ? next : places.get(piece);
      if (at !== undefined) next = at + 1;
      return at ?? piece;
    }),
  };
}

/** The text as it was before the change, unless it has been edited since. */
export function restored(text: string, receipt: Partial<Receipt>): string | undefined {
  const { version, sha256, pieces, at = 0, added = [], removed = [] } = receipt;
  if (sha256 !== hash('sha256', text)) return undefined;
  if (version === 1 || version === 2) {
    return (version === 1 ? linesOf(text) : [...text]).toSpliced(at, added.length, ...removed).join('');
  }
  const left = piecesOf(text);
  return version === 3 ? pieces?.map((piece) => (typeof piece === 'number' ? left[piece] : piece)).join('') : undefined;
}

// Reading the values that the scanner has reported.
import type { Span } from './scanner.ts';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from './syntax.ts';

export const isString = (bytes: Buffer, span: Span): boolean => bytes[span.start] === QUOTE;
export const isArray = (bytes: Buffer, span: Span): boolean => bytes[span.start] === OPEN_ARRAY;
export const isObject = (bytes: Buffer, span: Span): boolean => bytes[span.start] === OPEN_OBJECT;

/** The value of a string, or the text of any other scalar. */
export function scalarOf(bytes: Buffer, span: Span): string {
  const text = bytes.toString('utf8', span.start, span.end);
  return isString(bytes, span) ? JSON.parse(text) : text;
}

export const keyOf = (bytes: Buffer, { keyStart, start }: Span): string =>
  JSON.parse(bytes.toString('utf8', keyStart, bytes.lastIndexOf(QUOTE, start - 1) + 1));

/** The members as they stand in the document, keys and commas included: what cutting them would save. */
export const textOf = (bytes: Buffer, members: Pick<Span, 'keyStart' | 'end'>[]): string =>
  members.map(({ keyStart, end }) => `${bytes.toString('utf8', keyStart, end)},`).join('');

// Splits a result into its documents, and the words around them.
import { type Document, isJsonText, jsonDocument } from '../engine/document.ts';
import type { Source } from '../engine/engine.ts';
import { formatOf } from '../text/format.ts';

export interface DocumentPart {
  document: Document;
  source: Source;
}

/** Words stay as they are. */
export type Part = string | DocumentPart;

/** A text that only a budget may cut. A log then keeps its failures, and anything else its beginning. */
export function wholeText(text: string, source: Source): DocumentPart {
  const isLog = !source.file && !source.failed && formatOf(text) === 'terminal';
  return { document: { format: isLog ? 'terminal' : 'plain', text }, source };
}

/** The parts of what a tool returned. */
export const returnedParts = (text: string, source: Source): Part[] =>
  isJsonText(text) ? [{ document: jsonDocument(text), source }] : [text];

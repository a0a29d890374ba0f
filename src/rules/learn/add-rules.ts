import { type Document, isMap, isNode, isSeq, parseDocument, type YAMLSeq } from 'yaml';

/** The value of a key as a list, which is made if the key has a lone value or none. */
function listAt(document: Document, key: string): YAMLSeq {
  const value = document.get(key, true);
  if (isSeq(value)) return value;
  const list = document.createNode(isNode(value) && value.toJSON() !== null ? [value] : []);
  document.set(key, list);
  return list;
}

const PRINTING = { lineWidth: 0, flowCollectionPadding: false };

function withHost(text: string, host: string): string {
  const document = parseDocument(text);
  listAt(document, 'hosts').add(document.createNode(host));
  return document.toString(PRINTING);
}

/** The text with a key's value as a list with one item to a line, or without the key. Comments are kept. */
function inLines(text: string, key: string): string {
  const document = parseDocument(text);
  const list = document.get(key, true);
  if (isMap(document.contents) && !document.contents.flow && (!list || (isSeq(list) && !list.flow))) return text;
  if (isMap(document.contents)) document.contents.flow = false;
  if (listAt(document, key).items.length > 0) listAt(document, key).flow = false;
  else document.delete(key);
  return document.toString(PRINTING);
}

function withLines(original: string, key: string, lines: string[] = []): string {
  if (lines.length === 0) return original;
  const text = inLines(original, key);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const list = parseDocument(text).get(key, true);
  const range = isSeq(list) ? list.range : undefined;
  const indent = ' '.repeat(range ? range[0] - text.lastIndexOf('\n', range[0]) - 1 : 2);
  const before = text.slice(0, range?.[2]);
  const added = [range ? '' : `${key}:`, ...lines.map((line) => line && indent + line), ''].join(lineEnd);
  return before + (before.endsWith('\n') ? '' : lineEnd) + added + text.slice(before.length);
}

/** Lines for the ends of a pack's lists. */
export interface Additions {
  rules?: string[];
  examples?: string[];
}

/** A valid pack's text with some lines added, and perhaps a host. In a pack as people write it, nothing else changes. */
export function withRules(text: string, { rules, examples }: Additions, host?: string): string {
  return withLines(withLines(host === undefined ? text : withHost(text, host), 'rules', rules), 'examples', examples);
}

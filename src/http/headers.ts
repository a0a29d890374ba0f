import { memoised } from './memo.ts';

/** Names and values in turn, as Node's `rawHeaders`: order, letter case and duplicates all survive. */
export type HeaderList = readonly string[];

const lowerCase = memoised((name) => name.toLowerCase());

const isNamed = (candidate: string, name: string): boolean =>
  candidate.length === name.length && lowerCase(candidate) === name;

/** Every value of a header, joined by commas. `name` is lower case. */
export function headerOf(headers: HeaderList, name: string): string | undefined {
  let joined: string | undefined;
  for (let at = 0; at < headers.length; at += 2) {
    if (!isNamed(headers[at] as string, name)) continue;
    joined = joined === undefined ? headers[at + 1] : `${joined}, ${headers[at + 1]}`;
  }
  return joined;
}

/** `edit` gets each lower-case name with its value, and returns the value to send, or undefined to leave it out. */
export function editHeaders(headers: HeaderList, edit: (name: string, value: string) => string | undefined): string[] {
  const edited: string[] = [];
  for (let at = 0; at < headers.length; at += 2) {
    const name = headers[at] as string;
    const value = edit(lowerCase(name), headers[at + 1] as string);
    if (value !== undefined) edited.push(name, value);
  }
  return edited;
}

export const pairsOf = (headers: HeaderList): [name: string, value: string][] =>
  headers.flatMap((name, at) => (at % 2 === 0 ? [[name, headers[at + 1] ?? '']] : []));

/** The lower-case members of a comma-separated header. */
export const tokensOf: (value: string) => readonly string[] = memoised((value) =>
  value === ''
    ? []
    : value
        .toLowerCase()
        .split(',')
        .map((token) => token.trim()),
);

export const hasToken = (headers: HeaderList, name: string, token: string): boolean =>
  tokensOf(headerOf(headers, name) ?? '').includes(token);

// https://www.rfc-editor.org/rfc/rfc9110#section-7.6.1
const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** Tells, by lower-case name, which of a message's headers concern only the connection that it came on. */
export function hopByHopIn(headers: HeaderList): (name: string) => boolean {
  const named = tokensOf(headerOf(headers, 'connection') ?? '');
  // A message cannot talk its own framing away.
  return (name) => HOP_BY_HOP.has(name) || (name !== 'content-length' && named.includes(name));
}

const JSON_TYPE = /^\s*(application|text)\/([\w.+-]+\+json|(x-)?(json|ndjson|jsonl|jsonlines|json-lines))\s*(;|$)/i;

export const isJsonType = (contentType: string | undefined): boolean => JSON_TYPE.test(contentType ?? '');

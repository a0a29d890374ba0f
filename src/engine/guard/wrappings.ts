// Takes off whatever a client has wrapped around a document: a JSON string, base64, a form, gzip, YAML, or other text.

import { isUtf8 } from 'node:buffer';
import querystring from 'node:querystring';
import { gunzipSync } from 'node:zlib';
import { MARKER_KEY } from '../../prune/marker.ts';
import { parseIfJson } from '../../rules/parameters.ts';
import { yamlToJson } from '../../text/notations/yaml.ts';
import { withoutBom } from '../document.ts';

/** One layer of a write. `value` is what its text parses to, if it is a JSON object or list. */
export interface Layer {
  text: string;
  value?: object | undefined;
}

/** A file in base64, in a JSON body, in a shell script, in a tool's argument has four. */
const MAX_WRAPPINGS = 6;
const MAX_INFLATED_BYTES = 16 << 20;
/** No text of ours, and no part of a document that can be recognised, is shorter. */
const LEAST_CHARS = 12;
/** Some encoders break it into lines. */
const BASE64 = /[\w+/-]{32}[\w+/-]*(?:\r?\n[\w+/-]+){0,200000}/g;
/** Inside something else, such as a search's query, this is only being mentioned. */
const LONE_MARKER = new RegExp(String.raw`^\{\s*"${MARKER_KEY}":\s*"[^"]*"\s*\}$`);

export type Container = Record<string, unknown>;

export const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;

/** Every object and list in a parsed document, with how deep it lies. One that `enters` refuses is not opened. */
export function* containersIn(root: unknown, enters = (_: object): boolean => true): Generator<[Container, number]> {
  const waiting: [Container, number][] = isContainer(root) ? [[root, 0]] : [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield next;
    const [container, depth] = next;
    if (!enters(container)) continue;
    for (const child of Object.values(container)) if (isContainer(child)) waiting.push([child, depth + 1]);
  }
}

function* stringsIn(root: object): Generator<string> {
  for (const [container] of containersIn(root)) {
    for (const value of Object.values(container)) if (typeof value === 'string') yield value;
  }
}

function inflated(bytes: Buffer): Buffer {
  try {
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES }) : bytes;
  } catch {
    return bytes;
  }
}

/** The texts that a text which is not JSON may hold. */
function* textsInside(text: string): Generator<string> {
  if (/^[^\s=&{]+=\S*%(?:7B|5B|22|0A)/i.test(text)) {
    for (const pair of text.split('&'))
      yield querystring.unescape(pair.slice(pair.indexOf('=') + 1).replaceAll('+', ' '));
    return;
  }
  // A model that was shown JSON may write it back as YAML, as to `kubectl apply`.
  const converted = yamlToJson(text);
  if (converted) return yield* converted.split('\n');
  // A script, a flag or a part of a form may have one document among its words.
  const bracketed = text.slice(
    Math.max(0, text.search(/[{[]/)),
    Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1,
  );
  // One that has a single value, such as a pointer alone, is only being mentioned.
  if (bracketed !== text && bracketed.includes(',') && parseIfJson(bracketed)) yield bracketed;
  else {
    for (const [encoded] of text.matchAll(BASE64)) {
      const bytes = inflated(Buffer.from(encoded, 'base64'));
      if (isUtf8(bytes)) yield bytes.toString();
    }
  }
}

function* layersIn(given: string, wrappings: number): Generator<Layer> {
  if (given.length < LEAST_CHARS || wrappings > MAX_WRAPPINGS) return;
  const text = withoutBom(given);
  // A document that was stringified twice is a lone string.
  const json = /^\s*"/.test(text) ? `[${text}]` : text;
  const value = wrappings > 0 && LONE_MARKER.test(text) ? undefined : parseIfJson(json);
  yield { text, value };
  for (const inner of value ? stringsIn(value) : textsInside(text)) yield* layersIn(inner, wrappings + 1);
}

/** A write, and every text inside it, the outermost first. */
export const layersOf = (write: Buffer): Generator<Layer> => layersIn(inflated(write).toString(), 0);

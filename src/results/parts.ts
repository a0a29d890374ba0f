// Splits a result into its documents, and the words around them.
import { convertedDocument, type Document, isJsonText, type JsonDocument, jsonDocument } from '../engine/document.ts';
import type { Source } from '../engine/engine.ts';
import type { Forms } from '../engine/policy/forms.ts';
import { formatOf } from '../text/format.ts';
import { pythonToJson } from '../text/notations/python.ts';
import { yamlToJson } from '../text/notations/yaml.ts';
import { pageStart } from '../text/pages/detect.ts';
import { areFramed, type Found, findDocuments } from './among-words.ts';

export interface DocumentPart {
  document: Document;
  source: Source;
  /** It stood inside a JSON string, and is written with that string's escapes. */
  quoted?: { written: string } | undefined;
}

/** Words stay as they are. */
export type Part = string | DocumentPart;

/** Asks the policy in which forms a source's text may be read. */
export type FormsOf = (source: Source) => Forms;

/** Nothing shorter can pay for a marker. */
const LEAST_CHARACTERS = 128;
/** What a client says before its answer, where an agent has merged stderr into the output. */
const WARNINGS = /^(?:(?:warning\b|[IWE]\d{4} ).*\n){0,20}/i;
/** A page after a few short lines that introduce it. */
const INTRODUCTION = /^(?:[^\n<`]{0,300}\n){1,4}(?=<!doctype html|<html[\s>])/i;
const AFTER_PAGE = /(?<=<\/html>)\r?\n[^<]*[^<\s]\s*$/i;

/** A text that only a budget may cut. A log then keeps its failures, and anything else its beginning. */
export function wholeText(text: string, source: Source): DocumentPart {
  const isLog = !source.file && !source.failed && formatOf(text) === 'terminal';
  return { document: { format: isLog ? 'terminal' : 'plain', text }, source };
}

function dataIn(text: string, { python }: Forms): JsonDocument | undefined {
  if (isJsonText(text)) return jsonDocument(text);
  return python ? convertedDocument(text, 'Python', pythonToJson(text)) : undefined;
}

function framedIn(text: string, forms: Forms): Found[] {
  const found = forms.amongWords ? findDocuments(text, (each) => dataIn(each, forms)) : [];
  const large = found.filter(({ start, end }) => end - start >= LEAST_CHARACTERS);
  return large.length > 0 && areFramed(text, found, forms.fenced === true) ? large : [];
}

function around(text: string, found: Found[], partOf: (found: Found) => DocumentPart): Part[] {
  const parts = found.flatMap((each, at) => [text.slice(found[at - 1]?.end ?? 0, each.start), partOf(each)]);
  return [...parts, text.slice(found.at(-1)?.end ?? 0)].filter((part) => part !== '');
}

/** The documents inside a result that is one JSON string. The words keep the escapes that they were written with. */
function quotedParts(text: string, source: Source, forms: Forms): Part[] | undefined {
  let inside: string;
  try {
    inside = JSON.parse(text);
  } catch {
    return undefined;
  }
  let read = 0;
  let written = text.indexOf('"') + 1;
  const placeOf = (offset: number): number => {
    for (; read < offset; read++) written += text[written] !== '\\' ? 1 : text[written + 1] === 'u' ? 6 : 2;
    return written;
  };
  const found = framedIn(inside, forms).map((each) => ({
    ...each,
    start: placeOf(each.start),
    end: placeOf(each.end),
  }));
  const partOf = ({ start, end, document }: Found): DocumentPart => ({
    document,
    source,
    quoted: { written: text.slice(start, end) },
  });
  return found.length > 0 ? around(text, found, partOf) : undefined;
}

/** The parts of a text that is not JSON alone. */
export function textParts(text: string, source: Source, formsOf: FormsOf): Part[] {
  if (text.length < LEAST_CHARACTERS) return [text];
  const forms = formsOf(source);
  const between = (start: number, document: Document, end = text.length): Part[] =>
    [text.slice(0, start), { document, source }, text.slice(end)].filter((part) => part !== '');
  if (forms.page) {
    const start = INTRODUCTION.exec(text)?.[0].length ?? 0;
    const end = text.length - (AFTER_PAGE.exec(text.slice(-1000))?.[0].length ?? 0);
    const page = text.slice(start, end);
    if (pageStart(page) >= 0) return between(start, { format: 'html', text: page, served: true }, end);
  }
  if (forms.yaml) {
    const start = WARNINGS.exec(text)?.[0].length ?? 0;
    const yaml = text.slice(start);
    const document = convertedDocument(yaml, 'YAML', yamlToJson(yaml));
    if (document) return between(start, document);
  }
  if (forms.log === 'surely' || (forms.log && formatOf(text) === 'terminal')) {
    return between(0, { format: 'terminal', text, served: true });
  }
  return around(text, framedIn(text, forms), ({ document }) => ({ document, source }));
}

/** The parts of what a tool returned. */
export function returnedParts(text: string, source: Source, formsOf: FormsOf): Part[] {
  if (!isJsonText(text)) return textParts(text, source, formsOf);
  const forms = /^\s*"/.test(text) ? formsOf(source) : {};
  return (forms.quoted && quotedParts(text, source, forms)) || [{ document: jsonDocument(text), source }];
}

// The work of the tools that are handed a text: compress, reduce, skin_reasoning and apply_json_semantic.
import { type Document, documentOf, isJsonText, jsonDocument, jsonIn } from '../engine/document.ts';
import type { Source } from '../engine/engine.ts';
import { explainReason } from '../engine/reasons.ts';
import { ArgumentError } from '../http/errors.ts';
import { read } from '../prune/read.ts';
import { applySplices, type Splice } from '../prune/splices.ts';
import { faultIn, isJson } from '../prune/validate.ts';
import { stripAnsi } from '../text/ansi.ts';
import { surelyWithin } from '../text/budget.ts';
import type { Answer } from './answer.ts';
import { type ReducingArgs, readerOf, reduceToAnswer, unchangedAnswer } from './reduce.ts';
import { budgetOf, type Call } from './services.ts';
import { parseSignals, type Signals } from './signals.ts';
import { likelyMethod, parseSourceUrl, targetOf } from './urls.ts';

interface CompressArgs extends ReducingArgs, Signals, Pick<Source, 'command' | 'exitCode'> {
  url?: string | undefined;
}

/** The model has written these texts out, so a shorter form spares it nothing. */
const forWritten = (call: Call): Call => ({ ...call, pruner: call.pruner.with({ written: true }) });

function reduceGiven(call: Call, document: Document, args: CompressArgs): Promise<Answer> {
  const { url, command, exitCode } = args;
  const target = url ? targetOf(parseSourceUrl(url)) : undefined;
  const source = { target, method: target && likelyMethod(call.pruner.rules, target), command, exitCode };
  return reduceToAnswer(forWritten(call), document, source, { ...readerOf(call, args), ...parseSignals(args) });
}

/** Cuts only what the budget has no room for. */
const fitGiven = (call: Call, document: Document, args: ReducingArgs): Promise<Answer> =>
  reduceToAnswer(forWritten(call), document, {}, { ...readerOf(call, args), level: 'off' });

/** Reduces a text by what it turns out to be. */
export function compress(call: Call, input: string, args: CompressArgs): Promise<Answer> {
  return reduceGiven(call, documentOf(input, { command: args.command }), args);
}

/** Removes filler from prose. JSON is cut only by the budget. */
export function skin(call: Call, text: string, args: ReducingArgs): Promise<Answer> {
  if (isJsonText(text)) return fitGiven(call, jsonDocument(text), args);
  return reduceToAnswer(forWritten(call), { format: 'prose', text }, {}, { ...readerOf(call, args), tighten: true });
}

/** Writes again only the strings that hold an escape sequence, so that every other byte stays. */
function stripAnsiInStrings(json: string): string {
  const bytes = Buffer.from(json);
  const splices: Splice[] = [];
  const strip = (start: number, end: number): void => {
    const literal = bytes.toString('utf8', start, end);
    const value: unknown = /\\u00[19]b|\x9b/i.test(literal) ? JSON.parse(literal) : undefined;
    const plain = typeof value === 'string' ? stripAnsi(value) : value;
    if (plain !== value) splices.push({ start, end, text: JSON.stringify(plain) });
  };
  read(bytes, { key: strip, scalar: strip, open: () => {}, close: () => {}, between: (at) => at });
  return applySplices(bytes, splices).toString();
}

const SMALL_CHARS = 300;

interface JsonArgs extends CompressArgs {
  stripAnsiCodes?: boolean | undefined;
  smallThreshold?: number | undefined;
}

export async function applyJson(call: Call, given: string, args: JsonArgs): Promise<Answer> {
  const valid = isJson(Buffer.from(given)) ? given : jsonIn(given);
  if (valid === undefined) {
    const cause = explainReason(faultIn(Buffer.from(given)) ?? 'invalid-json');
    throw new ArgumentError('json', `${cause}. For other text, use compress.`);
  }
  if (args.url) parseSourceUrl(args.url);
  const json = args.stripAnsiCodes ? stripAnsiInStrings(valid) : valid;
  const document = jsonDocument(json, given);
  if (json.length >= (args.smallThreshold ?? SMALL_CHARS)) return reduceGiven(call, document, args);
  // No rule cuts a small document, but a smaller budget still does.
  if (document.bytes.length <= surelyWithin(budgetOf(call, args))) return unchangedAnswer(document, 'small');
  return fitGiven(call, document, args);
}

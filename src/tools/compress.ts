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
import type { Answer, CallContext } from './answer.ts';
import { type ReducingArgs, readerOf, reduceToAnswer, unchangedAnswer } from './reduce.ts';
import { budgetOf, type PruningServices } from './services.ts';
import { parseSignals, type Signals } from './signals.ts';
import { likelyMethod, parseSourceUrl, targetOf } from './urls.ts';

interface CompressArgs extends ReducingArgs, Signals, Pick<Source, 'command' | 'exitCode'> {
  url?: string | undefined;
}

/** The model has written these texts out, so a shorter form spares it nothing. */
const forWritten = (services: PruningServices): PruningServices => ({
  ...services,
  pruner: services.pruner.with({ written: true }),
});

function reduceGiven(
  services: PruningServices,
  document: Document,
  args: CompressArgs,
  context: CallContext,
): Promise<Answer> {
  const { url, command, exitCode } = args;
  const target = url ? targetOf(parseSourceUrl(url)) : undefined;
  const source = { target, method: target && likelyMethod(services.pruner.rules, target), command, exitCode };
  const reader = { ...readerOf(services, args, context), ...parseSignals(args) };
  return reduceToAnswer(forWritten(services), document, source, reader, context);
}

/** Reduces a text by what it turns out to be. */
export function compress(
  services: PruningServices,
  input: string,
  args: CompressArgs,
  context: CallContext,
): Promise<Answer> {
  return reduceGiven(services, documentOf(input, { command: args.command }), args, context);
}

/** Removes filler from prose. JSON is cut only by the budget. */
export function skin(
  services: PruningServices,
  text: string,
  args: ReducingArgs,
  context: CallContext,
): Promise<Answer> {
  const reader = readerOf(services, args, context);
  return isJsonText(text)
    ? reduceToAnswer(forWritten(services), jsonDocument(text), {}, { ...reader, level: 'off' }, context)
    : reduceToAnswer(forWritten(services), { format: 'prose', text }, {}, { ...reader, tighten: true }, context);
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

export async function applyJson(
  services: PruningServices,
  given: string,
  args: CompressArgs & { stripAnsiCodes?: boolean | undefined; smallThreshold?: number | undefined },
  context: CallContext,
): Promise<Answer> {
  const valid = isJson(Buffer.from(given)) ? given : jsonIn(given);
  if (valid === undefined) {
    const cause = explainReason(faultIn(Buffer.from(given)) ?? 'invalid-json');
    throw new ArgumentError('json', `${cause}. For other text, use compress.`);
  }
  if (args.url) parseSourceUrl(args.url);
  const json = args.stripAnsiCodes ? stripAnsiInStrings(valid) : valid;
  const document = jsonDocument(json, given);
  if (json.length >= (args.smallThreshold ?? SMALL_CHARS)) return reduceGiven(services, document, args, context);
  // No rule cuts a small document, but a smaller budget still does.
  if (document.bytes.length <= surelyWithin(budgetOf(services, args))) return unchangedAnswer(document, 'small');
  return reduceToAnswer(
    forWritten(services),
    document,
    {},
    { ...readerOf(services, args, context), level: 'off' },
    context,
  );
}

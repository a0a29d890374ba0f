import { explainReason } from '../exchange/reasons.ts';
import { faultIn } from '../prune/prune.ts';
import type { Level } from '../rules/packs.ts';
import { stripAnsi } from '../workers/ansi.ts';
import { isViewer } from '../workers/commands.ts';
import { type Answer, ArgumentError, type CallContext } from './answer.ts';
import { likelyMethod, orderFor, parseSource, targetOf } from './classify.ts';
import { uncut } from './cut.ts';
import { cutJson } from './cut-json.ts';
import { cutJsonLog } from './cut-json-log.ts';
import { cutText } from './cut-text.ts';
import { countJsonValues, isJson, isJsonDocument, kindOf } from './detect.ts';
import type { PruningKit } from './kit.ts';
import type { Signals } from './signals.ts';

/** The arguments that every reducing tool takes. */
export interface Reducing {
  level?: Level | undefined;
  max_tokens?: number | undefined;
}

interface Source extends Reducing, Signals {
  url?: string | undefined;
  command?: string | undefined;
  exitCode?: number | undefined;
}

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

/** The JSON in a text, also where a terminal has coloured it. */
function jsonIn(text: string): string | undefined {
  const bare = withoutBom(text);
  if (isJsonDocument(bare)) return bare;
  const plain = bare.includes('\x1b') ? stripAnsi(bare) : '';
  return isJsonDocument(plain) ? plain : undefined;
}

async function reduceJson(
  kit: PruningKit,
  json: string,
  original: string,
  source: Source,
  context: CallContext,
): Promise<Answer> {
  const { url, command = '', level = 'lean', max_tokens: maxTokens = kit.budget } = source;
  const target = url ? targetOf(parseSource(url)) : undefined;
  const rules = await kit.rules();
  const method = target && likelyMethod(rules, target);
  // What `cat` prints is a file, and what `jq` prints has been picked out already.
  const order = orderFor(rules, { level, target, method, maxTokens, guess: !isViewer(command) }, source);
  const log = source.command === undefined ? undefined : await cutJsonLog(kit, json, original, maxTokens, context);
  return log ?? cutJson(kit, json, { ...order, original }, context);
}

/** Reduces a text by what it turns out to be. With a command, what is neither JSON nor a page is terminal output. */
export function compress(kit: PruningKit, input: string, source: Source, context: CallContext): Promise<Answer> {
  const json = jsonIn(input);
  if (json) return reduceJson(kit, json, input, source, context);
  const { command, exitCode, level = 'lean', max_tokens: maxTokens = kit.budget } = source;
  const url = source.url ? parseSource(source.url).href : undefined;
  let kind = kindOf(input);
  if (command !== undefined && (kind !== 'html' || isViewer(command))) kind = 'terminal';
  return cutText(kit, input, { kind, level, maxTokens, url, command, exitCode }, context);
}

export function skin(kit: PruningKit, text: string, args: Reducing, context: CallContext): Promise<Answer> {
  const { level = 'lean', max_tokens: maxTokens = kit.budget } = args;
  if (isJsonDocument(text)) return cutJson(kit, text, { attempts: [], maxTokens }, context);
  return cutText(kit, text, { kind: 'prose', level, maxTokens, tighten: true }, context);
}

/** Writes again only the strings that hold an escape sequence, so that every other byte stays. */
function stripAnsiInStrings(json: string): string {
  let stripped = '';
  let copied = 0;
  let start = -1;
  for (const { 0: token, index } of json.matchAll(/\\.|"/g)) {
    if (token !== '"') continue;
    if (start < 0) {
      start = index;
      continue;
    }
    const literal = json.slice(start, index + 1);
    if (/\\u00[19]b|\x9b/i.test(literal)) {
      const value: string = JSON.parse(literal);
      const plain = stripAnsi(value);
      stripped += json.slice(copied, start) + (plain === value ? literal : JSON.stringify(plain));
      copied = index + 1;
    }
    start = -1;
  }
  return stripped + json.slice(copied);
}

const SMALL_CHARS = 300;

export async function applyJson(
  kit: PruningKit,
  given: string,
  args: Source & { stripAnsiCodes?: boolean | undefined; smallThreshold?: number | undefined },
  context: CallContext,
): Promise<Answer> {
  const valid = isJson(Buffer.from(given)) ? given : jsonIn(given);
  if (valid === undefined) {
    const cause = explainReason(faultIn(Buffer.from(given)) ?? 'invalid-json');
    throw new ArgumentError('json', `${cause}. For other text, use compress.`);
  }
  if (args.url) parseSource(args.url);
  const json = args.stripAnsiCodes ? stripAnsiInStrings(valid) : valid;
  if (json.length >= (args.smallThreshold ?? SMALL_CHARS)) return reduceJson(kit, json, given, args, context);
  const maxTokens = args.max_tokens ?? kit.budget;
  const bytes = Buffer.from(json);
  if (bytes.length > maxTokens) return cutJson(kit, json, { attempts: [], maxTokens, original: given }, context);
  return uncut({ text: json, json: countJsonValues(bytes) === 1 }, 'small');
}

// What a request asks of us by its `Prunewire-*` headers, on the wire, on a command line or in a tool's arguments.
import { Problem } from '../../http/errors.ts';
import { type HeaderList, headerOf } from '../../http/headers.ts';
import { PathError, parsePath } from '../../prune/paths.ts';
import { LEVELS } from '../../rules/packs.ts';
import { smallerBudget } from '../../text/budget.ts';
import type { Level, Reader } from '../engine.ts';

export interface Asks {
  level?: Level | undefined;
  tokens?: number | undefined;
  rules?: Reader['rules'];
}

/** Each is tried on every key of the document, whereas plain keys are looked up. */
const MAX_GLOBS = 500;

/** A reader's own rule from a comma-separated keep list, as `Prunewire-Fields` and `--fields` give it. */
export function rulesFromFields(typed: string): Reader['rules'] {
  const keep = typed
    .split(',')
    .map((path) => path.trim())
    .filter(Boolean);
  try {
    if (keep.length === 0) throw new PathError('it is empty');
    const kinds = keep.flatMap(parsePath).map(({ kind }) => kind);
    if (kinds.includes('shape')) throw new PathError('only packs have shapes');
    if (kinds.filter((kind) => kind === 'glob').length > MAX_GLOBS) {
      throw new PathError(`more than ${MAX_GLOBS} of its keys have a * in them`);
    }
  } catch (error) {
    throw new Problem('bad-request', `The list of fields is not valid: ${(error as Error).message}.`);
  }
  return [{ name: 'fields', spec: { keep } }];
}

/** A header that came over a socket has a character for each byte, and so is read as `latin1`. */
export function asksIn(headers: HeaderList = [], encoding: BufferEncoding = 'utf8'): Asks {
  const typed = headerOf(headers, 'prunewire-level')?.toLowerCase();
  const level = LEVELS.find((candidate) => candidate === typed);
  if (typed && !level) throw new Problem('bad-request', 'Prunewire-Level must be off, safe, lean or dense.');
  const tokens = headerOf(headers, 'prunewire-max-tokens');
  if (tokens && !/^0*[1-9]\d{0,8}$/.test(tokens))
    throw new Problem('bad-request', 'Prunewire-Max-Tokens must be a whole number from 1 up.');
  const fields = headerOf(headers, 'prunewire-fields');
  return {
    level,
    tokens: tokens ? Number(tokens) : undefined,
    rules: fields ? rulesFromFields(Buffer.from(fields, encoding).toString()) : undefined,
  };
}

export const asksForPruning = ({ level = 'off', tokens, rules }: Asks): boolean =>
  level !== 'off' || tokens !== undefined || rules !== undefined;

export function withAsks(reader: Reader, { level, tokens, rules }: Asks): Reader {
  if (!level && !tokens && !rules) return reader;
  const budget = tokens ? smallerBudget(reader.budget ?? {}, { tokens }) : reader.budget;
  return { ...reader, level: level ?? reader.level, budget, rules: rules ?? reader.rules };
}

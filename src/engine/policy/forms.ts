// Which forms a result's text may be read in, besides JSON that stands alone. Each form is also how some file looks, so
// the call must speak for it.
import { pathnameOf } from '../../http/target.ts';
import { wordsOf } from '../../rules/api-names.ts';
import { cutsHard } from '../../rules/packs.ts';
import { isLogPath } from '../document.ts';
import type { Source } from '../engine.ts';
import type { Choice } from './choose.ts';
import { mayNameFile, someArgument } from './files.ts';

export interface Forms {
  /** Documents between lines of prose or tags. */
  amongWords?: boolean;
  /** The same, in Markdown's fences. */
  fenced?: boolean;
  /** The same, inside a result that is one JSON string. */
  quoted?: boolean;
  python?: boolean;
  yaml?: boolean;
  page?: boolean;
  /** Whether it is a log whatever it looks like, or only if it looks like one. */
  log?: 'surely' | 'perhaps' | undefined;
}

/** A tool with such a word in its name returns something that a person wrote, and that the model may edit. */
const WRITTEN = new Set(
  `article artifact attachment blob body code comment config content contents definition diff doc docs document
  documentation export file files gist instructions issue manifest markdown message note page patch prompt readme render
  script snippet source spec template text ticket wiki workflow`.split(/\s+/),
);
/** A tool that runs something returns what came of that, whatever it ran. */
const RUNS = new Set(['eval', 'evaluate', 'query', 'sql']);

/** A tool with such a word in its name, or such an argument, makes up its answer, and does not hand over a stored text. */
const COMPOSES = new Set([...RUNS, 'list', 'search', 'find', 'describe', 'filter', 'limit', 'namespace']);

const isWebAddress = (value: unknown): value is string => typeof value === 'string' && /^https?:\/\/\S+$/i.test(value);
const asksForSource = (value: unknown, key: string): boolean =>
  (key === 'raw' && value === true) || (/format/i.test(key) && /^(?:raw|html|rawhtml)$/i.test(String(value)));

/** Nothing in YAML tells a file from an answer, so only the call can. */
const asksForAnswer = (value: unknown, key: string): boolean =>
  COMPOSES.has(key) || (/output|format/i.test(key) && value === 'yaml');

function formsOfTool({ tool, input }: Source): Forms {
  if (mayNameFile(input)) return {};
  const words = wordsOf(tool ?? '');
  const fetches = someArgument(input, isWebAddress);
  const isData = words.some((word) => RUNS.has(word)) || !words.some((word) => WRITTEN.has(word));
  const namesLog =
    words.includes('log') ||
    words.includes('logs') ||
    someArgument(input, (value) => isWebAddress(value) && isLogPath(pathnameOf(value)));
  return {
    amongWords: isData,
    fenced: isData && !fetches,
    quoted: isData,
    python: isData && !fetches,
    yaml: isData && !fetches && (words.some((word) => COMPOSES.has(word)) || someArgument(input, asksForAnswer)),
    page: fetches && !someArgument(input, asksForSource),
    log: namesLog ? 'perhaps' : undefined,
  };
}

function formsOfAnswer({ target, prints, picked }: Source): Forms {
  if (prints === 'log') return { log: 'surely' };
  if (prints === 'yaml') return { yaml: true };
  return {
    // Labels stand between several answers, and a client's warnings before one. But a URL's text is all its own.
    amongWords: picked || !target,
    page: target !== undefined && !picked,
    log: target && isLogPath(pathnameOf(target.path)) ? 'perhaps' : undefined,
  };
}

/** `choice` is what the policy would do with JSON from this source. */
export function formsOf(source: Source, { file, reason, minifies, reader: { level } }: Choice): Forms {
  if (file || source.failed || level === 'off') return {};
  const { page, log, python, yaml, ...json } =
    source.client || source.target ? formsOfAnswer(source) : formsOfTool(source);
  const reshapes = minifies || (reason === 'content-type' && cutsHard(level));
  return { ...json, ...(reshapes && { page, log }), ...(minifies && level === 'dense' && { python, yaml }) };
}

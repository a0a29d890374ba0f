// Runners put a time, a service or a task before each line. Lines are judged without these, so that a log is cut in
// the same way wherever it was printed.
import { anyOf, sampleOf, shareOf } from '../patterns.ts';

const DATE = /\d{2,4}[-/.]\d\d[-/.]\d{2,4}|(?:[A-Z][a-z]{2},? +){1,2}\d\d?,?(?: \d{4})?|\d\d-\d\d/.source;
const CLOCK = /\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M)?(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?/.source;
const MOMENT = `(?:(?:${DATE}),?[T _-])?${CLOCK}`;
const SECONDS = /\+?\d+\.\d+s?|\d{10,}/.source;

/** Each form takes one space with it, and leaves the line's own indentation. */
const prefixOf = (form: string): RegExp => new RegExp(`^\\uFEFF?(?:${form})(?:[ \\t]|$)`);

const TIME = prefixOf(`(?:${MOMENT}):?|\\[ *(?:${MOMENT}|${SECONDS})\\]:?|${SECONDS}`);

const LABEL = prefixOf(
  anyOf([
    /(?:[\w@./:#|-]{1,100}(?: [\w./:-]{1,40}){0,2}? {0,60})?[|│»]/, // Compose, Foreman, PM2
    /\[[^\]]{1,200}\]:?|\([^)]{1,100}\)/, // concurrently, kubectl --prefix
    /(?:[\w@./-]{1,100} | {1,8})?[\w@./[\]-]{1,100}(?::[a-z][\w-]{0,40}){0,3}[:>]/, // Turborepo, pnpm, syslog, Vagrant
    /[^\t]{1,200}(?=\t)/, // gh run view --log
    /#\d+|\d+ +:|std(?:out|err) [FP]/, // BuildKit, Dagger, container runtimes
  ]).source,
);

const FIRST_WORD = prefixOf(/\S{1,200}/.source);

/** A level or a verdict belongs to the message. */
const VERDICT =
  /(?:^|[[( ])(?:trace|debug|info|warn(?:ing)?|error|fatal|ok|pass(?:ed)?|fail(?:ed)?|[✓✔√]|\w+(?:error|exception))\W*$/i;
const MAX_LAYERS = 6;

export interface Unprefixed {
  /** Each line without its prefixes. */
  messages: string[];
  /** The prefixes that are not times: one list for each, with an entry for every line. */
  labels: string[][];
}

export function withoutPrefixes(lines: string[]): Unprefixed {
  const messages = [...lines];
  const labels: string[][] = [];
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const form = commonForm(sampleOf(messages));
    if (!form) break;
    const prefixes = messages.map((message) => prefixIn(message, form));
    prefixes.forEach((prefix, at) => {
      messages[at] = messages[at]?.slice(prefix.length) ?? '';
    });
    if (form !== TIME) labels.push(prefixes);
  }
  return { messages, labels };
}

function prefixIn(line: string, form: RegExp): string {
  const prefix = form.exec(line)?.[0] ?? '';
  return VERDICT.test(prefix) ? '' : prefix;
}

/** The form of prefix that nearly all the lines have. */
function commonForm(sample: string[]): RegExp | undefined {
  const prefixes = (form: RegExp): string[] => sample.map((line) => prefixIn(line, form)).filter(Boolean);
  const isWholeLine = (form: RegExp): boolean =>
    sample.filter((line) => prefixIn(line, form) === line).length * 2 > sample.length;
  const known = [TIME, LABEL].find((form) => prefixes(form).length > sample.length * 0.7 && !isWholeLine(form));
  // Before one word, a label is the key of a record's field.
  const isKey = (form: RegExp): boolean =>
    shareOf(
      sample.map((line) => line.slice(prefixIn(line, form).length)),
      /^\S+$/,
    ) > 0.7;
  if (known) return known === LABEL && isKey(known) ? undefined : known;
  // A few words begin every line. They are not the messages' own if they are ids, or stand before indentation or
  // before a label in brackets.
  const words = prefixes(FIRST_WORD);
  if (words.length < sample.length || new Set(words).size * 10 > sample.length) return undefined;
  // One line of a single word, such as "Done", says nothing about the word that begins the others.
  const isShared = (line: string): boolean => words.filter((word) => word.trim() === line.split(' ', 1)[0]).length > 1;
  const foreign =
    words.every((word) => /[\d_:/-]/.test(word)) ||
    sample.some((line) => /^\S+(?:$| {3})/.test(line) && /\w/.test(line) && isShared(line)) ||
    shareOf(sample, /^\S+ \[[^\]]+\] /) === 1;
  return words.length > 0 && foreign && !isWholeLine(FIRST_WORD) ? FIRST_WORD : undefined;
}

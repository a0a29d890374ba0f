import { isData } from './data.ts';
import { failureIn } from './logs/failures.ts';
import { withoutPrefixes } from './logs/prefixes.ts';
import { groupByTemplate } from './logs/templates.ts';
import { pageStart } from './pages/detect.ts';
import { anyOf, sampleOf, shareOf } from './patterns.ts';

/** This runs on the main thread, so it reads only this much at the start, the middle and the end of a text. */
const SAMPLE_CHARS = 8000;

const LOG_LINE = anyOf([
  /^.{0,80}\d\d:\d\d:\d\d(?!\S*[,;\t]\S*[,;\t])|^\[ *\d+\.\d+\] /,
  /^.{0,40}\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|PASS(?:ED)?|FAIL(?:ED)?)\b(?![,;\t])|\blevel(?:=|": ?")\w/,
  /^\s*(?:[✓✔✗✘×]|(?:not )?ok\b|\[\s*\d+(?:%|\/\d+)\]|#\d+ |at \S.*:\d+|=== RUN |# Subtest: |duration_ms: )/,
  /^\s*(?:npm \w+|Compiling|Downloading|Collecting|Installing|Unpacking|Building|Setting up|Preparing to) |^> Task :/,
  /^\S+\.\w+[:(]\d+[:,)]| \.\.\. \w+$| PASSED\b|: Refreshing state/,
  /^(?:\S*[/-])?(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?) .* -[co] |^(?:libtool|make\[\d+\]): |^\++ [a-z/.]/, // builds, sh -x
  /^(?:[\w.]+=\S+ ){2,}[\w.]+=|^\W?(?:[Ee]poch|[Ss]tep|[Ii]ter(?:ation)?) \d+(?:\/\d|.*\bloss\b)/, // logfmt, training
]);

function sampleLines(text: string): string[] {
  if (text.length <= 3 * SAMPLE_CHARS) return text.split(/\r?\n|\r/);
  const starts = [0, (text.length - SAMPLE_CHARS) >> 1, text.length - SAMPLE_CHARS];
  return starts.flatMap((start) => {
    const lines = text.slice(start, start + SAMPLE_CHARS).split(/\r?\n|\r/);
    // The lines at which the sample is cut are not whole.
    return lines.length > 2
      ? lines.slice(start > 0 ? 1 : 0, start + SAMPLE_CHARS < text.length ? -1 : undefined)
      : lines;
  });
}

/** How the log of a job or a build ends. */
const OUTCOME =
  /^\W*(?:Finished: [A-Z]+$|(?:INFO\W+)?BUILD (?:FAIL|SUCCESS)|(?:ERROR: )?Job (?:failed|succeeded)|make: \*\*\*|Plan: \d+ to )|exit(?:ed with| code| status) \d+\W*$/;

/** Most lines have a time, a level or the like, or the last ones give the outcome of a job. */
function hasLogLines(lines: string[]): boolean {
  const sample = sampleOf(lines);
  if (sample.length > 30 && shareOf(sampleOf(lines.slice(-10)), OUTCOME) > 0) return true;
  return sample.length > 2 && [sample, withoutPrefixes(sample).messages].some((each) => shareOf(each, LOG_LINE) > 0.5);
}

/** Whether a text is beyond doubt a log, and not a file whose lines happen to be alike. */
export const isSurelyLog = (text: string): boolean => hasLogLines(sampleLines(text));

/** Whether a page's Markdown is nearly all one block of code, and that block a log, as a CI service's console is. */
export function showsLog(markdown: string): boolean {
  const blocks = markdown.split(/^```.*$/m).filter((_, at) => at % 2 === 1);
  return blocks.some((block) => block.length > markdown.length * 0.8 && isSurelyLog(block));
}

/** Lines of code, of a table, of a list or of prose. */
const NOT_LOG_LINE = /[;|{}]|,\S|^\s*(?:[-*#]|\d+\.) |\w\(.*\)[,:]?$| = |^(?:import|from|use) /;
const WORDS = /\p{L}[\p{L}\p{M}]:? |\p{sc=Han}|\p{sc=Thai}/u;
const SENTENCE = /[^.][.。।]$/;
/** Sentences pass for a log only if there are this many, and they are shorter than a paragraph. */
const MANY_SENTENCES = 100;
const PARAGRAPH = /^.{100}/;
/** A template repeats if it has this many lines of the sample. */
const REPEATS = 8;

/** Most lines repeat a few templates. Errs towards no: a log loses most of its lines, which would ruin a file. */
function repeatsTemplates(lines: string[]): boolean {
  const sample = sampleOf(lines);
  const { messages, labels } = withoutPrefixes(sample);
  const most = (pattern: RegExp): boolean => shareOf(messages, pattern) > 0.5;
  if (shareOf(sample, WORDS) < 0.5 || shareOf(sample, /\t/) > 0.5 || most(NOT_LOG_LINE)) return false;
  const prose = labels.length === 0 && most(SENTENCE) && (sample.length < MANY_SENTENCES || most(PARAGRAPH));
  if (prose && !lines.some((line) => failureIn(line) >= 0)) return false;
  const repeated = groupByTemplate(messages, [...messages.keys()]).flatMap((template) =>
    template.lines.length >= REPEATS ? template.lines : [],
  );
  return repeated.length > messages.length * 0.7;
}

/** `plain` is data, such as a file: only a budget cuts it. */
export type TextFormat = 'html' | 'terminal' | 'prose' | 'plain';

/** The format of a text that is known not to be JSON. */
export function formatOf(text: string): TextFormat {
  if (pageStart(text) >= 0) return 'html';
  // Broken JSON and XML are data all the same. Syslog's `<14>` is no tag.
  if (/^\s*(?:\{\s*"|\[\s*[{["]|<(?!\d+>))/.test(text)) return 'plain';
  if (text.slice(0, SAMPLE_CHARS).includes('\x1b') || /^\s*\$ \S/.test(text)) return 'terminal';
  const lines = sampleLines(text);
  if (isData(lines)) return 'plain';
  return hasLogLines(lines) || repeatsTemplates(lines) ? 'terminal' : 'prose';
}

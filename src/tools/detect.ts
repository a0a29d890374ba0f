import { Plan } from '../prune/plan.ts';
import { faultIn } from '../prune/prune.ts';
import { scan } from '../prune/scanner.ts';

export const isJson = (bytes: Buffer): boolean => faultIn(bytes) === undefined;

const roots = new Plan({ watch: ['.'] });

/** One for a document, more for JSON Lines, and none for anything else. */
export function countJsonValues(bytes: Buffer): number {
  let count = 0;
  const scanned = scan(bytes, roots, {
    value: ({ depth }) => {
      if (depth === 0) count++;
    },
  });
  return typeof scanned === 'string' ? 0 : count;
}

/** A lone number or word is valid JSON too, but nobody means it so. */
export const isJsonDocument = (text: string): boolean => /^\s*[{["]/.test(text) && isJson(Buffer.from(text));

const SAMPLE_CHARS = 20_000;
const PAGE = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html|head|body)[\s>]/i;
const FRAGMENT = /^\s*<(?:div|p|article|main|section|nav|header|table|[uo]l|h[1-6]|title|meta|pre|span|a)[\s>]/i;

/** A fragment must end in a tag too, since Markdown often opens with one. */
function isHtml(text: string): boolean {
  const opening = text.slice(0, 2000);
  return PAGE.test(opening) || (FRAGMENT.test(opening) && text.trimEnd().endsWith('>'));
}

const LOG_LINE = new RegExp(
  [
    /^\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d(?!\S*[,;\t]\S*[,;\t])/,
    /^.{0,40}\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|PASS(?:ED)?|FAIL(?:ED)?)\b(?![,;\t])/,
    /^\s*(?:[✓✔✗✘×]|(?:not )?ok\b|\[\s*\d+(?:%|\/\d+)\]|#\d+ |test \S+ \.\.\.|at \S.*:\d+)/,
    /^\s*(?:npm \w+|Compiling|Downloading|Collecting|Installing|Unpacking|Building) /,
    /^\S+\.\w+[:(]\d+[:,)]/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Source code and tables must not pass: most of a log's lines are cut, and most of theirs matter. */
function isTerminalOutput(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARS);
  if (sample.includes('\x1b[') || /^\s*\$ \S/.test(sample)) return true;
  const lines = sample.split('\n').flatMap((line) => (line.trim() ? [line.slice(0, 200)] : []));
  const most = (pattern: RegExp): boolean => lines.filter((line) => pattern.test(line)).length > lines.length / 2;
  if (lines.length > 2 && most(LOG_LINE)) return true;
  const forms = new Set(lines.map((line) => line.replace(/\d+/g, '0')));
  return forms.size <= lines.length / 10 && most(/\p{L}{2} /u) && !most(/[,;|\t]|[^.]\.\s*$|[{}]/);
}

/** `plain` is left as it is, but for a budget. */
export type TextKind = 'html' | 'terminal' | 'prose' | 'plain';

/** What a text that is not JSON is. */
export function kindOf(text: string): TextKind {
  if (isHtml(text)) return 'html';
  // Broken JSON and XML are data all the same.
  if (/^\s*(?:\{\s*"|\[\s*[{["]|<)/.test(text)) return 'plain';
  return isTerminalOutput(text) ? 'terminal' : 'prose';
}

// Says a log's repeats once. Every message stays, in its order, and each mark says exactly what it stands for.
// It imports next to nothing, since a hook runs it on logs that nobody asked us to read.
import { stripAnsi } from '../ansi.ts';

const DATE = /\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d\/\w{3}\/\d{4}:|[A-Z][a-z]{2} [ \d]\d |[IWEF]\d{4} /.source;
const CLOCK = /(?<hours>\d\d):(?<minutes>\d\d):(?<seconds>\d\d)(?:[.,]\d+)?Z?/.source;
/** Who printed a line: a job and its step, a pod, or a service. */
const SOURCE = /(?:[^\t]{1,200}\t){2}|\[[\w.-]{1,60}\/[^\]]{1,200}\] |[\w.-]{1,100} {1,60}\| /.source;
/** What may stand before the time at which a line was printed. A time further on belongs to the message. */
const OPENING = /\uFEFF?(?:\[?[A-Z]{4,7}\]? {1,3}|[\d.]{7,15} - \S{1,60} |(?:level=\w+ )?(?:t|ts|time)="?)?\[?/.source;
const STAMP = new RegExp(`^(?<before>(?:${SOURCE})?${OPENING}(?:${DATE})?)(?<clock>${CLOCK})`);
const PREFIX = new RegExp(String.raw`^(?:${SOURCE})(?:\d{4}-\d\d-\d\dT)?`);

/** A mark must stand for this many characters to be worth reading. */
const MIN_SAVED = { run: 80, block: 240, prefix: 200 };
/** Nobody can count further back than this many lines. */
const MAX_PERIOD = 40;
/** A wait this much longer than the same wait a round earlier is news, and ends a run. */
const PAUSE = { times: 3, seconds: 5 };

interface Line {
  text: string;
  /** The place of the first line that says the same, whatever its time of day. */
  first: number;
  /** The place of the latest earlier line that does, or -1. */
  previous: number;
  clock: string | undefined;
  /** Seconds since the last line with a time. */
  wait: number;
}

/** The log without escape sequences, with its repeats and its long prefixes said once. Never longer than it. */
export function foldRepeats(log: string): string {
  const lines = readLines(stripAnsi(log));
  const shown: string[] = [];
  const marks = new Set<number>();
  /** The lines from here on are all shown, so a mark can point at them as "above". */
  let plainFrom = 0;
  for (let at = 0; at < lines.length; ) {
    const repeat = runAt(lines, at, plainFrom) ?? blockAt(lines, at, plainFrom);
    if (!repeat) {
      shown.push(lines[at++]?.text ?? '');
      continue;
    }
    const clock = lines.slice(at, at + repeat.length).findLast((line) => line.clock)?.clock;
    marks.add(shown.push(`[… ${repeat.says}${clock ? `, until ${clock}` : ''}]`) - 1);
    at += repeat.length;
    plainFrom = at;
  }
  return liftPrefixes(shown, marks).join('\n');
}

function readLines(log: string): Line[] {
  const latest = new Map<string, number>();
  const lines: Line[] = [];
  let then: number | undefined;
  for (const text of log.split('\n')) {
    const { before = '', clock, hours, minutes, seconds } = STAMP.exec(text)?.groups ?? {};
    const message = clock ? `${before}\n${text.slice(before.length + clock.length)}` : text;
    const now = clock ? Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) : then;
    const previous = latest.get(message) ?? -1;
    latest.set(message, lines.length);
    const first = previous < 0 ? lines.length : (lines[previous]?.first ?? 0);
    lines.push({ text, first, previous, clock, wait: (now ?? 0) - (then ?? now ?? 0) });
    then = now;
  }
  return lines;
}

interface Repeat {
  length: number;
  says: string;
}

/** Whole rounds of the lines just above. */
function runAt(lines: Line[], at: number, plainFrom: number): Repeat | undefined {
  const reach = Math.max(plainFrom, at - MAX_PERIOD);
  for (let from = lines[at]?.previous ?? -1; from >= reach; from = lines[from]?.previous ?? -1) {
    const period = at - from;
    const rounds = Math.floor(sameLength(lines, from, at) / period);
    if (charactersIn(lines, at, rounds * period) < MIN_SAVED.run) continue;
    const what = period === 1 ? 'line' : `${period} lines`;
    return { length: rounds * period, says: `the ${what} above, ${rounds} more ${rounds === 1 ? 'time' : 'times'}` };
  }
  return undefined;
}

/** What followed the line above when it first came, as the rest of a stack does. */
function blockAt(lines: Line[], at: number, plainFrom: number): Repeat | undefined {
  const above = lines[at - 1];
  if (!above || at === plainFrom || above.previous < 0 || !/\p{L}/u.test(above.text)) return undefined;
  const length = sameLength(lines, above.first + 1, at, at - above.first - 1);
  if (length < 3 || charactersIn(lines, at, length) < MIN_SAVED.block) return undefined;
  return { length, says: `the same ${length} lines as after the line above when it first came` };
}

/** How many lines from `at` on say what those from `from` on said, and at much the same pace. */
function sameLength(lines: Line[], from: number, at: number, most = lines.length): number {
  for (let length = 0; ; length++) {
    const earlier = lines[from + length];
    const later = lines[at + length];
    if (length === most || !earlier || earlier.first !== later?.first) return length;
    if (later.wait < -PAUSE.seconds || later.wait > Math.abs(earlier.wait) * PAUSE.times + PAUSE.seconds) return length;
  }
}

const charactersIn = (lines: Line[], from: number, count: number): number =>
  lines.slice(from, from + count).reduce((sum, { text }) => sum + text.length + 1, 0);

/** Where many lines in a row begin with the same source, it is said above them. `marks` are our own lines. */
function liftPrefixes(lines: string[], marks: Set<number>): string[] {
  const lifted: string[] = [];
  let open = false;
  for (let from = 0, to = 1; from < lines.length; from = to++) {
    const prefix = marks.has(from) ? '' : (PREFIX.exec(lines[from] ?? '')?.[0] ?? '');
    let count = 1;
    for (; prefix && (marks.has(to) || lines[to]?.startsWith(prefix)); to++) if (!marks.has(to)) count++;
    const pays = prefix.length * (count - 1) >= MIN_SAVED.prefix;
    if (pays) lifted.push(`[each line below begins with "${prefix}"]`);
    else if (open && (to < lines.length || lines[from] !== '')) lifted.push('[the lines below are whole]');
    open = pays;
    for (let at = from; at < to; at++) lifted.push(lines[at]?.slice(pays && !marks.has(at) ? prefix.length : 0) ?? '');
  }
  return lifted;
}

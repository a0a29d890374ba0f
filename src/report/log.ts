import type { Writable } from 'node:stream';
import { styleText } from 'node:util';
import { pino } from 'pino';
import { describeEntry, type Entry } from './entry.ts';
import { shownEntry } from './redact.ts';
import type { Logger } from './reporter.ts';

export interface LogOptions {
  level: string;
  stream: Writable;
  /** Lines for a person, instead of JSON. */
  readable: boolean;
  colour: boolean;
}

export interface Log {
  logger: Logger;
  flush(): void;
}

/**
 * Lines are formatted and written together. A system call for each would cost a fifth of a small request, and pino
 * is faster in a loop, where its code stays in the processor's cache.
 */
const BATCH_MS = 50;
const BATCH_LINES = 128;
/** Past this, the log's reader has stopped reading, and lines are dropped so that requests carry on. */
const MAX_BACKLOG = 8 << 20;

function readableLine(json: string, colour: boolean): string {
  const record: Entry & { time: number; level: number; msg?: string } = JSON.parse(json);
  const text = record.outcome ? `${describeEntry(record)} ${record.ms} ms` : (record.msg ?? '');
  // Paths and causes come from outside, and must not be able to drive the terminal.
  const line = `${new Date(record.time).toLocaleTimeString('en-GB')} ${text.replace(/[^\P{Cc}\n]/gu, '?')}`;
  const style = record.level >= 40 ? 'yellow' : record.outcome === 'pruned' ? 'green' : undefined;
  return `${colour && style ? styleText(style, line, { validateStream: false }) : line}\n`;
}

export function openLog({ level, stream, readable, colour }: LogOptions): Log {
  const waiting: { level: keyof Logger; line: string | Entry; time: number }[] = [];
  let time = 0;
  let batch = '';
  const write = (json: string): void => {
    batch += readable ? readableLine(json, colour) : json;
  };
  const formatter = pino({ level, base: null, timestamp: () => `,"time":${time}` }, { write });
  const flush = (): void => {
    for (const each of waiting.splice(0)) {
      time = each.time;
      formatter[each.level](typeof each.line === 'string' ? each.line : shownEntry(each.line));
    }
    if (batch !== '' && stream.writable && stream.writableLength < MAX_BACKLOG) stream.write(batch);
    batch = '';
  };
  const at =
    (level: keyof Logger) =>
    (line: string | Entry): void => {
      const count = waiting.push({ level, line, time: Date.now() });
      if (count === 1) setTimeout(flush, BATCH_MS);
      else if (count >= BATCH_LINES) flush();
    };
  // A log that cannot be written must not take the proxy down.
  stream.on('error', () => {});
  return { logger: { info: at('info'), warn: at('warn'), error: at('error') }, flush };
}

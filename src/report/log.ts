import type { Writable } from 'node:stream';
import { styleText } from 'node:util';
import { type Logger, pino } from 'pino';
import { describeEntry, type Entry } from './entry.ts';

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

/** Lines are written together, since a system call for each would cost a fifth of a small request. */
const BATCH_MS = 50;
const BATCH_CHARACTERS = 16_384;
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
  let batch = '';
  const flush = (): void => {
    if (batch !== '' && stream.writable && stream.writableLength < MAX_BACKLOG) stream.write(batch);
    batch = '';
  };
  const write = (json: string): void => {
    if (batch === '') setTimeout(flush, BATCH_MS);
    batch += readable ? readableLine(json, colour) : json;
    if (batch.length > BATCH_CHARACTERS) flush();
  };
  // A log that cannot be written must not take the proxy down.
  stream.on('error', () => {});
  return { logger: pino({ level, base: null }, { write }), flush };
}

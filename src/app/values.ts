import { parseTarget } from '../http/target.ts';

/** Turns what a user typed into a value, or throws what to type instead. */
export type Parser<Value> = (text: string) => Value;

export const text: Parser<string> = (typed) => typed;

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER): Parser<number> =>
  (typed) => {
    const value = /^\d+$/.test(typed) ? Number(typed) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new Error(`write a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}`);
  };

export const oneOf =
  <const Word extends string>(words: readonly Word[]): Parser<Word> =>
  (typed) => {
    const word = words.find((candidate) => candidate === typed.toLowerCase());
    if (word) return word;
    throw new Error(`write one of: ${words.join(', ')}`);
  };

export const yesOrNo: Parser<boolean> = (typed) => {
  if (/^(true|yes|on|1|false|no|off|0)$/i.test(typed)) return /^(true|yes|on|1)$/i.test(typed);
  throw new Error('write true or false');
};

const quantity =
  (units: Record<string, number>, most: number, remedy: string): Parser<number> =>
  (typed) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(typed.toLowerCase()) ?? [];
    const value = Math.round(Number(amount) * (units[unit] ?? Number.NaN));
    if (value > 0 && value <= most) return value;
    throw new Error(remedy);
  };

const BYTES = { '': 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };
export const size = quantity(BYTES, 2 ** 40, 'write a size, such as 512KiB or 64MiB');
/** The scanner's addresses are 32 bits wide. */
export const bodySize = quantity(BYTES, 2 ** 30, 'write a size of up to 1GiB, such as 64MiB');

const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };
/** Timers overflow at 2^31 ms. */
export const duration = quantity(
  MILLISECONDS,
  24 * MILLISECONDS.d,
  'write a time of up to 24d with its unit, such as 500ms, 30s or 1h',
);

/** An http or https URL with no query and no final slash. */
export const baseUrl: Parser<string> = (typed) => {
  if (!/^https?:\/\/[^?#@]+$/i.test(typed)) throw new Error('write a URL, such as https://api.acme.test');
  const { origin, path } = parseTarget(typed);
  return origin + path.replace(/\/$/, '');
};

export interface Mount {
  port: number;
  url: string;
}

export const mount: Parser<Mount> = (typed) => {
  const [, port, url] = /^(\d+)=(.+)$/.exec(typed) ?? [];
  if (!port || !url) throw new Error('write PORT=URL, such as 8788=https://api.acme.test');
  return { port: wholeNumber(0, 65_535)(port), url: baseUrl(url) };
};

export const storeUrl: Parser<string> = (typed) => {
  if (typed === 'memory' || typed === 'disk' || (/^rediss?:\/\//.test(typed) && URL.canParse(typed))) return typed;
  throw new Error('write memory, disk, or a URL that starts with redis:// or rediss://');
};

export const secret: Parser<string> = (typed) => {
  if (/^[\x21-\x7e]+$/.test(typed)) return typed;
  throw new Error('use only printable ASCII, with no spaces');
};

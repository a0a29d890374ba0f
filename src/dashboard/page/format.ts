const signed = (text: string): string => text.replace('-', '−');

export const number = (value: number): string => signed(value.toLocaleString('en'));

export const compact = (value: number): string =>
  signed(value.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 }));

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export const tokens = (value: number, estimated: boolean): string => `${estimated ? '≈' : ''}${number(value)}`;

/** A part that is less than the whole is never rounded up to it. */
export function percent(part: number, whole: number): string {
  const most = Math.abs(part) < whole ? 99 : Infinity;
  const share = Math.sign(part) * Math.min(most, Math.round((100 * Math.abs(part)) / whole));
  return whole > 0 ? `${number(share || 0)}%` : '–';
}

export function bytes(value: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, Math.abs(value))) / 10));
  return `${signed((value / 1024 ** power).toFixed(power === 0 ? 0 : 1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

const clock = (time: number): string => new Date(time).toLocaleTimeString('en-GB');

/** The time of day and, unless that is today, the day. */
export function when(time: number): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return today
    ? clock(time)
    : `${date.toLocaleDateString('en', { month: 'short', day: 'numeric' })} ${clock(time).slice(0, 5)}`;
}

/** Days are those of the totals, which are kept in UTC. Shorter periods are in local time. */
export const periodName = (start: number, periodMs: number): string =>
  periodMs < 86_400_000
    ? clock(start).slice(0, 5)
    : new Date(start).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

import { cpus, totalmem } from 'node:os';
import { print, table } from '../../dist/cli/terminal.js';

export function percentile(values, share) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

export const median = (values) => percentile(values, 0.5);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const rounded = (value, places = 0) => Number(value.toFixed(places));
export const megabytes = (bytes) => rounded(bytes / 1e6);

export function printMachine() {
  print(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${rounded(totalmem() / 2 ** 30)} GiB`);
}

export function printTable(title, rows) {
  print('', title, ...table(rows));
}

const verdict = (met) => (met ? 'met' : 'MISSED');

/** A figure, its target and whether that is met, as three cells. */
export const atLeast = (value, least) => [rounded(value, 2), `${least} or more`, verdict(value >= least)];
export const atMost = (value, most) => [rounded(value, 2), `${most} or less`, verdict(value <= most)];

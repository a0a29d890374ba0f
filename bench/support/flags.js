import { parseArgs } from 'node:util';
import { print, table } from '../../dist/cli/terminal.js';

/**
 * Reads the command line. Each flag is `name: [default, help]`. A number takes a positive number, and text any text. A
 * list takes some of its own items, with commas between.
 */
export function readFlags(flags) {
  const options = Object.fromEntries(Object.keys(flags).map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ options: { ...options, help: { type: 'boolean' } } });
  const entries = Object.entries(flags);
  if (values.help) {
    print(...table(entries.map(([name, [initial, help]]) => [`--${name}`, String(initial), help])));
    process.exit(0);
  }
  return Object.fromEntries(entries.map(([name, [initial]]) => [name, read(name, values[name], initial)]));
}

function read(name, typed, initial) {
  if (typed === undefined) return initial;
  if (typeof initial === 'string') return typed;
  if (typeof initial === 'number') {
    if (Number(typed) > 0) return Number(typed);
    throw new Error(`--${name} takes a positive number.`);
  }
  const chosen = typed.split(',');
  if (chosen.every((item) => initial.includes(item))) return initial.filter((item) => chosen.includes(item));
  throw new Error(`--${name} takes some of: ${initial}`);
}

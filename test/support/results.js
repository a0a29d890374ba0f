// The same data as programs print it, for the tests and the benchmark of results.
import { dump } from 'js-yaml';

export const pumps = (count = 40) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    name: `pump ${id}`,
    site: 'Kiln Street',
    checked: id % 3 === 0,
    note: null,
  }));

export const indented = (value) => JSON.stringify(value, null, 2);

const ESCAPES = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

/** As Python's `repr` writes it. */
export function repr(value) {
  if (typeof value === 'string') {
    const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
    const escaped = (sign) => {
      const code = sign.codePointAt(0);
      const [mark, digits] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
      return ESCAPES[sign] ?? `\\${mark}${code.toString(16).padStart(digits, '0')}`;
    };
    return quote + value.replace(/[\\\p{C}]/gu, escaped).replaceAll(quote, `\\${quote}`) + quote;
  }
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value === null) return 'None';
  if (typeof value !== 'object') return { true: 'True', false: 'False' }[value] ?? JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, member]) => `${repr(key)}: ${repr(member)}`)
    .join(', ')}}`;
}

export const yaml = (value) => dump(value, { noRefs: true, noArrayIndent: true });

export const page = (paragraphs = 20) =>
  `<!doctype html>\n<html><head><title>Pumps</title><style>${'.a{color:red}'.repeat(50)}</style></head><body><main>${Array.from(
    { length: paragraphs },
    (_, n) => `<div class="row wide"><p>Pump ${n} moves water <a href="/pumps/${n}">uphill</a>.</p></div>\n`,
  ).join('')}</main></body></html>\n`;

/** A line that is repeated, and then a failure, in each round. */
export const log = (rounds = 1) =>
  Array.from({ length: rounds }, (_, round) =>
    [
      ...Array.from({ length: 50 }, (_, n) => `2026-01-05T10:00:${10 + n}Z INFO waiting for database ${round}`),
      `2026-01-05T10:01:00Z ERROR pump ${round} is dry\n`,
    ].join('\n'),
  ).join('');

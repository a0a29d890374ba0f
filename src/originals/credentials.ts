// Whether some bytes hold a credential, whatever their format. In doubt they do: that costs only a handle that ends with its process.
import { setImmediate } from 'node:timers/promises';
import { hasCredentialField } from './credential-fields.ts';
import { SELF_EVIDENT } from './credential-table.ts';
import type { Declaration } from './store.ts';

/** Searching this much takes a few milliseconds, after which other requests get a turn. */
const SLICE = 256 << 10;
/** More than any pattern reads around a name. */
const OVERLAP = 4 << 10;

/** As in a string, a string in a string, a URL and a page. A terminal's colours are dropped. */
const ESCAPE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with one
  /\\{1,16}(?:["'/nrt]|u00[2-7][\da-fA-F]|u001[bB]\[[\d;]{0,16}m)|%(?:22|26|3[adAD])|&(?:quot|amp|#34|#39);|\x1b\[[\d;]{0,16}m/g;
const MEANINGS: Record<string, string> = {
  n: '\n',
  r: '',
  t: '\t',
  '&quot;': '"',
  '&#34;': '"',
  '&#39;': "'",
  '&amp;': '&',
};

function unescaped(sequence: string): string {
  const code = sequence.replace(/^\\+/, '');
  if (code.endsWith('m')) return '';
  return /^[u%]/.test(code) ? String.fromCharCode(Number.parseInt(code.slice(-2), 16)) : (MEANINGS[code] ?? code);
}

/** A value in base64, as a file's content or a certificate's key often is. It may be broken into lines. */
const BASE64 = /["'\s=][A-Za-z\d+/]{24}[A-Za-z\d+/\n]*/g;

const decodedIn = (text: string): string =>
  (text.match(BASE64) ?? []).map((run) => Buffer.from(run.slice(1), 'base64').toString('latin1')).join('\n');

const globOf = (glob: string): string => glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^\\s"\',]{0,256}');

function patternOf([key, values]: Declaration[number]): RegExp {
  const value = values.includes('*') ? '' : `["']?(?:${values.map(globOf).join('|')})(?![\\w-])`;
  return new RegExp(`\\b${globOf(key)}["']?\\s{0,8}[:=]\\s{0,8}${value}`);
}

/** A declaration is met wherever its keys are, so it also finds a document in a list, in a string or in YAML. */
export async function holdsCredential(bytes: Buffer, declarations: Declaration[] = []): Promise<boolean> {
  let unmet = declarations.map((declaration) => declaration.map(patternOf));
  for (let at = 0; at < bytes.length; at += SLICE) {
    if (at > 0) await setImmediate();
    const plain = bytes.toString('latin1', at, at + SLICE + OVERLAP).replace(ESCAPE, unescaped);
    const text = `${plain}\n${decodedIn(plain)}`;
    unmet = unmet.map((patterns) => patterns.filter((pattern) => !pattern.test(text)));
    if (unmet.some(({ length }) => length === 0) || SELF_EVIDENT.test(text) || hasCredentialField(text)) return true;
  }
  return false;
}

// What of a URL or a command line may be shown, logged and written to disk. A value is hidden unless it cannot be a secret.
import { memoised } from '../http/memo.ts';
import { pathnameOf, queryOf } from '../http/target.ts';
import type { Entry } from './entry.ts';

const HIDDEN = '…';
/** A path or a User-Agent may be as long as a request's head. */
const MAX_CHARACTERS = 300;

const SECRET_NAME = /token|secret|sig|pass|pwd|auth|code|cred|session|key|pin|otp|nonce|cv[cv]|account|card/i;
const PAGING_NAME =
  /^\$?(page|per_?page|page_?(size|len|number)|limit|offset|skip|top|rows|start(_?at)?|max_?results)$/i;
const CHOICE_NAME = /^\$?(sort(_?by)?|order(_?by)?|direction|state|status|type|format|view|filter|scope|visibility)$/i;

/** Keys look like hashes and UUIDs, so those are hidden too. */
const RANDOM = [
  /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}|\d{20}|[a-z]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}/i,
  // Digits and letters in turn, in groups of any length.
  /(?:\d+[_-]?[a-z]+[_-]?){4}/i,
  // Both cases in turn, too quickly for words.
  /(?:[A-Z]+[a-z]{1,2}){5}/,
];

const looksRandom = (word: string): boolean =>
  word.length >= 16 &&
  (word.length > 100 ||
    RANDOM.some((kind) => kind.test(word)) ||
    (word.length >= 20 && [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(word))));

/** What follows such a name in a path, as in `/apikey/VALUE` or `;jsessionid=VALUE`, however short it is. */
const AFTER_SECRET_NAME =
  /((?:\/(?:api[_-]?key|access[_-]?token|token|password)\/)|(?:key|token|secret|password|sessionid)[=:])[^/;\s]+/gi;

/** A text without any word that looks like a key. */
export const shownText = (text: string): string =>
  clipped(
    text
      .replace(AFTER_SECRET_NAME, `$1${HIDDEN}`)
      .replace(/[\w%+=~-]{16,}/g, (word) => (looksRandom(word) ? HIDDEN : word)),
  );

function isHarmless(name: string, value: string): boolean {
  if (PAGING_NAME.test(name)) return /^\d{0,7}$/.test(value);
  if (CHOICE_NAME.test(name) && /^-?[a-z_]{1,12}$/.test(value)) return true;
  return !SECRET_NAME.test(name) && /^(\d{0,3}|true|false)$/.test(value);
}

/** Both ends of a long text, since the end of a path is what tells it from the next. */
const clipped = (text: string): string =>
  text.length > MAX_CHARACTERS ? text.slice(0, MAX_CHARACTERS / 2) + HIDDEN + text.slice(-MAX_CHARACTERS / 2) : text;

const shownPath = memoised(shownText);

/** An entry as it may be logged and listed. A webhook's URL, for one, has its key in its path. */
export const shownEntry = <Shown extends Entry>(entry: Shown): Shown => ({
  ...entry,
  path: entry.path && shownPath(pathnameOf(entry.path)),
  detail: entry.detail?.replace(/(?<=\/)[^\s/]+/g, shownText),
});

/** The query with its `?`, or nothing. */
export function shownQuery(path: string): string | undefined {
  const pairs = [...queryOf(path)].map(([name, value]) => {
    // A key may be sent bare, where it looks like a name with no value.
    const isName =
      /^[\w.$[\]-]{1,40}$/.test(name) && !looksRandom(name) && (value !== '' || /^[a-z_-]{1,12}$/.test(name));
    return isName ? `${name}=${isHarmless(name, value) ? value : HIDDEN}` : HIDDEN;
  });
  return pairs.length > 0 ? clipped(`?${pairs.join('&')}`) : undefined;
}

/** The program and its subcommand. Arguments may hold credentials. */
export const shownCommand = (command: string): string =>
  /^\s*([a-z][a-z\d-]{0,19}(?: [a-z][a-z-]{0,11})?)(?=\s|$)/.exec(command)?.[1]?.concat(` ${HIDDEN}`) ?? 'a command';

// Tells which APIs a call names where no rule has its URL or its tool. Only their shapes are tried on its result.
import { memoised } from '../http/memo.ts';
import { pathnameOf, type Target } from '../http/target.ts';
import { matchesRoute, parseRoute, type Route, segmentsOf } from './route.ts';
import type { Pack } from './rule.ts';

/** What is known of the call that gave a document. */
export interface Call {
  target?: Target | undefined;
  tool?: string | undefined;
  server?: string | undefined;
  /** The tool's arguments, which may hold a command or a URL. */
  input?: unknown;
  /** The command line, or just its program and first operand. */
  command?: string | undefined;
}

/** No API's name has more words. */
const MAX_WORDS = 6;

/** `listIssues`, `list-issues` and `LIST_ISSUES` have the same words. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/**
 * The program, and its subcommand or its URL's host, which is known even where a variable hides the path. Any other
 * argument is data, and may mention any API.
 */
const headOf = (command: string): string =>
  /^\s*(?:\S*\/)?(\S+(?: +\w[\w-]*(?!\S)| +https?:\/\/[\w.-]+)?)/.exec(command)?.[1] ?? '';

export class ApiNames {
  readonly #byName = new Map<string, Pack[]>();
  readonly #routes: [Route, Pack][];
  readonly #namedIn = memoised((text) => this.#findIn(wordsOf(text)));

  constructor(packs: Pack[]) {
    for (const pack of packs) {
      for (const name of [pack.name, ...pack.namedBy.words].map((text) => wordsOf(text).join(''))) {
        this.#byName.set(name, [...(this.#byName.get(name) ?? []), pack]);
      }
    }
    this.#routes = packs.flatMap((pack) => pack.namedBy.paths.map((path): [Route, Pack] => [parseRoute(path), pack]));
  }

  /** A pack may appear more than once. */
  namedBy({ target, tool = '', server = '', command = '' }: Call): Pack[] {
    const byWord = [target?.host ?? '', tool, server, headOf(command)].flatMap((text) => this.#namedIn(text));
    if (!target) return byWord;
    const segments = segmentsOf(pathnameOf(target.path));
    return [...byWord, ...this.#routes.filter(([route]) => matchesRoute(route, segments)).map(([, pack]) => pack)];
  }

  /** A name may be any run of words, so that `GitHub` and `google_drive` are found however they were split. */
  #findIn(words: string[]): Pack[] {
    return words.flatMap((_, first) =>
      words
        .slice(first, first + MAX_WORDS)
        .flatMap((_, last, run) => this.#byName.get(run.slice(0, last + 1).join('')) ?? []),
    );
  }
}

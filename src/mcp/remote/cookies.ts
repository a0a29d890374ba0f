import type { CookieJar } from 'tough-cookie';
import { pairsOf } from '../../http/headers.ts';

const nameOf = (pair: string): string | undefined => pair.split('=')[0]?.trim();

/** A load balancer keeps a session on its node by cookies. They last as long as this process. */
export class Cookies {
  readonly #typed: string[];
  #jar: CookieJar | undefined;

  /** `typed` is the user's own `Cookie` header. */
  constructor(typed = '') {
    this.#typed = typed.split(/;\s*/).filter(Boolean);
  }

  async take(headers: string[], url: URL): Promise<void> {
    for (const [name, value] of pairsOf(headers)) {
      if (name.toLowerCase() !== 'set-cookie') continue;
      const { CookieJar } = await import('tough-cookie');
      this.#jar ??= new CookieJar();
      this.#jar.setCookieSync(value, url.href, { ignoreError: true });
    }
  }

  /** A cookie that the server has set replaces the user's of that name. */
  headerFor(url: URL): { cookie?: string } {
    const set = this.#jar?.getCookiesSync(url.href, { sort: true }).map((cookie) => cookie.cookieString()) ?? [];
    if (set.length === 0) return {};
    const typed = this.#typed.filter((pair) => !set.some((other) => nameOf(other) === nameOf(pair)));
    return { cookie: [...typed, ...set].join('; ') };
  }
}

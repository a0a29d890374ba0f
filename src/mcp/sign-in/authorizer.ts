// Puts the access token on each request, and gets a better one when the server refuses it.
import { addAbortListener } from 'node:events';
import type { SendRequest, StreamReply, StreamRequest } from '../remote/requests.ts';
import type { Grant, GrantStore } from './grant.ts';

export interface AuthorizerOptions {
  send: SendRequest;
  grants: GrantStore;
  refreshed(grant: Grant): Promise<Grant | undefined>;
  /** Asks the user, given the server's refusal. Settles once a grant is in the store. */
  signIn(refusal: StreamReply): Promise<void>;
}

interface Refused {
  reply: StreamReply;
  /** The one that the request had. */
  token: string | undefined;
  need: string;
}

/** The most times that one request is sent. */
const MAX_TRIES = 6;
const VALID_TOKEN = 'a valid token';

/** What the server wants that the request lacked, if a sign-in could give it. */
function needIn({ status, header }: StreamReply): string | undefined {
  if (status === 401) return VALID_TOKEN;
  const challenge = header('www-authenticate') ?? '';
  if (status !== 403 || !/\berror="?insufficient_scope/.test(challenge)) return undefined;
  return /\bscope=(?:"[^"]*"|[^\s,]*)/.exec(challenge)?.[0] ?? 'more scope';
}

/** Stops waiting at `signal`. The work goes on, since other requests share it. */
function until(signal: AbortSignal, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

export class Authorizer {
  readonly #options: AuthorizerOptions;
  #refreshing: Promise<void> | undefined;
  #signingIn: { need: string; done: Promise<void> } | undefined;
  /** The needs that a sign-in has failed to meet. The user is not sent to the browser for them at every call. */
  readonly #unmet = new Set<string>();

  constructor(options: AuthorizerOptions) {
    this.#options = options;
  }

  /** Read each time, since another process may have refreshed it, or signed out. */
  get #token(): string | undefined {
    return this.#options.grants.read()?.tokens?.access_token;
  }

  readonly send: SendRequest = async (request) => {
    const tried = new Set<string>();
    for (let tries = 1; ; tries++) {
      const token = this.#token;
      const reply = await this.#options.send({ ...request, token });
      const need = needIn(reply);
      if (token && reply.status < 300) this.#unmet.delete(VALID_TOKEN);
      // The goodbye at exit is not worth a refresh that the exit could cut short.
      if (!need || tries === MAX_TRIES || request.method === 'DELETE') return reply;
      const remedy = this.#remedy(request, { need, token, reply }, tried);
      if (!remedy) return reply;
      reply.close();
      await until(request.signal, remedy);
    }
  };

  /** A refresh that is under way has used up the old refresh token, so the new one must be saved. */
  async close(): Promise<void> {
    await this.#refreshing?.catch(() => {});
  }

  /** What to wait for before the request is sent again, if anything can help. `tried` notes what it has had. */
  #remedy({ attended }: StreamRequest, { need, token, reply }: Refused, tried: Set<string>): Promise<void> | undefined {
    if (this.#token !== token && this.#token) return Promise.resolve();
    // A token that cannot be refreshed is given up only for a call: some servers answer 401 to every GET.
    const renewable = attended || this.#options.grants.read()?.tokens?.refresh_token;
    if (tried.has(need)) this.#unmet.add(need);
    else if (need === VALID_TOKEN && token && renewable && !tried.has('refresh')) {
      tried.add('refresh');
      return this.#refresh(token);
    }
    if (this.#unmet.has(need)) return undefined;
    if (attended && !this.#signingIn) {
      const done = this.#options.signIn(reply).finally(() => {
        this.#signingIn = undefined;
      });
      this.#signingIn = { need, done };
    }
    if (this.#signingIn?.need === need) tried.add(need);
    return this.#signingIn?.done;
  }

  /** A refresh token works once. So whoever has waited for the store looks again before using it. */
  #refresh(refused: string): Promise<void> {
    const { grants, refreshed } = this.#options;
    this.#refreshing ??= grants
      .update(async (grant) => (grant?.tokens?.access_token === refused ? refreshed(grant) : grant))
      .finally(() => {
        this.#refreshing = undefined;
      });
    return this.#refreshing;
  }
}

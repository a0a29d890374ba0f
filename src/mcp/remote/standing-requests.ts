import { type Message, paramsOf } from '../messages.ts';

const subjectOf = (request: Message): string =>
  request.method === 'logging/setLevel' ? 'level' : `resource ${paramsOf(request).uri}`;

/** The client's requests that hold for the rest of a session, and that a new session must therefore be sent too. */
export class StandingRequests {
  /** By id, until they are answered. */
  readonly #asked = new Map<unknown, Message>();
  /** By subject. */
  readonly #granted = new Map<string, Message>();

  get all(): Message[] {
    return [...this.#granted.values()];
  }

  sent(request: Message): void {
    const { id, method } = request;
    if (method === 'resources/subscribe' || method === 'logging/setLevel') this.#asked.set(id, request);
    if (method !== 'resources/unsubscribe') return;
    this.#granted.delete(subjectOf(request));
    for (const [id, asked] of this.#asked) if (subjectOf(asked) === subjectOf(request)) this.#asked.delete(id);
  }

  heard(message: Message): void {
    const request = 'result' in message && this.#asked.get(message.id);
    if (request) this.#granted.set(subjectOf(request), request);
  }

  /** No answer to this request is to come. */
  settled({ id }: Message): void {
    this.#asked.delete(id);
  }
}

import { randomUUID } from 'node:crypto';
import { freeExpandName } from '../../tools/expand-tool.ts';
import { isRecord, type Message } from '../messages.ts';

/** A server that has not listed its tools by now is taken to have none that matter. */
const PATIENCE_MS = 5000;
const MAX_PAGES = 100;

/** The wrapped server's tools, as it lists them. */
export class Catalogue {
  readonly hiddenTool: string | undefined;
  readonly #tools = new Map<string, Message>();
  readonly #send: (request: Message) => void;
  readonly #idPrefix = `prunewire-${randomUUID()}-`;
  readonly #waiting = new Map<unknown, (result: unknown) => void>();
  #asked = 0;
  #gone = false;
  #known: Promise<void> | undefined;
  #hasLastPage = false;

  constructor(send: (request: Message) => void, hiddenTool?: string) {
    this.hiddenTool = hiddenTool;
    this.#send = send;
  }

  /** Names are never forgotten, so the one in a marker stays good unless the server itself takes it. */
  get expandName(): string {
    return freeExpandName((name) => name !== this.hiddenTool && this.#tools.has(name));
  }

  /** The tools have been listed, or are being listed now. */
  get listed(): boolean {
    return this.#known !== undefined;
  }

  find(tool: string): Message | undefined {
    return this.#tools.get(tool);
  }

  /** Notes one page of `tools/list`, and returns the cursor of the next. An empty string is a cursor like any other. */
  record(result: unknown): string | undefined {
    if (!isRecord(result) || !Array.isArray(result.tools)) return undefined;
    for (const tool of result.tools.filter(isRecord)) this.#tools.set(String(tool.name), tool);
    if (typeof result.nextCursor === 'string') return result.nextCursor;
    this.#hasLastPage = true;
    this.#known ??= Promise.resolve();
    return undefined;
  }

  /** Some servers do write an empty cursor on their last page. They are known by having no page without a cursor. */
  async endsWithEmptyCursor(envelope: Message | undefined): Promise<boolean> {
    await this.learn(envelope);
    return !this.#hasLastPage;
  }

  changed(): void {
    this.#known = undefined;
  }

  /** Asks the server, if the client has not. `envelope` is the `_meta` that the protocol's revision asks of a request. */
  learn(envelope: Message | undefined): Promise<void> {
    this.#known ??= (async () => {
      const asked = new Set<string | undefined>();
      // After the last page the cursor is undefined again, as it was for the first.
      for (let cursor: string | undefined; !asked.has(cursor) && asked.size < MAX_PAGES; ) {
        asked.add(cursor);
        cursor = this.record(await this.#ask({ cursor, _meta: envelope }));
      }
    })();
    return this.#known;
  }

  /** Takes the response to a request of our own, which the client must not see. */
  claims({ id, result }: Message): boolean {
    this.#waiting.get(id)?.(result);
    return typeof id === 'string' && id.startsWith(this.#idPrefix);
  }

  /** The server has gone, and will answer nothing more. */
  abandon(): void {
    this.#gone = true;
    for (const answer of this.#waiting.values()) answer(undefined);
  }

  #ask(params: Message): Promise<unknown> {
    if (this.#gone) return Promise.resolve(undefined);
    const id = this.#idPrefix + ++this.#asked;
    return new Promise((resolve) => {
      const answer = (result?: unknown): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(result);
      };
      const timer = setTimeout(answer, PATIENCE_MS);
      this.#waiting.set(id, answer);
      this.#send({ jsonrpc: '2.0', id, method: 'tools/list', params });
    });
  }
}

import { membersAt } from '../prune/members.ts';
import type { Introspection } from '../tools/toolbox.ts';
import { INTERNAL_ERROR, isRecord, peek, SERVER_ERROR } from './messages.ts';

/** A call that the server refused, or whose tool failed. */
export class ToolCallError extends Error {
  override readonly name = 'ToolCallError';
  /** The JSON-RPC error code. */
  readonly code: number;
  /** The HTTP status of the server's response. */
  readonly status: number;

  constructor(message: string, code: number, status: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export interface ToolClientOptions {
  /** Sent with every request, such as `Authorization`. */
  headers?: Record<string, string>;
  /** Stands in for the global one. A tool server's own `fetch` calls it in process. */
  fetch?(request: Request): Promise<Response>;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface ToolClient {
  /** The tool's value, parsed. Rejects with a ToolCallError. */
  call<Result = unknown>(name: string, args?: object, options?: CallOptions): Promise<Result>;
  /** The result as a model should read it: every number as it was written, and then any notes. */
  callText(name: string, args?: object, options?: CallOptions): Promise<string>;
  /** Up to 100 calls in one request. The outcomes are in the order of the calls, and each fails alone. */
  batch(calls: { name: string; args?: object }[], options?: CallOptions): Promise<PromiseSettledResult<unknown>[]>;
  introspect(options?: CallOptions): Promise<Introspection>;
}

const findResult = membersAt('result');
const underWay = new Set<Request>();

function errorIn(message: unknown, status: number): ToolCallError {
  const { error, detail } = isRecord(message) ? message : ({} as Record<string, unknown>);
  if (isRecord(error)) return new ToolCallError(String(error.message), Number(error.code), status);
  const said = typeof detail === 'string' ? detail : 'Check that the URL is that of a tool server, ending in /mcp.';
  const code = status === 200 ? INTERNAL_ERROR : SERVER_ERROR;
  return new ToolCallError(`The server answered ${status}, and not with a result. ${said}`, code, status);
}

/** A client of the plain JSON-RPC that a tool server and the proxy speak at `url`, which ends in `/mcp`. */
export function createToolClient(url: string | URL, options: ToolClientOptions = {}): ToolClient {
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/\/$/, '') || '/mcp';

  async function send(path: string, body: unknown, { signal }: CallOptions = {}): Promise<[unknown, string]> {
    const target = new URL(endpoint);
    target.pathname += path;
    const headers = new Headers(options.headers);
    if (body) headers.set('content-type', 'application/json');
    const init = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    const request = new Request(target, { ...init, headers, signal });
    // Node's Request stops following a signal once it has been garbage-collected, so it is held until the body is in.
    underWay.add(request);
    const [response, text] = await Promise.resolve((options.fetch ?? fetch)(request))
      .then(async (answer) => [answer, await answer.text()] as const)
      .finally(() => underWay.delete(request));
    const message = peek(text);
    if (!response.ok) throw errorIn(message, response.status);
    return [message, text];
  }

  const requestOf = (method: string, params: object = {}, id = 1): object => ({ jsonrpc: '2.0', id, method, params });
  const succeeded = (message: unknown): message is { result: unknown; notes?: string[] } =>
    isRecord(message) && 'result' in message;

  return {
    async call<Result>(name: string, args?: object, callOptions?: CallOptions): Promise<Result> {
      const [message] = await send('', requestOf(name, args), callOptions);
      if (!succeeded(message)) throw errorIn(message, 200);
      return message.result as Result;
    },
    async callText(name, args, callOptions) {
      const [message, text] = await send('', requestOf(name, args), callOptions);
      if (!succeeded(message)) throw errorIn(message, 200);
      const { result, notes = [] } = message;
      const payload = typeof result === 'string' ? result : findResult(Buffer.from(text))?.member('result')?.text;
      return [payload, ...notes].join('\n');
    },
    async batch(calls, callOptions) {
      if (calls.length === 0) return [];
      const requests = calls.map(({ name, args }, id) => requestOf(name, args, id));
      const [messages] = await send('', requests, callOptions);
      if (!Array.isArray(messages)) throw errorIn(messages, 200);
      return calls.map((_, id) => {
        const message: unknown = messages.find((candidate) => candidate?.id === id);
        return succeeded(message)
          ? { status: 'fulfilled', value: message.result }
          : { status: 'rejected', reason: errorIn(message, 200) };
      });
    },
    async introspect(callOptions) {
      const [message] = await send('/introspect', undefined, callOptions);
      if (!isRecord(message) || !Array.isArray(message.tools)) throw errorIn(message, 200);
      return message as unknown as Introspection;
    },
  };
}

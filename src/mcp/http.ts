import type { IncomingMessage, ServerResponse } from 'node:http';
import { createMcpHandler, type McpHttpHandler, readRequestBody } from '@modelcontextprotocol/server';
import type { Toolbox } from '../tools/toolbox.ts';
import { answerJsonRpc } from './json-rpc.ts';
import { errorMessage, isRecord, PARSE_ERROR, peek, SERVER_ERROR } from './messages.ts';
import { mcpServerFor } from './protocol.ts';

/** Lets a request in, with the identity that its tools get, or answers it. */
export type Gate = (request: Request) => Promise<{ identity: unknown } | Response>;

const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return new Response(errorMessage('null', SERVER_ERROR, message), {
    status,
    headers: { ...JSON_HEADERS, ...headers },
  });
}

/** No tool can have the name of one of MCP's methods, so the method alone tells the two protocols apart. */
function isMcp(message: unknown): boolean {
  if (Array.isArray(message)) return message.length > 0 && message.every((one) => isRecord(one) && isMcp(one));
  if (!isRecord(message) || message.jsonrpc !== '2.0') return false;
  const { method } = message;
  return typeof method === 'string'
    ? /\/|^(?:initialize|ping)$/.test(method)
    : 'result' in message || 'error' in message;
}

/** The SDK wants both types spelled out, and curl's `Accept` covers both without naming them. */
function forSdk({ url, method, headers: given, signal }: Request): Request {
  const headers = new Headers(given);
  if ((headers.get('accept') ?? '*/*') === '*/*') headers.set('accept', 'application/json, text/event-stream');
  return new Request(url, { method, headers, signal });
}

/** `/mcp`, for Streamable HTTP and plain JSON-RPC, and `/mcp/introspect`. It keeps no sessions. */
export class HttpEndpoint {
  readonly #toolbox: Toolbox;
  readonly #maxBytes: number;
  readonly #gate: Gate;
  readonly #mcp: McpHttpHandler;

  constructor(toolbox: Toolbox, maxBytes: number, gate: Gate = async () => ({ identity: undefined })) {
    this.#toolbox = toolbox;
    this.#maxBytes = maxBytes;
    this.#gate = gate;
    this.#mcp = createMcpHandler(({ authInfo }) => mcpServerFor(toolbox, authInfo?.extra?.identity));
  }

  readonly fetch = async (request: Request): Promise<Response> => {
    const admitted = await this.#gate(request);
    if (admitted instanceof Response) return admitted;
    const [route, introspect] = /\/mcp(\/introspect)?\/?$/.exec(new URL(request.url).pathname) ?? [];
    if (!route) return refusal(404, 'There is nothing here. The tools are at /mcp, and listed at /mcp/introspect.');
    if (introspect) {
      if (!['GET', 'HEAD'].includes(request.method)) return refusal(405, 'Use GET.', { allow: 'GET, HEAD' });
      return new Response(JSON.stringify(this.#toolbox.introspection), { headers: JSON_HEADERS });
    }
    if (request.method !== 'POST') return refusal(405, 'Use POST, or GET /mcp/introspect.', { allow: 'POST' });
    return this.#post(request, admitted.identity);
  };

  readonly handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { toNodeHandler } = await import('@modelcontextprotocol/node');
    await toNodeHandler(this, { maxRequestBodySize: this.#maxBytes })(request, response);
  };

  close(): Promise<void> {
    return this.#mcp.close();
  }

  async #post(request: Request, identity: unknown): Promise<Response> {
    const body = await readRequestBody(request, this.#maxBytes);
    if (body.tooLarge) return refusal(413, `The request is too large: the limit is ${this.#maxBytes} bytes.`);
    const parsedBody = peek(body.text);
    if (parsedBody === undefined) {
      const message = errorMessage('null', PARSE_ERROR, 'The body is not valid JSON.');
      return new Response(message, { status: 400, headers: JSON_HEADERS });
    }
    if (isMcp(parsedBody)) {
      const authInfo = { token: '', clientId: '', scopes: [], extra: { identity } };
      return this.#mcp.fetch(forSdk(request), { parsedBody, authInfo });
    }
    const answer = await answerJsonRpc(this.#toolbox, body.text, parsedBody, { signal: request.signal, identity });
    return answer ? new Response(answer, { headers: JSON_HEADERS }) : new Response(null, { status: 204 });
  }
}

// https://www.jsonrpc.org/specification#error_object
export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const SERVER_ERROR = -32000;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** For reading only: what is passed on is the text itself. Undefined if it is not JSON. */
export function peek(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `id` and `result` are JSON text, so that their numbers go out as they came in. */
export const resultMessage = (id: string, result: string, further = ''): string =>
  `{"jsonrpc":"2.0","id":${id},"result":${result}${further}}`;

export const errorMessage = (id: string, code: number, message: string, data?: unknown): string =>
  `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code, message, data })}}`;

export type Message = Record<string, unknown>;

export const paramsOf = ({ params }: Message): Message => (isRecord(params) ? params : {});

export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** From revision 2026-07-28 there is no handshake, and each request says in `_meta` who is asking. */
export function envelopeOf(request: Message): Message | undefined {
  const { _meta } = paramsOf(request);
  if (!isRecord(_meta) || !_meta[VERSION_KEY]) return undefined;
  return Object.fromEntries(Object.entries(_meta).filter(([key]) => key.startsWith('io.modelcontextprotocol/')));
}

export const CLIENT_KEY = 'io.modelcontextprotocol/clientInfo';

export const nameIn = (info: unknown): string | undefined =>
  isRecord(info) && typeof info.name === 'string' ? info.name : undefined;

/** The name that a client gives itself in this request, if it does. */
export const clientNameIn = (request: Message): string | undefined =>
  nameIn(request.method === 'initialize' ? paramsOf(request).clientInfo : envelopeOf(request)?.[CLIENT_KEY]);

const SERVER_KEY = 'io.modelcontextprotocol/serverInfo';

/** The name that a server gives itself in this response, if it does. */
export const serverNameIn = ({ result }: Message): string | undefined =>
  isRecord(result)
    ? (nameIn(isRecord(result._meta) && result._meta[SERVER_KEY]) ?? nameIn(result.serverInfo))
    : undefined;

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

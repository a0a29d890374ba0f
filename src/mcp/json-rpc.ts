// Plain JSON-RPC 2.0, with a tool's name as the method: https://www.jsonrpc.org/specification

import { membersAt } from '../prune/members.ts';
import type { Answer } from '../tools/answer.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import {
  errorMessage,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  INVALID_REQUEST,
  isRecord,
  METHOD_NOT_FOUND,
  resultMessage,
  SERVER_ERROR,
} from './messages.ts';

export const MAX_BATCH = 100;

const CODES = { 'bad-arguments': INVALID_PARAMS, failed: SERVER_ERROR, threw: INTERNAL_ERROR };

const findIds = membersAt('id');

function responseOf(id: string, { text, json, aside, notes = [], fault, figures }: Answer): string {
  const remarks = [...notes, ...(aside ? [aside] : [])];
  if (fault) {
    const status = figures?.httpStatus;
    return errorMessage(id, CODES[fault], [text, ...remarks].join('\n'), status && { status });
  }
  const further = remarks.length > 0 ? `,"notes":${JSON.stringify(remarks)}` : '';
  return resultMessage(id, json ? text : JSON.stringify(text), further);
}

/** `writtenId` is the id as the caller wrote it. A notification gets no response, even if it fails. */
async function answerOne(
  toolbox: Toolbox,
  request: unknown,
  writtenId: string | undefined,
  context: ToolContext,
): Promise<string | undefined> {
  const { jsonrpc, method, params = {}, id } = isRecord(request) ? request : ({} as Record<string, unknown>);
  const identified = id === null || typeof id === 'string' || typeof id === 'number';
  const echoed = identified ? (writtenId ?? JSON.stringify(id)) : 'null';
  const structured = typeof params === 'object' && params !== null;
  if (jsonrpc !== '2.0' || typeof method !== 'string' || !structured || !(identified || id === undefined)) {
    const form = '{"jsonrpc":"2.0","method":"<tool>","params":{…},"id":1}';
    return errorMessage(echoed, INVALID_REQUEST, `This is not a JSON-RPC 2.0 request. Write ${form}.`);
  }

  const respond = async (): Promise<string> => {
    const tool = toolbox.find(method);
    if (!tool) return errorMessage(echoed, METHOD_NOT_FOUND, toolbox.explainUnknown(method));
    const names = toolbox.parametersOf(method);
    if (Array.isArray(params) && params.length > names.length) {
      return errorMessage(echoed, INVALID_PARAMS, `${method} takes ${names.length} arguments by position. Name them.`);
    }
    const args = Array.isArray(params) ? Object.fromEntries(params.map((value, at) => [names[at], value])) : params;
    return responseOf(echoed, await toolbox.call(tool, args, { ...context, markerAside: false, program: true }));
  };
  const response = await respond();
  return identified ? response : undefined;
}

/** The response to a request or a batch, which is `body` parsed; undefined if there were only notifications. */
export async function answerJsonRpc(
  toolbox: Toolbox,
  body: string,
  parsed: unknown,
  context: ToolContext,
): Promise<string | undefined> {
  const requests: unknown[] = Array.isArray(parsed) ? parsed : [parsed];
  if (requests.length === 0 || requests.length > MAX_BATCH) {
    return errorMessage('null', INVALID_REQUEST, `A batch holds from 1 to ${MAX_BATCH} requests.`);
  }
  const rounded = (request: unknown): boolean =>
    isRecord(request) && typeof request.id === 'number' && !Number.isSafeInteger(request.id);
  const root = requests.some(rounded) ? findIds(Buffer.from(body)) : undefined;
  const written = Array.isArray(parsed) ? root?.children : [root];
  const responses = await Promise.all(
    requests.map((request, at) => answerOne(toolbox, request, written?.[at]?.member('id')?.text, context)),
  );
  if (!Array.isArray(parsed)) return responses[0];
  return responses.some(Boolean) ? `[${responses.filter(Boolean).join(',')}]` : undefined;
}

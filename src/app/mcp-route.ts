import type { IncomingMessage, ServerResponse } from 'node:http';
import { Problem } from '../http/errors.ts';
import { queryOf } from '../http/target.ts';
import { HttpEndpoint } from '../mcp/http.ts';
import type { Entry } from '../report/entry.ts';
import { LEVELS, type Level } from '../rules/packs.ts';
import type { Answer } from '../tools/answer.ts';
import { defineBuiltInTools } from '../tools/built-in.ts';
import { RateLimit } from '../tools/fetch/rate-limit.ts';
import { findMcpClient } from '../tools/mcp-client.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { messageLimit, openToolServices, type ToolOptions } from './tools.ts';
import { VERSION } from './version.ts';

export interface McpRoute {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

/** A failure's text is left out, since it may quote an argument. */
function entryOf(tool: string, { fault, figures = {} }: Answer, ms: number): Entry {
  const { status = 'answered', reason, rule, from, to } = figures;
  const result = fault
    ? ({ outcome: 'failed', reason: fault } as const)
    : ({ outcome: status, reason, rule, from, to } as const);
  return { way: 'tools', method: 'POST', host: '', path: '/mcp', tool, status: 200, ...result, ms };
}

/** The pruner lists each document that reaches it, under the URL that it came from. A `small` one does not reach it. */
const wasListed = ({ figures }: Answer): boolean => figures?.status !== undefined && figures.reason !== 'small';

/** The tools' default level, if the URL or a header asks for one. */
function levelOf({ url = '', headers }: IncomingMessage): Level | undefined {
  const typed = queryOf(url).get('level') ?? headers['prunewire-level'];
  if (typed === undefined) return undefined;
  const level = LEVELS.find((each) => each === String(typed).trim().toLowerCase());
  if (!level) throw new Problem('bad-request', `The level must be one of: ${LEVELS.join(', ')}.`);
  return level;
}

/** Serves `/mcp` and `/mcp/introspect`, for a caller that has checked the token, Host and Origin. */
export function openMcpRoute(options: ToolOptions, record: (entry: Entry, listed: boolean) => void): McpRoute {
  const { services, close } = openToolServices(options);
  const rate = new RateLimit(services.fetch.perMinute);
  const knowsClient = async (name: string): Promise<boolean> => Boolean(findMcpClient(services.pruner.rules, name));
  // The tools' descriptions name their default level, so each level has tools of its own.
  const endpoints = new Map<Level | undefined, HttpEndpoint>();
  const endpointAt = (level: Level | undefined): HttpEndpoint => {
    const tools = defineBuiltInTools(level ? { ...services, level, levelIsDefault: false } : services, rate);
    const toolbox = new Toolbox('prunewire', VERSION, tools, (tool, answer, ms) =>
      record(entryOf(tool, answer, ms), wasListed(answer)),
    );
    const endpoint = new HttpEndpoint(toolbox, messageLimit(options.settings, 2), { knowsClient });
    endpoints.set(level, endpoint);
    return endpoint;
  };
  return {
    async handle(request, response): Promise<void> {
      const level = levelOf(request);
      await (endpoints.get(level) ?? endpointAt(level)).handle(request, response);
    },
    async close(): Promise<void> {
      await Promise.all([...endpoints.values()].map((endpoint) => endpoint.close()));
      await close();
    },
  };
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ExchangeServices } from '../exchange/exchange.ts';
import { ORIGINALS_PATH, originalAt } from '../exchange/originals.ts';
import { Problem } from '../http/errors.ts';
import { send, sendJson, sendProblem } from '../http/reply.ts';
import { pathnameOf } from '../http/target.ts';
import type { Access } from './access.ts';
import { isSiteFile } from './base-url.ts';
import { HeldReply } from './held-replies.ts';
import type { OwnRequest } from './router.ts';

export interface OwnRouteOptions {
  services: ExchangeServices;
  access: Access;
  version: string;
  isDraining(): boolean;
  /** Serves `/mcp` and what is below it. */
  mcp(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Serves the page and the data that it reads. */
  dashboard(path: string, response: ServerResponse): Promise<void>;
}

async function serveOriginal(
  services: ExchangeServices,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const started = performance.now();
  const left = new AbortController();
  response.once('close', () => left.abort());
  const reply = new HeldReply(services, response);
  const { body, type, handle, whole } = await originalAt(services.pruner, path, left.signal, (length) =>
    reply.hold(length),
  );
  reply.expectReader();
  send(response, 200, type, body);
  if (request.method === 'HEAD') return;
  services.pruner.countFetch(handle, body);
  const ms = Math.round(performance.now() - started);
  const reason = whole ? 'whole' : 'jq';
  services.reporter.record(
    {
      way: 'own',
      method: 'GET',
      ...services.reporter.sourceOf(handle),
      path: ORIGINALS_PATH,
      status: 200,
      outcome: 'original',
      reason,
      to: body.length,
      ms,
    },
    { userAgent: request.headers['user-agent'] },
  );
}

async function serveMetrics({ reporter, pruner, buffers }: ExchangeServices, response: ServerResponse): Promise<void> {
  const { type, text } = await reporter.metrics.render({
    store_ready: { help: 'Whether originals can be stored.', value: Number(pruner.store?.ready) },
    buffered_bytes: { help: 'Bytes held for requests under way.', value: buffers.used },
    resident_bytes: { help: 'Resident memory of the process.', value: process.memoryUsage.rss() },
    packs: { help: 'Rule packs in force.', value: pruner.rules.packs.length },
  });
  send(response, 200, type, text);
}

/** Health is open to all, and a handle is its own key. */
export async function serveOwn(
  options: OwnRouteOptions,
  { path, authority }: OwnRequest,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { services, access, version } = options;
  const pathname = pathnameOf(path);
  access.refuseBrowsers(request, authority, true);
  // Not thrown, and so not logged: asking for one is no fault.
  if (isSiteFile(path)) return sendProblem(response, new Problem('not-found', 'This server has no such file.'));
  if (pathname.startsWith('/mcp')) {
    access.requireOwner(request);
    request.url = path;
    new HeldReply(services, response).holdWrites();
    return options.mcp(request, response);
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('Allow', 'GET, HEAD');
    throw new Problem('method-not-allowed', 'This route takes only GET.');
  }
  if (pathname.startsWith(ORIGINALS_PATH)) return serveOriginal(services, path, request, response);
  if (pathname === '/_prunewire/health' || pathname === '/_prunewire/health/ready') {
    const ready = services.pruner.store?.ready === true && !options.isDraining();
    const status = ready || !pathname.endsWith('ready') ? 200 : 503;
    return sendJson(response, status, { name: 'prunewire', version, alive: true, ready });
  }
  if (pathname === '/' || pathname === '/_prunewire')
    return send(response, 302, 'text/plain', '', { Location: '_prunewire/' });
  access.admitToRoute(request, response, pathname);
  if (pathname === '/_prunewire/metrics') return serveMetrics(services, response);
  new HeldReply(services, response).holdWrites();
  return options.dashboard(path, response);
}

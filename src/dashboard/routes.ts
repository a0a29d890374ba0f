import type { ServerResponse } from 'node:http';
import { Problem } from '../http/errors.ts';
import { send, sendJson } from '../http/reply.ts';
import { pathnameOf, queryOf } from '../http/target.ts';
import type { Dashboard } from './dashboard.ts';
import { sendFile } from './files.ts';
import { Inspection } from './inspect.ts';
import { isRange, overviewOf } from './overview.ts';
import { detailOf, findRequest, trafficOf } from './traffic.ts';

const NOTHING_HERE = 'There is nothing here. The dashboard is at /_prunewire/.';

/** Bytes from an upstream are never given a type that a browser would show. */
const sendBytes = (response: ServerResponse, bytes: Buffer): void =>
  send(response, 200, 'application/octet-stream', bytes, { 'Content-Disposition': 'attachment' });

async function serveRequest(
  dashboard: Dashboard,
  [id = '', part]: string[],
  query: URLSearchParams,
  response: ServerResponse,
): Promise<void> {
  const found = findRequest(dashboard, id);
  if (part === undefined) return sendJson(response, 200, detailOf(dashboard, found));
  const left = new AbortController();
  response.once('close', () => left.abort());
  const inspection = new Inspection(dashboard, found, left.signal);
  if (part === 'original') return sendBytes(response, (await inspection.original()).body);
  if (part === 'received') return sendBytes(response, await inspection.received());
  if (part === 'lines') return sendJson(response, 200, await inspection.page(Math.abs(Number(query.get('page')) | 0)));
  if (part === 'find') return sendJson(response, 200, await inspection.find(query.get('text') ?? ''));
  throw new Problem('not-found', NOTHING_HERE);
}

/** Serves the page and the data that it reads. The caller has checked the token, the host and the origin. */
export async function serveDashboard(dashboard: Dashboard, path: string, response: ServerResponse): Promise<void> {
  const route = /^\/_prunewire\/(.*)$/.exec(pathnameOf(path))?.[1];
  const [folder, name = '', ...rest] = route?.split('/') ?? [];
  if (route === '') return sendFile(response, 'index.html');
  if (route === `page/${name}` && /^[a-z-]+\.(js|css|svg)$/.test(name)) return sendFile(response, name);
  if (route === 'api/welcome') return sendJson(response, 200, dashboard.welcome);
  const query = queryOf(path);
  if (route === 'api/requests')
    return sendJson(response, 200, trafficOf(dashboard, Number(query.get('count')), query.get('filter') ?? ''));
  if (folder === 'api' && name === 'requests') return serveRequest(dashboard, rest, query, response);
  const range = rest.join('/');
  if (folder === 'api' && name === 'savings' && isRange(range))
    return sendJson(response, 200, overviewOf(dashboard, range));
  throw new Problem('not-found', NOTHING_HERE);
}

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { buffer } from 'node:stream/consumers';
import tls from 'node:tls';
import { ownSecret } from '../../dist/app/secret.js';

export const WAYS = ['HTTP_PROXY', 'HTTPS_PROXY', 'base URL'];

/** Asks the proxy for a tunnel. Gives its answer, and the socket. */
export async function connect(proxy, authority, headers = {}) {
  const asking = http.request({
    host: '127.0.0.1',
    port: proxy.port,
    method: 'CONNECT',
    path: authority,
    headers,
    agent: false,
  });
  const [response, socket, head] = await once(asking.end(), 'connect');
  if (head.length > 0) socket.unshift(head);
  return { status: response.statusCode, headers: response.headers, socket: socket.on('error', () => {}) };
}

/** TLS to a host through the proxy, trusting the proxy's CA unless `ca` says otherwise. */
export async function connectTls(proxy, host, { ca = proxy.ca ?? readFileSync(proxy.caFile), headers } = {}) {
  const { status, socket } = await connect(proxy, `${host}:443`, headers);
  if (status !== 200) throw new Error(`CONNECT got ${status}`);
  const secure = tls.connect({ socket, servername: host, ca });
  await once(secure, 'secureConnect');
  return secure.on('error', () => {});
}

/** Starts a request for `host/path` by one of the ways in. Headers may be an object or a flat list. The caller ends it. */
export async function begin(proxy, url, { way = 'HTTP_PROXY', method = 'GET', headers = {}, ca } = {}) {
  const [, host, path] = /^([^/]*)(.*)$/.exec(url);
  const listed = Array.isArray(headers) ? headers : Object.entries(headers).flat();
  const named = (authority) => (listed.includes('Host') ? listed : ['Host', authority, ...listed]);
  const common = { host: '127.0.0.1', port: proxy.port, method, maxHeaderSize: 1 << 20 };
  if (way === 'HTTP_PROXY')
    return http.request({ ...common, agent: false, path: `http://${url}`, headers: named(host) });
  if (way === 'base URL')
    return http.request({ ...common, agent: false, path: `/${url}`, headers: named(`127.0.0.1:${proxy.port}`) });
  const socket = await connectTls(proxy, host, { ca });
  return http.request({ ...common, path, headers: named(host), createConnection: () => socket });
}

/** Sends a request, and gives the response as soon as its headers are in. */
export async function open(proxy, url, options = {}) {
  const outgoing = await begin(proxy, url, options);
  const [response] = await once(outgoing.on('error', () => {}).end(options.body), 'response');
  return response;
}

export async function request(proxy, url, options) {
  const response = await open(proxy, url, options);
  const body = await buffer(response);
  const { statusCode: status, headers, rawHeaders, trailers } = response;
  return {
    status,
    headers,
    rawHeaders,
    trailers,
    body,
    text: body.toString(),
    json: () => JSON.parse(body),
    outcome: headers['prunewire-status'],
  };
}

/** What `prunewire token` prints for the user of a server. */
export const secretOf = ({ home }) => ownSecret({ state: home });

export const asOwner = (server) => ({ Authorization: `Bearer ${secretOf(server)}` });

/** A request for one of the proxy's own routes, given as a path or a URL. The owner makes those that need a secret. */
export function own(proxy, url, options) {
  const path = url.replace(/^(http:\/\/[^/]*)?\//, '');
  const headers = /^(mcp|_prunewire\/api)/.test(path) ? { ...asOwner(proxy), ...options?.headers } : options?.headers;
  return request(proxy, path, { ...options, headers, way: 'base URL' });
}

export async function plainSocket({ port }) {
  const socket = net.connect(port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  return socket;
}

/** Writes bytes, and gives all that comes back before the connection closes. */
export function talk(socket, bytes) {
  return new Promise((resolve) => {
    let text = '';
    socket.on('data', (chunk) => {
      text += chunk.toString('latin1');
    });
    socket.on('close', () => resolve(text)).resume();
    socket.write(bytes, 'latin1');
  });
}

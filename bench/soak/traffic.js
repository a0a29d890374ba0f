// Ordinary traffic. A scenario plays both ends of one exchange, and throws if what arrives is wrong.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { brotliCompressSync, constants } from 'node:zlib';
import { WebSocket } from 'ws';
import { bodyOf } from '../support/client.js';
import { issuesOf } from '../support/issues-api.js';
import { insist, LARGE, MEDIUM, SMALL } from './scene.js';
import { RULED_WAYS, WAYS } from './stage.js';

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };
const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

export function jsonHeaders(wire, { coding = 'identity', framing = 'length' } = {}) {
  return {
    'Content-Type': 'application/json',
    ...(framing === 'length' && { 'Content-Length': wire.length }),
    ...(coding !== 'identity' && { 'Content-Encoding': coding }),
  };
}

/** Asks for a list, and checks that it comes pruned if it should and untouched if not. */
async function askForList(scene, wish) {
  const { way, level, bytes } = wish;
  const { path, original } = scene.list(bytes);
  const coding = scene.choose('coding', ['identity', 'identity', 'gzip', 'gzip', 'br']);
  const framing = scene.choose('framing', ['length', 'chunks']);
  const wire = coding === 'br' ? brotliCompressSync(original, FASTEST) : issuesOf(bytes).body(scene.serial, coding);
  const script = scene.script((_request, response) =>
    response.writeHead(200, jsonHeaders(wire, { coding, framing })).end(wire),
  );
  const headers = { ...script, 'accept-encoding': 'gzip, br', 'prunewire-level': level };
  const answer = await scene.stage.clients[way].fetch(path, { headers });
  const { status, outcome, body } = answer;
  insist(status === 200, `the status is ${status}: ${outcome}`);
  // On a busy machine, a body may truly be too slow for the short limits.
  const whole = way === 'blind' || level === 'off' || outcome === 'skipped; reason=too-slow';
  const sentCoding = answer.headers['content-encoding'] ?? 'identity';
  if (whole) insist(body.equals(wire) && sentCoding === coding, `it is not what the upstream sent: ${outcome}`);
  else insist(scene.isPruned(body, wish) && sentCoding === 'identity', `it is wrongly pruned: ${outcome}`);
  return { original, url: whole ? undefined : answer.headers['prunewire-original'] };
}

async function list(scene) {
  await askForList(scene, {
    way: scene.choose('way', WAYS),
    level: scene.choose('level', ['safe', 'safe', 'lean', 'off']),
    bytes: scene.choose('bytes', scene.random.chance(0.002) ? [LARGE] : [...Array(9).fill(SMALL), MEDIUM]),
  });
}

async function originalFetchedBack(scene) {
  const wish = { way: scene.choose('way', RULED_WAYS), level: 'safe', bytes: scene.choose('bytes', [SMALL, MEDIUM]) };
  const { original, url } = await askForList(scene, wish);
  if (!url) return;
  const { status, body } = await scene.stage.clients.direct.fetch(new URL(url).pathname);
  insist(body.equals(original), `the original came back wrong, with status ${status}`);
}

async function upload(scene) {
  const { path, original: body } = scene.list(scene.choose('bytes', [SMALL, SMALL, MEDIUM]));
  const script = scene.script(async (request, response) => {
    response.writeHead(201).end(await bodyOf(request).then(digestOf, String));
  });
  const headers = {
    ...script,
    'content-type': scene.choose('type', ['application/json', 'application/octet-stream']),
    ...(scene.choose('framing', ['length', 'chunks']) === 'chunks' && { 'transfer-encoding': 'chunked' }),
  };
  const answer = await scene.stage.clients[scene.choose('way', WAYS)].fetch(path, { method: 'POST', headers, body });
  insist(String(answer.body) === digestOf(body), `the upstream got another body: ${answer.status} ${answer.outcome}`);
}

/** Each event is sent only when the one before has arrived, so a proxy that buffers them hangs. */
async function eventStream(scene) {
  const events = scene.random.several(2, 6, (_, at) => `id: ${at}\ndata: {"serial":${scene.serial}}\n\n`);
  const unsent = [...events];
  let sendNext;
  const headers = scene.script((_request, response) => {
    sendNext = () => (unsent.length > 0 ? response.write(unsent.shift()) : response.end());
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    sendNext();
  });
  const response = await scene.stage.clients[scene.choose('way', WAYS)].send('/events', { headers });
  let received = '';
  for await (const chunk of response) {
    received += chunk;
    if (received.endsWith('\n\n')) sendNext();
  }
  insist(received === events.join(''), `other events arrived: ${received}`);
}

async function webSocket(scene) {
  const client = scene.stage.clients[scene.choose('way', ['tunnel', 'plain-tunnel', 'base-url', 'blind'])];
  const { path, headers } = client.address('/socket');
  const socket = await client.dial();
  const peer = new WebSocket(`ws://${headers.host}${path}`, { createConnection: () => socket });
  await once(peer, 'open');
  for (const message of [Buffer.from(String(scene.serial)), scene.list(SMALL).original]) {
    peer.send(message);
    const [echo] = await once(peer, 'message');
    insist(echo.equals(message), 'the echo differs');
  }
  peer.close(1000);
  const [code] = await once(peer, 'close');
  insist(code === 1000, `it closed with ${code}`);
}

/** Each scenario with its share. */
export const TRAFFIC = [
  [list, 80],
  [originalFetchedBack, 6],
  [upload, 8],
  [eventStream, 4],
  [webSocket, 2],
];

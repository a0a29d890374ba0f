// Injected faults. A scenario that waits for something which a faulty proxy would never do is reported as a hang.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { bodyOf } from '../support/client.js';
import { issuesOf } from '../support/issues-api.js';
import { insist, LARGE, MEDIUM, SMALL } from './scene.js';
import { RULED_WAYS, WAYS } from './stage.js';
import { jsonHeaders } from './traffic.js';

const partOf = ({ random }, bytes) => bytes.subarray(0, random.between(1, bytes.length - 1));

/** A failure may show as a broken connection or as a gateway's error, but never as an answer. */
async function insistOnFailure(answering) {
  const answer = await answering.catch((error) => {
    if (error.code !== 'ECONNRESET') throw error;
  });
  insist(!answer || answer.status === 502, `a broken response came as ${answer?.status}: ${answer?.outcome}`);
}

function chooseDeath(scene) {
  return scene.choose('death', ['reset', 'close']) === 'reset' ? scene.stage.reset : (socket) => socket.destroy();
}

async function deathBeforeHeaders(scene) {
  const die = chooseDeath(scene);
  const headers = scene.script((request) => die(request.socket));
  await insistOnFailure(scene.stage.clients[scene.choose('way', WAYS)].fetch(scene.list(SMALL).path, { headers }));
}

function askForDoomedBody(scene, bytes) {
  const { path, original } = scene.list(bytes);
  const die = chooseDeath(scene);
  const part = partOf(scene, original);
  const head = {
    ...jsonHeaders(original, { framing: scene.choose('framing', ['length', 'chunks']) }),
    Connection: scene.choose('connection', ['close', 'keep-alive']),
  };
  const script = scene.script(({ socket }, response) => response.writeHead(200, head).write(part, () => die(socket)));
  const headers = { ...script, 'prunewire-level': scene.choose('level', ['safe', 'off']) };
  return scene.stage.clients[scene.choose('way', WAYS)].send(path, { headers });
}

async function read(response, pauseMs = 0) {
  const chunks = [];
  for await (const chunk of response) {
    if (chunks.push(chunk) % 8 === 1 && pauseMs > 0) await sleep(pauseMs);
  }
  return { status: response.statusCode, outcome: response.headers['prunewire-status'], body: Buffer.concat(chunks) };
}

async function deathMidBody(scene) {
  await insistOnFailure(askForDoomedBody(scene, scene.choose('bytes', [SMALL, MEDIUM])).then(read));
}

async function deathWhileClientReadsSlowly(scene) {
  await insistOnFailure(askForDoomedBody(scene, LARGE).then((response) => read(response, 30)));
}

/** The connection's end reaches the proxy while the client is still holding the body back. */
async function closeWhileClientReadsSlowly(scene) {
  const { path, original } = scene.list(LARGE);
  const head = { 'Content-Type': 'application/octet-stream', Connection: 'close' };
  const framing = scene.choose('framing', ['length', 'chunks', 'until-close']);
  const headers = scene.script((_request, response) => {
    if (framing === 'until-close') response.removeHeader('Transfer-Encoding');
    response.writeHead(200, framing === 'length' ? { ...head, 'Content-Length': original.length } : head).end(original);
  });
  const response = await scene.stage.clients[scene.choose('way', WAYS)].send(path, { headers });
  const { body, outcome } = await read(response, 30);
  insist(body.equals(original), `${body.length} of ${original.length} bytes arrived: ${outcome}`);
}

async function insistOnPassing(scene, wire, coding, reason) {
  const headers = scene.script((_request, response) =>
    response.writeHead(200, jsonHeaders(wire, { coding })).end(wire),
  );
  const client = scene.stage.clients[scene.choose('way', RULED_WAYS)];
  const { body, outcome } = await client.fetch(scene.list(SMALL).path, { headers });
  insist(body.equals(wire), `it is not what the upstream sent: ${outcome}`);
  insist(new RegExp(`^skipped; reason=(${reason}|too-slow)$`).test(outcome), `the reason is wrong: ${outcome}`);
}

function truncatedGzip(scene) {
  const whole = issuesOf(scene.choose('bytes', [SMALL, MEDIUM])).body(scene.serial, 'gzip');
  return insistOnPassing(scene, partOf(scene, whole), 'gzip', 'invalid-coding');
}

function invalidJson(scene) {
  const { original } = scene.list(scene.choose('bytes', [SMALL, MEDIUM]));
  // No place in JSON takes either of these bytes.
  const damage = scene.choose('damage', ['truncation', 0x01, 0xff]);
  if (damage !== 'truncation') original[scene.random.between(0, original.length - 1)] = damage;
  const wire = damage === 'truncation' ? partOf(scene, original) : original;
  return insistOnPassing(scene, wire, 'identity', 'invalid-json|invalid-utf8');
}

/** The upstream goes on only when the client has the headers, so the proxy must give up buffering by itself. */
async function stallMidBody(scene) {
  const { path, original } = scene.list(scene.choose('bytes', [SMALL, MEDIUM]));
  const part = partOf(scene, original);
  const head = jsonHeaders(original, { framing: scene.choose('framing', ['length', 'chunks', 'chunks']) });
  let goOn;
  const headers = scene.script((_request, response) => {
    goOn = () => response.end(original.subarray(part.length));
    response.writeHead(200, head).write(part);
  });
  const response = await scene.stage.clients[scene.choose('way', RULED_WAYS)].send(path, { headers });
  goOn();
  insist((await bodyOf(response)).equals(original), 'it is not what the upstream sent');
}

async function stallBeforeHeaders(scene) {
  const headers = scene.script(() => {});
  const client = scene.stage.clients[scene.choose('way', RULED_WAYS)];
  const { status } = await client.fetch(scene.list(SMALL).path, { headers });
  insist(status === 504, `the status is ${status}`);
}

/** The upstream never finishes, so its response closes only if the proxy cancels it. */
async function clientLeaves(scene) {
  const { path, original } = scene.list(MEDIUM);
  const begun = scene.choose('when', ['before-headers', 'mid-body']) === 'mid-body';
  const client = scene.stage.clients[scene.choose('way', WAYS)];
  const level = scene.choose('level', ['safe', 'off']);
  const leaving = new AbortController();
  let cancelled;
  const script = scene.script((_request, response) => {
    cancelled = once(response, 'close');
    if (begun) response.writeHead(200, jsonHeaders(original)).write(partOf(scene, original));
    setTimeout(() => leaving.abort(), 10);
  });
  const headers = { ...script, 'prunewire-level': level };
  const answer = await client.fetch(path, { headers, signal: leaving.signal }).catch((error) => {
    if (!leaving.signal.aborted) throw error;
  });
  insist(!answer, `an unfinished response came as ${answer?.status}`);
  await cancelled;
}

const MALFORMED = {
  'not-http': () => '\x00\x01\x02 hello\r\n\r\n',
  'bad-version': ({ path }) => `GET ${path} HTTP/9.9.9\r\n\r\n`,
  'bad-header': ({ start }) => `${start}No colon here\r\n\r\n`,
  'two-lengths': ({ start }) => `${start}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`,
  'length-and-chunks': ({ start }) => `${start}Content-Length: 4\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`,
  'bad-chunk': ({ start }) => `${start}Transfer-Encoding: chunked\r\n\r\nzz\r\n`,
};

/** Sends `compose`'s bytes on a new connection, which the proxy must then close with no sign of success. */
async function insistOnRefusal(scene, compose, ways) {
  const client = scene.stage.clients[scene.choose('way', ways)];
  const { path, headers } = client.address('/user');
  const socket = await client.dial();
  let received = '';
  socket.on('data', (chunk) => {
    received += chunk;
  });
  // A reset is as good a refusal as a close.
  const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  const { 'x-script': script } = scene.script(() => {});
  socket.write(compose({ path, start: `POST ${path} HTTP/1.1\r\nHost: ${headers.host}\r\nX-Script: ${script}\r\n` }));
  await closed;
  insist(/^(HTTP\/1\.1 [45]|$)/.test(received), `it was answered with ${received.slice(0, 40)}`);
}

function malformedRequest(scene) {
  return insistOnRefusal(scene, MALFORMED[scene.choose('form', Object.keys(MALFORMED))], RULED_WAYS);
}

function unfinishedRequest(scene) {
  return insistOnRefusal(scene, ({ start }) => start, RULED_WAYS);
}

/** Each scenario with its share. Those that wait out a time limit are rare. */
export const FAULTS = [
  [deathBeforeHeaders, 12],
  [deathMidBody, 20],
  [deathWhileClientReadsSlowly, 4],
  [closeWhileClientReadsSlowly, 3],
  [truncatedGzip, 12],
  [invalidJson, 12],
  [stallMidBody, 5],
  [stallBeforeHeaders, 1],
  [clientLeaves, 15],
  [malformedRequest, 15],
  [unfinishedRequest, 1],
];

import { WebSocketServer } from 'ws';
import { startUpstream } from '../../test/support/upstream.js';
import { Client } from '../support/client.js';
import { startPrunewire } from '../support/programs.js';

/** Small, so that it soon fills. */
export const STORE_BYTES = 32 << 20;

/** Short limits, so that a stall does not take the whole run. */
const SETTINGS = {
  'store-size': `${STORE_BYTES >> 20}MiB`,
  'buffer-idle': '500ms',
  'buffer-timeout': '2s',
  'response-timeout': '5s',
  'client-timeout': '5s',
};

export const RULED_WAYS = ['proxy', 'tunnel', 'plain-tunnel', 'base-url'];
export const WAYS = [...RULED_WAYS, 'blind'];

/** The proxy between its clients and an upstream that answers each request as its scenario has scripted. */
export async function openStage(nodeFlags, clone) {
  const scripts = new Map();
  const upstream = await startUpstream((request, response) => {
    upstream.seen.length = 0;
    const script = scripts.get(request.headers['x-script']);
    if (script) script(request, response);
    else response.writeHead(404).end();
  });
  const echoes = new WebSocketServer({ noServer: true });
  for (const server of upstream.servers) {
    // The upstream never closes an idle connection, so one that the proxy has lost track of stays to be counted.
    server.keepAliveTimeout = 0;
    server.on('upgrade', (request, socket, head) =>
      echoes.handleUpgrade(request, socket, head, (peer) => peer.on('message', (message) => peer.send(message))),
    );
  }

  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
  const proxy = await startPrunewire([...upstream.flags, ...settings], nodeFlags, clone);
  const { port, ca } = proxy;
  const clients = {
    ...Object.fromEntries([...RULED_WAYS, 'direct'].map((way) => [way, new Client({ port, way, ca })])),
    // It trusts only the upstream's CA, so it fails if its tunnel is opened.
    blind: new Client({ port, way: 'tunnel', host: 'models.example.test', ca: upstream.ca }),
  };

  /** A TCP reset, which for TLS has to come from the socket beneath. */
  function reset({ localPort, remotePort }) {
    const beneath = (socket) => socket.remotePort === remotePort && socket.localPort === localPort;
    [...upstream.sockets].find(beneath)?.resetAndDestroy();
  }

  return { proxy, upstream, clients, scripts, reset };
}

// Where the browser comes back to after a sign-in: https://www.rfc-editor.org/rfc/rfc8252#section-7.3
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { send } from '../../http/reply.ts';

export interface Callback {
  url: string;
  state: string;
  /** The query of the first visit that has our `state`. Its page waits for `close`. */
  visit: Promise<URLSearchParams>;
  /** Stops listening, and shows the visitor this. */
  close(text: string): void;
}

const HOST = '127.0.0.1';
const PATH = '/callback';
const STRAY = 'The browser came back from another sign-in, which was ignored: its state is not ours.';

/** Plain text, since it may quote the authorization server. */
const show = (response: ServerResponse, status: number, text: string): void =>
  send(response, status, 'text/plain; charset=utf-8', `${text}\n`, { Connection: 'close' });

/** Listens on `port` if that is free, and else on any. */
export async function openCallback(port: number, say: (message: string) => void): Promise<Callback> {
  const state = randomBytes(32).toString('base64url');
  const server = createServer();
  const visitors: ServerResponse[] = [];
  const visit = new Promise<URLSearchParams>((resolve) => {
    server.on('request', ({ url = '' }, response) => {
      if (url.split('?')[0] !== PATH) return show(response, 404, 'Not found.');
      const query = new URLSearchParams(url.slice(PATH.length));
      // Any web page can send the browser here, so a stray visit must not end the sign-in.
      if (query.get('state') !== state) {
        say(STRAY);
        return show(response, 400, STRAY);
      }
      visitors.push(response);
      resolve(query);
    });
  });
  await once(server.listen(port, HOST), 'listening').catch(() => once(server.listen(0, HOST), 'listening'));
  // A browser opens connections ahead of need, and they must not keep us running.
  server.on('connection', (socket) => socket.unref());
  return {
    url: `http://${HOST}:${(server.address() as { port: number }).port}${PATH}`,
    state,
    visit,
    close(text) {
      for (const response of visitors) show(response, 200, text);
      server.close();
    },
  };
}

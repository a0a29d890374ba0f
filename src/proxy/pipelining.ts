import type { IncomingMessage, ServerResponse } from 'node:http';

const MAX_WAITING = 1000;

const waiting = new WeakMap<object, number>();

/**
 * Holds a pipelined request until those before it have been answered; false if its connection closes first. Node would
 * start them all at once, out of order and without bound, and never tells a waiting response that its client has left.
 */
export function awaitTurn(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
  const { socket } = request;
  waiting.set(socket, (waiting.get(socket) ?? 0) + 1);
  if ((waiting.get(socket) ?? 0) > MAX_WAITING) socket.destroy();
  return new Promise((resolve) => {
    request.once('close', () => resolve(false));
    response.once('socket', () => {
      waiting.set(socket, (waiting.get(socket) ?? 1) - 1);
      resolve(!socket.destroyed);
    });
  });
}

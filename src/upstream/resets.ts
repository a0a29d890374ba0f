import type { Socket } from 'node:net';

/** undici takes an ECONNRESET for the end of a body that has no length, so a reset reaches it under this code. */
export const RESET = 'UPSTREAM_RESET';

/**
 * Older versions of libuv report a reset that arrives with the last bytes as an orderly end. The kernel still has the
 * error, and gives it to the next write, even an empty one.
 */
function hiddenReset(tcp: Socket): Error | undefined {
  if (tcp.writable) tcp.write('');
  const error: NodeJS.ErrnoException | null = tcp.errored;
  return error?.code === 'ECONNRESET' ? error : undefined;
}

/** Makes a reset of `tcp` fail `socket`, which is that connection or the TLS over it, and never look like its end. */
export function failOnReset(socket: Socket, tcp: Socket = socket): Socket {
  const emit = socket.emit.bind(socket) as (event: string, ...args: unknown[]) => boolean;
  // A listener would not do: it cannot keep the event from the others.
  socket.emit = ((event: string, ...args: unknown[]): boolean => {
    const reset = event === 'end' && hiddenReset(tcp);
    if (reset) {
      socket.destroy(reset);
      return false;
    }
    const error = args[0] as NodeJS.ErrnoException;
    if (event === 'error' && error.code === 'ECONNRESET') error.code = RESET;
    return emit(event, ...args);
  }) as Socket['emit'];
  return socket;
}

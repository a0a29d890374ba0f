// The servers in one file of a client's, and what `setup --wrap` and `--remove` do with each.
import type { Entry, Launch } from '../agent.ts';
import { rewritten, valueAt } from '../settings-files/rewrite.ts';
import { recordOf } from '../user-files.ts';
import type { Client, Server } from './clients.ts';
import { obstacleTo } from './obstacles.ts';
import { moved, type Rewritten, unwrapped, wrapped, wrappingOf } from './server.ts';

/** `bare` can be wrapped, and `stale` was wrapped by another installation. */
export type Standing = { name: string; server: Server } & (
  | { kind: 'bare' | 'stale'; next: Rewritten }
  | { kind: 'wrapped' }
  | { kind: 'skipped'; why: string }
);

export interface Wrapping extends Entry {
  serversIn(text: string): Standing[];
}

export const isOurs = ({ kind }: Standing): boolean => kind === 'wrapped' || kind === 'stale';

/** `launch` starts `prunewire mcp wrap`, and `ownSignIn` knows the URLs that only the client can sign in to. */
export function wrappingIn(
  file: string,
  client: Client,
  launch: Launch,
  ownSignIn: (url: string) => boolean,
): Wrapping {
  const { format, keys, finish = (text) => text } = client;

  function standingOf([name, value]: [string, unknown]): Standing {
    const server = recordOf(value);
    if (wrappingOf(server)) {
      const next = moved(server, launch);
      return next ? { name, server, kind: 'stale', next } : { name, server, kind: 'wrapped' };
    }
    const why = obstacleTo(client, name, value, ownSignIn);
    if (why) return { name, server, kind: 'skipped', why };
    return { name, server, kind: 'bare', next: wrapped(client, server, launch) };
  }

  function undone({ name, server }: Standing): Rewritten {
    try {
      return unwrapped(client, server);
    } catch (error) {
      throw new Error(`its server ${name} ${(error as Error).message}. Unwrap that one by hand`);
    }
  }

  const serversIn = (text: string): Standing[] =>
    Object.entries(recordOf(valueAt(format(text).value, [keys.servers]))).map(standingOf);

  function changed(text: string, change: (standing: Standing) => Rewritten | undefined): string {
    const rewrites = serversIn(text).flatMap((standing) => {
      const next = change(standing);
      return next ? [{ path: [keys.servers, standing.name], ...next }] : [];
    });
    return finish(rewritten(text, format, rewrites));
  }

  return {
    file,
    name: 'wrapping',
    serversIn,
    stateIn(text) {
      const servers = serversIn(text);
      if (!servers.some(isOurs)) return 'absent';
      return servers.some((each) => 'next' in each) ? 'stale' : 'current';
    },
    add: (text) => changed(text, (standing) => ('next' in standing ? standing.next : undefined)),
    remove: (text) => changed(text, (standing) => (isOurs(standing) ? undone(standing) : undefined)),
  };
}

// The secret that opens the dashboard's data and /mcp to their owner, and to no other account on the machine.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { textsAt, writeOnce } from '../client-setup/files.ts';
import { UsageError } from '../http/errors.ts';
import type { Home } from './home.ts';

const fileIn = (home: Home): string => join(home.state, 'token');

/** In hex, so that it needs no quoting and cannot be taken for a flag. */
export const newSecret = (): string => randomBytes(24).toString('hex');

/** Servers ask at each request, so that deleting the file shuts out whoever knew the secret. */
export const storedSecret = (home: Home): string | undefined => textsAt(fileIn(home))[0]?.trim() || undefined;

/** The secret, made if there is none. */
export function ownSecret(home: Home): string {
  const file = fileIn(home);
  const fault = !existsSync(file) && writeOnce(file, `${newSecret()}\n`);
  if (fault) {
    throw new UsageError(
      `Cannot keep a secret in ${home.state} (${fault}). Set PRUNEWIRE_HOME to a folder that you can write to, or set PRUNEWIRE_TOKEN.`,
    );
  }
  const secret = storedSecret(home);
  if (!secret) throw new UsageError(`${file} is empty or cannot be read. Delete it, and a new secret will be made.`);
  return secret;
}

/** Ends a link that signs a browser in. A fragment is never sent, so no server or log on the way sees the secret. */
export const signInFragment = (home: Home): string => `#token=${ownSecret(home)}`;

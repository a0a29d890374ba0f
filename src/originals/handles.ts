import { createHash, hash, randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

export const HANDLE = /^[\w-]{16}$/;

/** Hashing this much takes a millisecond or two, after which other requests get a turn. */
const SLICE = 2 << 20;

/** Names a body by a keyed hash of 96 bits: equal for equal bodies, and unguessable without the key. */
export type HandleMaker = (body: Buffer) => Promise<string>;

async function digestInSlices(body: Buffer): Promise<string> {
  const digest = createHash('sha256');
  for (let at = 0; at < body.length; at += SLICE) {
    digest.update(body.subarray(at, at + SLICE));
    await setImmediate();
  }
  return digest.digest('base64url');
}

/**
 * The handle is SHA-256 of the key and the body's SHA-256, cut short. Both parts are of one length, so nothing can be
 * appended, and it is as strong as an HMAC, whose object alone costs more than hashing a small body.
 */
export function handleMaker(secret: string | Buffer = randomBytes(32)): HandleMaker {
  const key = createHash('sha256').update('prunewire handles').update(secret).digest('base64url');
  return async (body) => {
    const digest = body.length > SLICE ? await digestInSlices(body) : hash('sha256', body, 'base64url');
    return hash('sha256', key + digest, 'base64url').slice(0, 16);
  };
}

import { createHmac, createSecretKey, randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

export const HANDLE = /^[\w-]{16}$/;

/** Hashing this much takes a millisecond or two, after which other requests get a turn. */
const SLICE = 2 << 20;

/** Names a body by a keyed hash of 96 bits: equal for equal bodies, and unguessable without the key. */
export type HandleMaker = (body: Buffer) => Promise<string>;

export function handleMaker(secret: string | Buffer = randomBytes(32)): HandleMaker {
  const key = createSecretKey(createHmac('sha256', secret).update('prunewire handles').digest());
  return async (body) => {
    const hash = createHmac('sha256', key);
    for (let at = 0; at < body.length; at += SLICE) {
      if (at > 0) await setImmediate();
      hash.update(body.subarray(at, at + SLICE));
    }
    return hash.digest('base64url').slice(0, 16);
  };
}

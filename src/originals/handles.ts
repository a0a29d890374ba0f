import { createCipheriv, createHash, hash, randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

export const HANDLE_LENGTH = 16;
export const HANDLE = /^[\w-]{16}$/;

const ORIGINAL_URL = /^https?:\/\/[^?#]*\/_prunewire\/o\/([\w-]{16})(?:[?#]|$)/i;

/** The handle in the URL of an original, if that is what this is. */
export const handleInUrl = (url: string): string | undefined =>
  URL.canParse(url) ? ORIGINAL_URL.exec(url)?.[1] : undefined;

/** Names a body by a keyed hash of 96 bits: equal for equal bodies in one scope, and unguessable without the key. */
export type HandleMaker = (body: Buffer, scope?: string) => Promise<string>;

/** Up to here one call of SHA-256 costs less than making a cipher. */
const SMALL = 16 << 10;
/** Hashing this much takes about a millisecond, after which other requests get a turn. */
const SLICE = 4 << 20;

/**
 * GMAC, which is four times as fast as SHA-256. With a fixed nonce it is a universal hash: no one can find two bodies
 * that collide, so long as no one sees a tag. None is shown, since each is hashed again with the other key.
 */
async function tagOf(body: Buffer, key: Buffer): Promise<string> {
  const gmac = createCipheriv('aes-256-gcm', key, Buffer.alloc(12));
  for (let at = 0; at < body.length; at += SLICE) {
    if (at > 0) await setImmediate();
    gmac.setAAD(body.subarray(at, at + SLICE));
  }
  gmac.final();
  return gmac.getAuthTag().toString('base64url');
}

/** The handle is SHA-256 of a key, a digest of the body and the scope, cut short. */
export function handleMaker(secret: string | Buffer = randomBytes(32)): HandleMaker {
  const keyFor = (use: string): Buffer => createHash('sha256').update(`prunewire ${use}`).update(secret).digest();
  const [outer, inner] = [keyFor('outer').toString('base64url'), keyFor('inner')];
  return async (body, scope = '') => {
    const digest = body.length <= SMALL ? hash('sha256', body, 'base64url') : await tagOf(body, inner);
    return hash('sha256', outer + digest + scope, 'base64url').slice(0, HANDLE_LENGTH);
  };
}

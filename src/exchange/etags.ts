import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Choice } from '../engine/policy/choose.ts';
import { editHeaders, type HeaderList, headerOf } from '../http/headers.ts';
import { memoised } from '../http/memo.ts';
import type { Target } from '../http/target.ts';
import type { OriginalStore } from '../originals/store.ts';

/**
 * A pruned response's ETag is `"pw1.<variant>.<the upstream's ETag in base64url>"`, as weak or strong as the upstream's.
 * It carries all that is needed to map it back, so any replica can, at any later time.
 */
const DERIVED = /(?:W\/)?"pw1\.([0-9a-z]+)\.([\w-]*)"/g;

const digestOf = memoised((text) => crc32(text).toString(36));

/** Stands for the rules, level and budget of a choice, and for the address in its marker. It need only change when they do. */
export function variantOf({ attempts, budgetAttempts, reader }: Choice): string {
  const address = reader.recovery && 'prefix' in reader.recovery ? reader.recovery.prefix : '';
  let text = `${reader.relink?.to ?? ''} ${address} ${reader.budget?.tokens}${reader.level === 'dense' ? ' dense' : ''}`;
  for (const { revision } of budgetAttempts ? [...attempts, ...budgetAttempts] : attempts) text += revision;
  return digestOf(text);
}

export function deriveEtag(etag: string, variant: string): string {
  return `${etag.startsWith('W/') ? 'W/' : ''}"pw1.${variant}.${Buffer.from(etag, 'latin1').toString('base64url')}"`;
}

function upstreamEtag(encoded: string): string {
  // The client wrote this, and it is going into a header.
  return Buffer.from(encoded, 'base64url')
    .toString('latin1')
    .replace(/[^\x20-\x7e\x80-\xff]/g, '');
}

/** Puts the upstream's own ETags in place of derived ones. */
export const restoreEtags = (value: string): string =>
  value.replace(DERIVED, (_, _variant, etag) => upstreamEtag(etag));

/** Names a resource's cached copies that have this derived ETag. Resources can share an ETag, so the URL counts too. */
const tagOf = ({ origin, path }: Target, derived: string): string =>
  hash('sha256', `${origin}${path} ${derived.replace(/^W\//, '')}`, 'base64url');

/** Notes which original the marker of a pruned response names, for when a cache revalidates it. */
export function noteCopy(store: OriginalStore, target: Target, prunedHeaders: HeaderList, handle: string): void {
  const etag = headerOf(prunedHeaders, 'etag');
  if (etag) void store.tag(tagOf(target, etag), handle);
}

/** Whether a request asks if a pruned copy is still good. */
export const revalidatesPruned = (headers: HeaderList): boolean =>
  headerOf(headers, 'if-none-match')?.includes('"pw1.') ?? false;

/**
 * A request's headers, without the validators of pruned copies that a 304 must not confirm: those that were pruned in
 * another way, and those whose marker has stopped working. The copy that stays has its original renewed, as by a 200.
 */
export async function withoutStaleCopies(
  store: OriginalStore,
  target: Target,
  headers: HeaderList,
  variant: string | undefined,
): Promise<string[]> {
  const etagsIn = (value = ''): string[] => value.match(/(?:W\/)?"[^"]*"|[^\s,]+/g) ?? [];
  const copy = variant && etagsIn(headerOf(headers, 'if-none-match')).find((etag) => etag.includes(`"pw1.${variant}.`));
  const live = copy && (await store.renew(tagOf(target, copy))) ? copy : undefined;
  const stays = (etag: string): boolean => etag === live || !etag.includes('"pw1.');
  return editHeaders(headers, (name, value) => {
    // With the ETag gone, the date alone would bring the 304.
    if (name === 'if-modified-since') return undefined;
    return name === 'if-none-match' ? etagsIn(value).filter(stays).join(', ') || undefined : value;
  });
}

/**
 * A request's headers, less an `If-Modified-Since` that has no ETag beside it. A date cannot say whether the client's
 * copy is a pruned one, let alone whether its marker still works.
 */
export function withoutLoneDate(headers: HeaderList): HeaderList {
  if (!headerOf(headers, 'if-modified-since') || headerOf(headers, 'if-none-match')) return headers;
  return editHeaders(headers, (name, value) => (name === 'if-modified-since' ? undefined : value));
}

/** Whether a 304 confirms the client's pruned copy, rather than a whole one that it has too. */
export function confirmsPruned(requestHeaders: HeaderList, responseHeaders: HeaderList): boolean {
  const etag = headerOf(responseHeaders, 'etag');
  return revalidatesPruned(requestHeaders) && !(etag && headerOf(requestHeaders, 'if-none-match')?.includes(etag));
}

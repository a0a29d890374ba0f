import { type HeaderList, hasToken, headerOf, isJsonType } from '../http/headers.ts';
import { memoised } from '../http/memo.ts';
import { RAW_TYPE } from './intent.ts';
import type { Reason } from './reasons.ts';

/** RFC 9421's `Signature`, and vendors' own, such as `X-JWS-Signature` or `X-Signature-Ed25519`. */
const isSignature = memoised((name) => /(^|-)signature(-|$)/i.test(name));

const refusalByType = memoised((type): Reason | null => {
  if (RAW_TYPE.test(type)) return 'raw-content';
  if (!isJsonType(type)) return 'content-type';
  if (/graphql/i.test(type)) return 'graphql';
  return /jose|jws/i.test(type) ? 'signed' : null;
});

/** Why a response must not be pruned, as far as its status and headers tell. */
export function refusalByHead(status: number, headers: HeaderList): Reason | undefined {
  if (status !== 200) return 'status';
  const byType = refusalByType(headerOf(headers, 'content-type') ?? '');
  if (byType) return byType;
  const disposition = headerOf(headers, 'content-disposition');
  if (disposition && /^\s*attachment|filename/i.test(disposition)) return 'raw-content';
  if (hasToken(headers, 'cache-control', 'no-transform')) return 'no-transform';
  return headers.some((name, at) => at % 2 === 0 && isSignature(name)) ? 'signed' : undefined;
}

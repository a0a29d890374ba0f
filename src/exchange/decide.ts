import { type HeaderList, hasHeader, headerOf, isJsonType, tokensOf } from '../http/headers.ts';
import { RAW_TYPE } from './intent.ts';
import type { Reason } from './reasons.ts';

/** RFC 9421's `Signature`, and vendors' own, such as `X-JWS-Signature` or `X-Signature-Ed25519`. */
const SIGNATURE = /(^|-)signature(-|$)/i;

/** Why a response must not be pruned, as far as its status and headers tell. */
export function refusalByHead(status: number, headers: HeaderList): Reason | undefined {
  if (status !== 200) return 'status';
  const type = headerOf(headers, 'content-type') ?? '';
  if (RAW_TYPE.test(type)) return 'raw-content';
  if (!isJsonType(type)) return 'content-type';
  if (/graphql/i.test(type)) return 'graphql';
  if (/^\s*attachment|filename/i.test(headerOf(headers, 'content-disposition') ?? '')) return 'raw-content';
  if (tokensOf(headerOf(headers, 'cache-control')).includes('no-transform')) return 'no-transform';
  return hasHeader(headers, SIGNATURE) || /jose|jws/i.test(type) ? 'signed' : undefined;
}

// Why the packs' rules must leave a document alone, whichever of them match.
import { type HeaderList, hasToken, headerOf, isJsonType } from '../../http/headers.ts';
import { memoised } from '../../http/memo.ts';
import { isGraphqlPath } from '../../http/target.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import type { Reader, ResponseHead, Source } from '../engine.ts';
import type { Reason } from '../reasons.ts';
import { isServedAsFile } from './files.ts';

/** RFC 9421's `Signature`, and vendors' own, such as `X-JWS-Signature` or `X-Signature-Ed25519`. */
const isSignature = memoised((name) => /(^|-)signature(-|$)/i.test(name));

const exemptionByType = memoised((type): Reason | null => {
  if (!isJsonType(type)) return 'content-type';
  if (/graphql/i.test(type)) return 'graphql';
  return /jose|jws/i.test(type) ? 'signed' : null;
});

const forbidsChange = (headers: HeaderList): boolean => hasToken(headers, 'cache-control', 'no-transform');

/** What a response's status and headers tell. A client may be a program, so it gets even a 201 as it came. */
export function exemptionByResponse(
  { status, headers }: ResponseHead,
  { kind }: Reader,
  ignoreNoTransform: boolean,
): Reason | undefined {
  if (status !== 200 && (status !== 201 || kind === 'client')) return 'status';
  if (isServedAsFile(headers)) return 'raw-content';
  // Any other reader has the body before it, and can tell JSON that has no label.
  const byType = exemptionByType(headerOf(headers, 'content-type') ?? (kind === 'client' ? '' : 'application/json'));
  if (byType && kind === 'client') return byType;
  if (!ignoreNoTransform && forbidsChange(headers)) return 'no-transform';
  return headers.some((name, at) => at % 2 === 0 && isSignature(name)) ? 'signed' : (byType ?? undefined);
}

/** What the request or the call tells. `insists` if it asks for pruning by a header of ours. */
export function exemptionByRequest(
  rules: RuleSet,
  source: Source,
  reader: Reader,
  insists: boolean,
): Reason | undefined {
  const { target, method = 'GET', requestHeaders = [], failed, picked } = source;
  if (failed) return 'failed';
  if (headerOf(requestHeaders, 'range')) return 'range';
  if (!insists && forbidsChange(requestHeaders)) return 'no-transform';
  if (picked) return 'picked';
  if (!target) return undefined;
  if (isGraphqlPath(target.path)) return 'graphql';
  // The answer to a write is pruned only for a reader who handed it to us.
  const write = reader.kind === 'client' && method !== 'GET' && rules.matchUrl(target, method, 'lean').length === 0;
  return write ? 'method' : undefined;
}

import type { Apart } from './listener.ts';

/** How a request reached us. `own` is one of our own routes, and `tools` a call of one of our tools. */
export type Way = 'proxy' | 'tunnel' | 'base-url' | 'mount' | 'own' | 'tools' | 'wrap' | 'hook';

/** What became of one request. It holds no body, credential, handle or query, so it can be logged as it is. */
export interface Entry {
  way: Way;
  method: string;
  host: string;
  path?: string | undefined;
  /** The tool that was called. Its arguments are never recorded. */
  tool?: string | undefined;
  /** 0 where there is none. */
  status: number;
  client?: string | undefined;
  hasPack?: boolean | undefined;
  /** `open` is for a request that is still under way, and is never logged. */
  outcome: 'pruned' | 'skipped' | 'tunnelled' | 'original' | 'answered' | 'failed' | 'open';
  /** A stable code. */
  reason?: string | undefined;
  detail?: string | undefined;
  rule?: string | undefined;
  /** The rule's level. Not `level`, which is the log's own. */
  ruleLevel?: string | undefined;
  /** Why the cut is in no saving. */
  apart?: Apart | undefined;
  /** It is one of `demo`'s, or a fetch of one, and so is in no total. */
  sample?: boolean | undefined;
  /** Bytes of body from the upstream, and to the client. In a dry run, `to` is what it would have been. */
  from?: number | undefined;
  to?: number | undefined;
  ms: number;
}

/** A whole percentage, which is 100 only for the whole. */
export const percentOf = (part: number, whole: number): number =>
  Math.min(part < whole ? 99 : 100, Math.round((100 * part) / whole));

/** One line for a person. */
export function describeEntry({
  method,
  host,
  path = '',
  tool,
  status,
  outcome,
  reason,
  detail,
  rule,
  ruleLevel,
  from,
  to,
}: Entry): string {
  const cut =
    rule && from && to
      ? `${rule}${ruleLevel ? ` at ${ruleLevel}` : ''}, ${from} to ${to} bytes (-${percentOf(from - to, from)}%)`
      : '';
  return `${method} ${host}${path}${tool ? ` ${tool}` : ''} ${status} ${outcome}: ${[reason, cut, detail].filter(Boolean).join(', ')}`;
}

import type { Listed } from '../traffic.ts';
import { html } from './dom.ts';
import { bytes, percent } from './format.ts';

export const isDryRun = ({ reason }: Listed): boolean => reason === 'dry-run';

export const badgeOf = (request: Listed): HTMLElement =>
  html('span', { class: `badge ${isDryRun(request) ? 'dry' : request.outcome}` }, request.badge);

/** Why a cut is in no saving. */
export function whyUncounted({ sample, apart }: Listed): string | undefined {
  if (sample) return 'a sample';
  if (apart === 'written') return 'the model wrote it';
  return apart && `past the agent's cap, in place of a preview`;
}

/** Where a request went, and what it asked for there. One that was refused on arrival has neither host nor path. */
export function titleOf({ outcome, method, host, path, query = '', tool }: Listed): [place: string, thing: string] {
  if (outcome === 'original') return ['An original', host && ` from ${host}`];
  return [`${method} ${host}`.trimStart(), tool ?? (path ? path + query : host ? '' : '(to the proxy)')];
}

/** The rule that acted, or why none did. */
export function causeOf(request: Listed): string {
  const { outcome, rule, ruleLevel, why, reason } = request;
  if (!rule) return why ?? reason ?? '';
  const opening = outcome === 'original' ? 'cut by ' : isDryRun(request) ? 'would be cut by ' : '';
  return `${opening}${rule}${ruleLevel ? ` at ${ruleLevel}` : ''}`;
}

export function sizeOf({ from, to, decoded, apart }: Listed): string {
  if (from && to) return `${bytes(from)} → ${bytes(to)}${apart ? '' : `, ${percent(to - from, from)}`}`;
  const size = decoded ?? from ?? to;
  return size === undefined ? '' : bytes(size);
}

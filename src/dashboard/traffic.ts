import type { Level } from '../engine/engine.ts';
import { REASONS } from '../engine/reasons.ts';
import { Problem } from '../http/errors.ts';
import type { Dashboard } from './dashboard.ts';
import type { Found } from './record/history.ts';
import type { Row } from './record/row.ts';
import { remedyFor } from './remedy/remedy.ts';
import type { Remedy } from './remedy/steps.ts';

/** A request as the page sees it. Its handle is a key, so it stays behind. */
export interface Listed extends Row {
  /** The reason in plain words. */
  why: string | undefined;
  /** The outcome in the page's words. */
  badge: string;
  /** Another process served it. */
  elsewhere: boolean;
}

export interface Traffic {
  /** Absent where the page is served with no proxy. */
  proxy?: { level: Level; dryRun: boolean } | undefined;
  /** Newest first. */
  requests: Listed[];
  /** There are older ones. */
  more: boolean;
  /** How many there are, whatever the filter, that came from a client or a tool; and how many samples were pruned. */
  real: number;
  samples: number;
}

export interface Detail {
  request: Listed;
  /** Something was cut, so there are documents to ask for. */
  inspectable: boolean;
  remedy: Remedy | undefined;
}

const LISTED = 200;

const WHYS: Record<string, string> = {
  ...REASONS,
  'over-cap': "no useful part of it fits the agent's cap, so the agent shows its own preview",
  obstructed: "the agent's set-up keeps the hook from changing this output",
};

const BADGES: Partial<Record<Row['outcome'], string>> = { original: 'fetched back', open: 'in progress' };

function badgeOf({ outcome, reason, apart }: Row): string {
  if (reason === 'dry-run') return 'dry run';
  return outcome === 'pruned' && apart === 'completed' ? 'made complete' : (BADGES[outcome] ?? outcome);
}

function whyOf({ outcome, reason = '', detail }: Row): string | undefined {
  if (outcome === 'original') return { jq: 'a part of an original, by a jq filter', whole: 'a whole original' }[reason];
  if (outcome === 'failed') return detail;
  return WHYS[reason] ?? detail;
}

const listed = ({ history }: Dashboard, row: Row): Listed => ({
  ...row,
  why: whyOf(row),
  badge: badgeOf(row),
  elsewhere: !history.isOwn(row),
});

function holdsAll(row: Row, words: string[]): boolean {
  const { method, host, path = '', query = '', tool, way, status, outcome, reason, rule, ruleLevel, userAgent } = row;
  const what = [method, host + path + query, tool, way, status, userAgent, row.sample && 'sample'];
  const text = [...what, outcome, badgeOf(row), reason, whyOf(row), rule, ruleLevel]
    .filter(Boolean)
    .join(' ')
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

/** The latest requests that have every word of `filter`, out of all that are kept. */
export function trafficOf(dashboard: Dashboard, wanted: number, filter: string): Traffic {
  const { history, proxy, level } = dashboard;
  const count = wanted > 0 ? wanted : LISTED;
  const all = history.all.map(({ row }) => row);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = words.length > 0 ? all.filter((row) => holdsAll(row, words)) : all;
  return {
    proxy: proxy && { level, dryRun: proxy.dryRun },
    requests: matching.slice(0, count).map((row) => listed(dashboard, row)),
    more: matching.length > count,
    // A request that was refused on arrival is not yet traffic.
    real: all.filter(({ way, sample }) => way !== 'own' && !sample).length,
    samples: all.filter(({ outcome, sample }) => outcome === 'pruned' && sample).length,
  };
}

export function findRequest({ history }: Dashboard, id: string): Found {
  const found = history.all.find(({ row }) => row.id === id);
  if (found) return found;
  throw new Problem('not-found', 'This request is no longer kept: it is too old, or its proxy has restarted.');
}

export function detailOf(dashboard: Dashboard, { row, remembered, stored }: Found): Detail {
  return {
    request: listed(dashboard, row),
    inspectable: Boolean(remembered ?? stored),
    remedy: remedyFor(row, dashboard),
  };
}

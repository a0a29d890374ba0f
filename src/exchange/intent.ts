import { Problem } from '../http/errors.ts';
import { type HeaderList, hasToken, headerOf } from '../http/headers.ts';
import { pathnameOf, queryOf, type Target } from '../http/target.ts';
import type { Client } from '../rules/clients.ts';
import { cutsAnything, LEVELS, type Level } from '../rules/packs.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { type Job, jobFor, ownAttempt, parseFields } from './job.ts';
import type { Reason } from './reasons.ts';

export interface Asked {
  target: Target;
  method: string;
  headers: HeaderList;
  /** The client chose to come to us, by base URL or in process, rather than by inheriting a proxy variable. */
  optedIn: boolean;
}

/** What we mean to do with a request's response, decided before it is sent. */
export interface Intent {
  client: Client;
  hasPack: boolean;
  /** The host has a pack, or the request asked for pruning: the response says what became of it. */
  ruled: boolean;
  /** What to do, or why nothing. */
  job: Job | Reason;
}

/** Media types by which APIs serve a file as it is, such as `application/vnd.acme.raw+json`. */
export const RAW_TYPE = /^application\/(octet-stream|vnd\.[\w.-]*\.raw\b)/i;

function askedLevel(headers: HeaderList): Level | undefined {
  const typed = headerOf(headers, 'prunewire-level')?.toLowerCase();
  const level = LEVELS.find((candidate) => candidate === typed);
  if (typed && !level) throw new Problem('bad-request', 'Prunewire-Level must be off, safe or lean.');
  return level;
}

function askedBudget(headers: HeaderList): number | undefined {
  const typed = headerOf(headers, 'prunewire-max-tokens');
  if (typed && !/^0*[1-9]\d{0,8}$/.test(typed))
    throw new Problem('bad-request', 'Prunewire-Max-Tokens must be a whole number from 1 up.');
  return typed ? Number(typed) : undefined;
}

function ruledOut({ target, headers }: Asked): Reason | undefined {
  if (headerOf(headers, 'range')) return 'range';
  if (hasToken(headers, 'cache-control', 'no-transform')) return 'no-transform';
  if (RAW_TYPE.test(headerOf(headers, 'accept') ?? '')) return 'raw-content';
  // A repository or a package may be called graphql too, so the endpoint is known by where it stands, or by its query.
  const before = /^(.*)\/graphql(\.json)?\/?$/i.exec(pathnameOf(target.path))?.[1];
  if (before === undefined) return undefined;
  return /^(\/(admin|api|v\d+|[\d-]+))*$/.test(before) || queryOf(target.path).has('query') ? 'graphql' : undefined;
}

export function intentFor(rules: RuleSet, asked: Asked, defaultLevel: Level): Intent {
  const { target, method, headers, optedIn } = asked;
  const client = rules.clients.identify(headerOf(headers, 'user-agent'), headerOf(headers, 'accept'));
  const chosen = askedLevel(headers);
  const maxTokens = askedBudget(headers);
  const fields = headerOf(headers, 'prunewire-fields');
  // Header bytes arrive as Latin-1, and keys are UTF-8.
  const own = fields
    ? ownAttempt('fields', { keep: parseFields(Buffer.from(fields, 'latin1').toString()) })
    : undefined;
  const explicit = own !== undefined || maxTokens !== undefined;

  const reader = optedIn || client.kind === 'general';
  const usual = reader ? defaultLevel : 'off';
  const level = chosen ?? (explicit && usual === 'off' ? 'safe' : usual);
  const hasPack = rules.packsFor(target).length > 0;
  // A host with no pack is touched only at the client's own wish.
  const wished = explicit || (level === 'lean' && (optedIn || chosen !== undefined));
  const intend = (job: Job | Reason): Intent => ({ client, hasPack, ruled: hasPack || wished, job });

  if (!hasPack && !wished) return intend('no-pack');
  if (client.kind === 'package-manager') return intend('package-manager');
  if (level === 'off') return intend(chosen || reader ? 'level-off' : 'client');
  const barred = ruledOut(asked);
  if (barred) return intend(barred);
  if (method !== 'GET' && rules.matchUrl(target, method, 'lean').length === 0) return intend('method');

  const job = jobFor(rules, { level, target, method, own, maxTokens, guess: true });
  const [first] = job.attempts;
  if (first?.raw && !first.signatures) return intend('raw-content');
  if (job.budget) return intend(job);
  if (!first) return intend('no-rule');
  return intend(first.signatures || cutsAnything(first.spec) ? job : 'nothing-to-cut');
}

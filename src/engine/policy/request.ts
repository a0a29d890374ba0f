// The policy for an HTTP request, whose reader may be any program: who reads decides the level.
import { type HeaderList, headerOf } from '../../http/headers.ts';
import type { Target } from '../../http/target.ts';
import type { Client } from '../../rules/clients.ts';
import { cutsHard, type Level } from '../../rules/packs.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import type { Reader } from '../engine.ts';
import type { Reason } from '../reasons.ts';
import { asksForPruning, asksIn } from './asks.ts';
import { type Choice, choose } from './choose.ts';

export interface RequestHead extends Pick<Reader, 'recovery' | 'relink'> {
  target: Target;
  method: string;
  headers: HeaderList;
  /** The level for a general client that asks for none. */
  level: Level;
  /** The client chose to come to us, by base URL or in process, rather than by inheriting a proxy variable. */
  optedIn: boolean;
  /** Given where the client is known, and the headers that told it are not. */
  client?: Client | undefined;
  /** The request's body, once it is in: a search may name in it the fields that it wants. */
  body?: Uint8Array | 'unread' | undefined;
}

/** A request as the rules see it. */
export interface MatchedRequest {
  client: Client;
  hasPack: boolean;
  /** The host has a pack, or the request asked for pruning: the response says what became of it. */
  ruled: boolean;
  /** What to do with the response, or why nothing. */
  choice: Choice | Reason;
}

export function matchRequest(rules: RuleSet, request: RequestHead): MatchedRequest {
  const { target, method, headers, optedIn, recovery, relink, body } = request;
  const client = request.client ?? rules.clients.identify(headerOf(headers, 'user-agent'), headers);
  const asks = asksIn(headers, 'latin1');
  const asksForCuts = asks.rules !== undefined || asks.tokens !== undefined;

  // A client that we do not know may be a program that reads any field.
  const general = client.kind === 'general' || (optedIn && !client.onlyIfAsked);
  const usualLevel = general ? request.level : 'off';
  const level = asks.level ?? (asksForCuts && usualLevel === 'off' ? 'safe' : usualLevel);
  const hasPack = rules.packsFor(target).length > 0;
  // A host with no pack is touched only if the client itself asks. So is one whose pack leaves the wire alone.
  const chosen = optedIn || asksForPruning(asks);
  const ruled = asksForCuts || (chosen ? hasPack || cutsHard(level) : rules.opensTls(target));
  const matched = (choice: Choice | Reason): MatchedRequest => ({ client, hasPack, ruled, choice });

  if (!ruled) return matched(hasPack ? 'tls-not-opened' : 'no-pack');
  if (client.kind === 'package-manager') return matched('package-manager');
  if (level === 'off' && !asks.level && !general) return matched('client');
  if (body === 'unread') return matched('request-unread');
  // HEAD is answered with the headers that GET would have.
  const source = { target, method: method === 'HEAD' ? 'GET' : method, requestHeaders: headers, requestBody: body };
  const choice = choose(rules, source, { kind: 'client', level, recovery, relink }, asks);
  return matched(choice.reason ?? choice);
}

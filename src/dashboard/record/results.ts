// The rows of documents that came to the hook, to `mcp wrap` or to a tool, and so have no HTTP exchange of their own.
import type { Pass, Replay } from '../../engine/draft.ts';
import type { Reason } from '../../engine/reasons.ts';
import { pathnameOf } from '../../http/target.ts';
import type { Entry } from '../../report/entry.ts';
import type { WayIn } from '../../report/listener.ts';
import { shownCommand } from '../../report/redact.ts';
import type { Sighting } from '../../report/reporter.ts';
import type { Account } from '../../report/savings.ts';

/** With any other reason, the policy would let no rule act. */
const FOR_WANT_OF_A_RULE: (Reason | undefined)[] = [undefined, 'no-rule', 'nothing-to-cut'];

type Fate = Omit<Entry, 'way' | 'method' | 'host' | 'status' | 'ms'>;

function described(way: WayIn, { choice, format }: Replay | Pass, fate: Fate): [Entry, Sighting] {
  const { target, method = 'GET', tool, client, command = client } = choice.source;
  const source = target
    ? { method, host: target.authority, path: pathnameOf(target.path) }
    : { method: '', host: '', tool: tool ?? (command ? shownCommand(command) : 'a document') };
  const json = format === 'json' && FOR_WANT_OF_A_RULE.includes(choice.reason);
  const seen = { target, level: choice.reader.level, json, mcpTool: Boolean(tool && !target) };
  return [{ way, ...source, status: 0, ...fate, ms: 0 }, seen];
}

export function describeCut(
  { way, dryRun, apart }: Account & { way: WayIn },
  from: number,
  replay: Replay,
): [Entry, Sighting] {
  const { rule, level, body, aside = '' } = replay.outcome;
  const fate = dryRun ? ({ outcome: 'skipped', reason: 'dry-run' } as const) : ({ outcome: 'pruned' } as const);
  const to = body.length + Buffer.byteLength(aside);
  return described(way, replay, { ...fate, rule, ruleLevel: level, apart, from, to });
}

export function describePass(way: WayIn, pass: Pass): [Entry, Sighting] {
  const { choice, format, size } = pass;
  // With no rule to go by, it was folding alone that found nothing.
  const unruled = format === 'json' && choice.attempts.every(({ rule, shape }) => shape || !rule.includes('/'));
  const reason = unruled && pass.reason === 'nothing-to-cut' ? (choice.reason ?? 'no-rule') : pass.reason;
  return described(way, pass, { outcome: 'skipped', reason, from: size });
}

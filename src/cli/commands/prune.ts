import { once } from 'node:events';
import type { Outcome, Reader } from '../../engine/engine.ts';
import { rulesFromFields } from '../../engine/policy/asks.ts';
import { Pruner } from '../../engine/pruner.ts';
import { explainReason, isFailure } from '../../engine/reasons.ts';
import { tokenBudget } from '../../text/budget.ts';
import { flagLevel, type Invocation } from '../define.ts';
import { openInput, typedApi, typedTarget } from '../input.ts';
import { loadRulesAloud, warn } from '../terminal.ts';

interface Flags {
  url?: string;
  api?: string;
  method?: string;
  level?: string;
  fields?: string;
  maxTokens?: number;
}

async function write(bytes: Buffer | string): Promise<void> {
  if (!process.stdout.write(bytes)) await once(process.stdout, 'drain');
}

/** Reads the whole input. Past `limit` it copies the input to stdout instead, and returns undefined. */
async function readOrPass(input: AsyncIterable<Buffer>, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of input) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) for (const held of chunks.splice(0)) await write(held);
  }
  return length > limit ? undefined : Buffer.concat(chunks);
}

export async function prune(invocation: Invocation<Flags>): Promise<number> {
  const { settings, flags, args } = invocation;
  const rules = await loadRulesAloud(invocation);
  const source = {
    target: flags.url ? typedTarget(flags.url) : undefined,
    method: flags.method?.toUpperCase(),
    client: typedApi(rules, flags.api),
  };
  const reader: Reader = {
    kind: 'caller',
    level: flagLevel(invocation, 'lean'),
    rules: flags.fields ? rulesFromFields(flags.fields) : undefined,
    budget: tokenBudget(flags.maxTokens),
  };
  const pruner = new Pruner({ rules: () => rules, workTimeout: settings.workTimeout, listener: { crashed: warn } });

  const bytes = await readOrPass(openInput(args[0] ?? '-'), settings.maxBody);
  const outcome: Outcome = bytes
    ? await pruner.prune({ format: 'json', bytes }, source, reader)
    : { kind: 'skipped', reason: 'too-large' };
  if (outcome.kind === 'skipped') {
    if (bytes) await write(bytes);
    const { reason, overBudget } = outcome;
    const failed = isFailure(reason) || overBudget === true;
    if (failed || process.stderr.isTTY) warn(`not pruned (${reason}): ${explainReason(reason)}`);
    return failed ? 1 : 0;
  }
  await write(outcome.body);
  if (outcome.body.at(-1) !== 0x0a && (process.stdout.isTTY || bytes?.at(-1) === 0x0a)) await write('\n');
  if (outcome.overBudget) warn(`the output is as small as it can be made, but over ${flags.maxTokens} tokens`);
  return outcome.overBudget ? 1 : 0;
}

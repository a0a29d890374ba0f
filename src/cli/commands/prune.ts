import { once } from 'node:events';
import { runJob } from '../../exchange/engine.ts';
import { jobFor, ownAttempt, parseFields } from '../../exchange/job.ts';
import type { Performed } from '../../exchange/perform.ts';
import { explainReason, isBadInput } from '../../exchange/reasons.ts';
import { faultIn } from '../../prune/prune.ts';
import type { Invocation } from '../define.ts';
import { ruleFoldersOf } from '../home.ts';
import { openInput, typedTarget } from '../input.ts';
import { loadRulesAloud, warn } from '../terminal.ts';
import { flagValue, wholeNumber } from '../values.ts';

interface Flags {
  url?: string;
  method?: string;
  level?: string;
  fields?: string;
  maxTokens?: string;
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

export async function prune({ settings, home, flags, args: [file = '-'] }: Invocation<Flags>): Promise<number> {
  const rules = await loadRulesAloud(ruleFoldersOf(home, settings.rules));
  const job = jobFor(rules, {
    // The `level` setting is the proxy's. Here the reader is a model.
    level: flags.level ? settings.level : 'lean',
    target: flags.url ? typedTarget(flags.url) : undefined,
    method: flags.method?.toUpperCase(),
    own: flags.fields ? ownAttempt('fields', { keep: parseFields(flags.fields) }) : undefined,
    maxTokens: flagValue('--max-tokens', flags.maxTokens, wholeNumber(1)),
    guess: true,
  });

  const bytes = await readOrPass(openInput(file), settings.maxBody);
  const result: Performed = bytes
    ? await runJob(bytes, job, {}, { timeoutMs: settings.workTimeout })
    : { kind: 'skipped', reason: 'too-large' };
  if (result.kind === 'skipped') {
    if (bytes) await write(bytes);
    // With no rule to try, nothing has looked at the input yet.
    const reason = (result.reason === 'no-rule' && bytes && faultIn(bytes)) || result.reason;
    const failed = isBadInput(reason) || result.overBudget === true;
    if (failed || process.stderr.isTTY) warn(`not pruned (${reason}): ${explainReason(reason)}`);
    return failed ? 1 : 0;
  }
  await write(result.body);
  if (result.body.at(-1) !== 0x0a && (process.stdout.isTTY || bytes?.at(-1) === 0x0a)) await write('\n');
  if (result.overBudget) warn(`the output is as small as it can be made, but over ${flags.maxTokens} tokens`);
  return result.overBudget ? 1 : 0;
}

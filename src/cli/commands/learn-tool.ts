// Where `rules learn` gets the samples of an MCP tool.
import { statSync } from 'node:fs';
import { stageOf } from '../../app/replay.ts';
import { UsageError } from '../../http/errors.ts';
import { type Sampled, sampleTool, toolsIn } from '../../replay/tool-samples.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import type { Invocation } from '../define.ts';
import { printable, warn } from '../terminal.ts';
import { showProgress, transcriptsAt } from '../transcripts.ts';

const NAMED_TOOLS = 5;

export const mayBeTranscripts = (path: string): boolean =>
  /\.jsonl$/i.test(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** The samples of the tool that is named, or else of the one that gave the most JSON. */
export async function toolSamples(invocation: Invocation<{ tool?: string }>, rules: RuleSet): Promise<Sampled> {
  const { flags } = invocation;
  const { transcripts, where } = transcriptsAt(invocation);
  const stage = stageOf(invocation, rules);
  const listTools = async (): Promise<string[]> => {
    const progress = showProgress(transcripts);
    return (await toolsIn(transcripts, stage, progress).finally(progress.end)).slice(0, NAMED_TOOLS);
  };
  const [name, ...others] = flags.tool ? [flags.tool] : await listTools();
  if (!name)
    throw new UsageError(
      `No MCP tool gave JSON in ${where}. If these are responses, say whose with --url https://HOST/PATH.`,
    );
  if (others.length > 0) warn(printable(`learning ${name}. Name another with --tool: ${others.join(', ')}`));
  const progress = showProgress(transcripts);
  const sampled = await sampleTool(name, transcripts, stage, progress).finally(progress.end);
  if (sampled.samples.length > 0) return sampled;
  const known = (await listTools()).join(', ');
  throw new UsageError(
    printable(`${name} gave no JSON that a rule could cut in ${where}.${known && ` These did: ${known}`}`),
  );
}

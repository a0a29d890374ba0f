// The JSON that MCP tools gave in saved conversations, for `rules learn`.
import { minify } from '../prune/validate.ts';
import type { ToolSample } from '../rules/learn/samples.ts';
import { rehearse, type Stage } from './rehearsal.ts';
import { ruledPartOf } from './ruled-part.ts';
import type { Result } from './steps.ts';
import { linesOf, type Transcript, type Watcher } from './transcripts.ts';

/** Further samples of a tool are passed over. */
const MAX_BYTES = 8 << 20;

export interface Sampled {
  server: string;
  samples: ToolSample[];
}

async function* mcpResultsIn(transcripts: Transcript[], watcher: Watcher): AsyncGenerator<Result> {
  for (const { file } of transcripts) {
    for await (const line of linesOf(file, watcher)) {
      for (const step of line === 'damaged' ? [] : line.steps) if (step.kind === 'result' && step.call.mcp) yield step;
    }
  }
}

/** The documents that a rule could cut. The policy tells them from files, failures and what we have cut already. */
async function samplesOf(result: Result, stage: Stage): Promise<ToolSample[]> {
  const { drafts } = await rehearse(result, stage);
  return drafts.flatMap((draft) => {
    const { source, file } = draft.choice;
    const json = ruledPartOf(draft);
    const body = json && minify(json);
    if (!source.tool || file || typeof body !== 'object') return [];
    return { tool: source.tool, server: result.call.mcp?.server, body: Buffer.from(body) };
  });
}

/** The MCP tools that gave JSON, by the agent's names for them, the one that gave most first. */
export async function toolsIn(transcripts: Transcript[], stage: Stage, watcher: Watcher): Promise<string[]> {
  const weights = new Map<string, number>();
  for await (const result of mcpResultsIn(transcripts, watcher)) {
    const { tool } = result.call;
    for (const { body } of await samplesOf(result, stage)) weights.set(tool, (weights.get(tool) ?? 0) + body.length);
  }
  return [...weights].sort(([, one], [, other]) => other - one).map(([tool]) => tool);
}

/** `name` is the agent's name for a tool, or its server's. */
export async function sampleTool(
  name: string,
  transcripts: Transcript[],
  stage: Stage,
  watcher: Watcher,
): Promise<Sampled> {
  const samples: ToolSample[] = [];
  let bytes = 0;
  for await (const result of mcpResultsIn(transcripts, watcher)) {
    const { tool, mcp } = result.call;
    if ((tool !== name && mcp?.name !== name) || bytes >= MAX_BYTES) continue;
    for (const sample of await samplesOf(result, stage)) {
      samples.push(sample);
      bytes += sample.body.length;
    }
  }
  return { server: samples[0]?.server ?? '', samples };
}

// The JSON that MCP tools gave in saved conversations, for `rules learn`.
import { minify } from '../prune/validate.ts';
import type { ToolSample } from '../rules/learn/samples.ts';
import { rehearse, type Stage } from './rehearsal.ts';
import { ruledPartOf } from './ruled-part.ts';
import type { Result } from './steps.ts';
import { forEachLine, type Transcript, type Watcher } from './transcripts.ts';

/** Further samples of a tool are passed over. */
const MAX_BYTES = 8 << 20;

export interface Sampled {
  server: string;
  samples: ToolSample[];
}

async function resultsIn(
  transcripts: Transcript[],
  watcher: Watcher,
  take: (result: Result) => unknown,
): Promise<void> {
  for (const { file } of transcripts) {
    await forEachLine(file, watcher, async (line) => {
      for (const step of line.kind === 'steps' ? line.steps : []) if (step.kind === 'result') await take(step);
    });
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
  await resultsIn(transcripts, watcher, async (result) => {
    const { tool, mcp } = result.call;
    for (const { body } of mcp ? await samplesOf(result, stage) : [])
      weights.set(tool, (weights.get(tool) ?? 0) + body.length);
  });
  return [...weights].sort(([, one], [, other]) => other - one).map(([tool]) => tool);
}

/** `name` is the agent's name for a tool, or its server's. */
export async function sampleTool(
  name: string,
  transcripts: Transcript[],
  stage: Stage,
  watcher: Watcher,
): Promise<Sampled> {
  const sampled: Sampled = { server: '', samples: [] };
  let bytes = 0;
  await resultsIn(transcripts, watcher, async (result) => {
    const { tool, mcp } = result.call;
    if (!mcp || (tool !== name && mcp.name !== name) || bytes >= MAX_BYTES) return;
    for (const sample of await samplesOf(result, stage)) {
      sampled.server ||= mcp.server;
      sampled.samples.push(sample);
      bytes += sample.body.length;
    }
  });
  return sampled;
}

import type { Agent } from './agent.ts';
import { claude } from './claude/claude.ts';
import { codexFile, geminiFile } from './clients/clients.ts';
import { fromFirstTurn } from './clients/codex-start.ts';
import { copilot } from './copilot/copilot.ts';
import { jsonServer, tomlServer } from './entries.ts';
import type { AgentName } from './names.ts';
import { opencode } from './opencode/opencode.ts';
import { pi } from './pi/pi.ts';

/** The hooks of Codex and Gemini CLI cannot replace an output, or only at the cost of the user's approval prompts. */
export const AGENTS: Record<AgentName, Agent> = {
  claude,
  opencode,
  copilot,
  pi,
  codex: {
    title: 'Codex',
    entries: (launch, place) => [fromFirstTurn(tomlServer(codexFile(place), launch))],
  },
  gemini: {
    title: 'Gemini CLI',
    entries: (launch, place) => [jsonServer(geminiFile(place), launch)],
  },
};

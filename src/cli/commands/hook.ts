import type { Hooking } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/agents.ts';
import type { AgentName } from '../../agents/names.ts';
import { HookToolbox, openHook } from '../../app/hook.ts';
import { serveOverStdio } from '../../mcp/stdio.ts';
import { INSTALLED_HOOK_OFF, placeOf } from '../agents.ts';
import type { Invocation } from '../define.ts';
import { parentArgs } from '../parent-args.ts';

export async function hook(invocation: Invocation<{ maxTokens?: number; run?: string }>): Promise<undefined> {
  const { settings, env, flags } = invocation;
  const [name, ...agentArgs] = invocation.args;
  const maxMessageBytes = Math.min(2 * settings.maxBody, 500 << 20);
  if (!flags.run && env[INSTALLED_HOOK_OFF] === name) {
    await serveOverStdio(new HookToolbox([], async () => undefined), maxMessageBytes);
    return;
  }
  // The agent's arguments may bring hooks of the user's. The system shows them even where `run` did not start the agent.
  const { toolbox, close } = await openHook(invocation, {
    hooking: AGENTS[name as AgentName].hooking as Hooking,
    place: placeOf(env, [...agentArgs, ...parentArgs()]),
    maxTokens: flags.maxTokens,
    tag: flags.run,
  });
  // Agents end their servers by a signal, and the totals must be saved first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.stdin.push(null));
  try {
    await serveOverStdio(toolbox, maxMessageBytes);
  } finally {
    await close();
  }
  process.exit();
}

// What the agents' side and ours agree on. It imports nothing, since our plugins and every command load it.

/** The tool by which an agent tells the hook's process of an event. It is not listed, so no model sees it. */
export const EVENT_TOOL = 'event';

/** The hook gives up an event after this long, and the agent stops waiting for it a little later. */
export const DEADLINE_MS = 5000;
export const EVENT_TIMEOUT_MS = DEADLINE_MS + 1000;

/** Each is also the name of the agent's program. */
export const HOOKED_AGENTS = ['claude', 'opencode', 'copilot', 'pi'] as const;
export const AGENT_NAMES = [...HOOKED_AGENTS, 'codex', 'gemini'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

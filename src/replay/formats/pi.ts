// pi's sessions. Their format is in docs/session-format.md of the package @earendil-works/pi-coding-agent.
import { basename, join } from 'node:path';
import type { Place } from '../../agents/agent.ts';
import type { Hook } from '../../agents/hook.ts';
import { cutToolResult } from '../../agents/pi/events.ts';
import { agentFolderOf, inHome } from '../../agents/pi/obstacles.ts';
import {
  blocksOf,
  callOf,
  type Entry,
  type Format,
  OpenCalls,
  type Result,
  type Step,
  type ToolCall,
  textIn,
} from '../steps.ts';

/** A transcript must not make us read any file but one that pi saved an output to. */
const SAVED_NAME = /^pi-(?:bash|mcp)-[\da-f]+\.(?:log|txt)$/;

const foldersOf = (place: Place): string[] => [
  inHome(place.env.PI_CODING_AGENT_SESSION_DIR || join(agentFolderOf(place), 'sessions'), place),
];

async function rerun(hook: Hook, { tool, input }: ToolCall, { content, details }: Entry): Promise<string | undefined> {
  const result = { toolName: tool, content: blocksOf(content).map(({ type, text }) => ({ type, text })), details };
  const cut = await cutToolResult(hook, result, input, (file) => hook.readSaved(file));
  return cut && textIn(cut);
}

function resultOf(call: ToolCall, { id, message }: Entry): Result {
  const { content, details, toolCallId, isError } = message;
  const path = details?.fullOutputPath;
  const saved = path && SAVED_NAME.test(basename(path)) ? path : undefined;
  return {
    kind: 'result',
    call,
    name: id && `${id} ${toolCallId}`,
    text: textIn(content),
    failed: isError === true,
    pastCap: Boolean(path),
    unreachable: call.tool === 'codemode' ? 'scripted' : path && !saved ? 'not-saved' : undefined,
    rerun: ({ hook }) => rerun(hook, call, message),
  };
}

export const pi: Format = {
  title: 'pi',
  folders: foldersOf,
  readerOf() {
    const calls = new OpenCalls();
    const written = ({ type, id, name, arguments: input, text }: Entry): Step =>
      type === 'toolCall'
        ? calls.open(id, callOf(name, input, name === 'bash' && input?.command))
        : { kind: 'wrote', text: textIn(text) };
    return (entry) => {
      if (entry.type !== 'message' || !entry.message) return undefined;
      const { role, content, toolCallId, output } = entry.message;
      if (role === 'toolResult') return [resultOf(calls.close(toolCallId), entry)];
      // A command that the user ran has an `output`.
      return role === 'assistant'
        ? blocksOf(content).map(written)
        : [{ kind: 'told', text: textIn(content ?? output) }];
    };
  },
};

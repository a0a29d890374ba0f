// pi's sessions. Their format is in docs/session-format.md of the package @earendil-works/pi-coding-agent.
import { basename, join } from 'node:path';
import type { Place } from '../../agents/agent.ts';
import type { Hook } from '../../agents/hook.ts';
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

const SHELL_CAP = { bytes: 51_200, lines: 2000 };
const RESULT_CAP = { bytes: 20_480 };
/** A transcript must not make us read any file but one that pi saved an output to. */
const SAVED_NAME = /^pi-(?:bash|mcp)-[\da-f]+\.(?:log|txt)$/;

function foldersOf({ env, home }: Place): string[] {
  const expanded = (path: string): string => path.replace(/^~(?=$|[/\\])/, () => home);
  const usual = join(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), 'sessions');
  return [expanded(env.PI_CODING_AGENT_SESSION_DIR || usual)];
}

async function rerun(
  hook: Hook,
  call: ToolCall,
  content: unknown,
  saved: string | undefined,
): Promise<string | undefined> {
  const { tool, mcp, command = '', input } = call;
  const output = saved ? { tool, cap: mcp ? RESULT_CAP : SHELL_CAP, preview: textIn(content) } : { tool, cap: {} };
  const read = async (): Promise<string | undefined> => (saved ? hook.readSaved(saved) : textIn(content));
  if (!mcp) return hook.cutPrinted(command, read, output);
  const blocks = blocksOf(saved ? await read() : content).map(({ type, text }) => ({ type, text }));
  const cut = await hook.cutResult({ ...mcp, args: input }, blocks, output);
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
    rerun: ({ hook }) => rerun(hook, call, content, saved),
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

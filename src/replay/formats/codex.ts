// Codex's rollouts. Its hooks cannot replace an output, so all that we can reach is an MCP server behind `mcp wrap`.
import { join } from 'node:path';
import { isOneJsonValue } from '../../engine/document.ts';
import {
  callOf,
  type Entry,
  type Format,
  OpenCalls,
  type Result,
  type Step,
  type ToolCall,
  textIn,
  type WaysIn,
} from '../steps.ts';

/** Its name in `clientInfo`. */
const CLIENT = 'codex-mcp-client';
const SHELL_TOOLS = /^(?:exec_command|write_stdin|shell|shell_command)$/;
/** Most models call every tool from a script, and read only what that prints. */
const SCRIPT_TOOLS = /^(?:exec|wait)$/;
const HEADING = /^Wall time: .*\nOutput:\n?/;
const GAP = /…\d+ (?:chars|tokens) truncated…/;

const parsed = (text: unknown): unknown =>
  typeof text === 'string' && isOneJsonValue(Buffer.from(text)) ? JSON.parse(text) : text;

/** After a heading, the model reads a result's blocks one by one, or their JSON, or its structured content. */
async function rerun({ wrap }: WaysIn, call: ToolCall, output: unknown): Promise<string | undefined> {
  const [heading = ''] = HEADING.exec(textIn(output)) ?? [];
  const headed = (text: string | undefined): string | undefined => text && heading + text;
  if (Array.isArray(output)) {
    const texts = output.slice(heading ? 1 : 0).flatMap(({ text }) => text ?? []);
    return headed((await wrap(CLIENT, call, texts, true))?.join('\n'));
  }
  const body = textIn(output).slice(heading.length);
  const blocks = parsed(body);
  if (!Array.isArray(blocks) || !blocks.every((block) => block?.type === 'text' && typeof block.text === 'string')) {
    return headed((await wrap(CLIENT, call, [body], false))?.join('\n'));
  }
  const cut = await wrap(
    CLIENT,
    call,
    blocks.map(({ text }) => text),
    true,
  );
  return headed(cut && JSON.stringify(cut.map((text) => ({ type: 'text', text }))));
}

function resultOf(call: ToolCall, { call_id: name, output }: Entry, failed: boolean): Result {
  const text = textIn(output);
  // Codex keeps only both ends of an output that is past its cap.
  const pastCap = GAP.test(text);
  const lost = pastCap ? 'not-saved' : undefined;
  const unreachable = SHELL_TOOLS.test(call.tool) ? 'no-hook' : SCRIPT_TOOLS.test(call.tool) ? 'scripted' : lost;
  return {
    kind: 'result',
    call,
    name,
    text,
    failed,
    pastCap,
    unreachable,
    rerun: (waysIn) => rerun(waysIn, call, output),
  };
}

export const codex: Format = {
  title: 'Codex',
  folders: ({ env, home }) =>
    ['sessions', 'archived_sessions'].map((name) => join(env.CODEX_HOME || join(home, '.codex'), name)),
  readerOf() {
    const calls = new OpenCalls();
    /** Only an event before a result says that its call failed. */
    const failures = new Set<string>();
    const stepsOf = (item: Entry): Step[] => {
      const { type, role, call_id: id, namespace, name } = item;
      if (type === 'message') return [{ kind: role === 'assistant' ? 'wrote' : 'told', text: textIn(item.content) }];
      if (/^(?:function|custom_tool)_call_output$/.test(type))
        return [resultOf(calls.close(id), item, failures.delete(id))];
      if (!/^(?:function|custom_tool)_call$/.test(type)) return [];
      const tool = /^mcp__/.test(namespace) ? `${namespace.replace(/__$/, '')}__${name}` : name;
      return [calls.open(id, callOf(tool, parsed(item.arguments ?? item.input), undefined))];
    };
    return ({ type, payload }) => {
      if (type === 'response_item') return stepsOf(payload);
      if (type !== 'event_msg') return undefined;
      if (payload.item?.type === 'McpToolCall' && payload.item.status === 'failed') failures.add(payload.item.id);
      return [];
    };
  },
};

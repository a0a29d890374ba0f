// Claude Code's transcripts: PROJECT/SESSION.jsonl, with subagents and saved outputs in the folder PROJECT/SESSION/.
import { join, win32 } from 'node:path';
import { LRUCache } from 'lru-cache';
import { answer, RESULT_CHARACTERS, SHELL_TOOL } from '../../agents/claude/events.ts';
import { configFolderOf } from '../../agents/claude/folders.ts';
import type { Hook } from '../../agents/hook.ts';
import {
  blocksOf,
  type Entry,
  type Format,
  MAX_OPEN_CALLS,
  type Result,
  type Step,
  type ToolCall,
  textIn,
  wordsOf,
} from '../steps.ts';

/** What the model reads in place of an output that was saved to a file. */
const STAND_IN = /^(?:<persisted-output>\n|Error: result \([^)]*\) exceeds maximum allowed tokens)/;
const PERSISTED = /^<persisted-output>\n[^\n]*? saved to: (.+)/;
const REFUSED = /^Error: [^\n]*? saved to (.+)\.\n/;

const sessionOf = (file: string): string => file.replace(/[/\\]subagents[/\\].*|\.\w+$/s, '');

/** By its name alone: the folder may have moved, and a transcript must not make us read any other file. */
const savedIn = (session: string, path: string): string => join(session, 'tool-results', win32.basename(path));

/** Tells the hook of a result as Claude Code would have, and gives its replacement. */
async function replacementOf(hook: Hook, { tool, input }: ToolCall, response: string, session: string): Promise<Entry> {
  const { hookSpecificOutput }: Entry = await answer(hook, {
    hook_event_name: 'PostToolUse',
    tool_name: tool,
    tool_input: JSON.stringify(input ?? {}),
    tool_response: response,
    transcript_path: `${session}.jsonl`,
  });
  return hookSpecificOutput?.updatedToolOutput;
}

/** `recorded` is the response that the hook would have got. A subagent's transcript may lack it. */
function rerunCommand(call: ToolCall, text: string, recorded: Entry | undefined, session: string): Result['rerun'] {
  const [, saved] = PERSISTED.exec(text) ?? [];
  // The model read stdout without the white space at its ends, and then stderr and any notes.
  const shown = typeof recorded?.stdout === 'string' ? recorded.stdout.trim() : '';
  const start = saved || !shown ? -1 : text.indexOf(shown);
  const stdout = start >= 0 || saved ? (recorded?.stdout ?? ' '.repeat(RESULT_CHARACTERS)) : text;
  const response = { ...recorded, stdout, persistedOutputPath: saved && savedIn(session, saved) };
  return async ({ hook }) => {
    const cut = (await replacementOf(hook, call, JSON.stringify(response), session))?.stdout?.trim();
    return cut && start >= 0 ? text.slice(0, start) + cut + text.slice(start + shown.length) : cut;
  };
}

function rerunCall(call: ToolCall, content: unknown, session: string): Result['rerun'] {
  const text = textIn(content);
  const saved = STAND_IN.test(text) ? (REFUSED.exec(text) ?? PERSISTED.exec(text))?.[1] : undefined;
  return async ({ hook }) => {
    const given = typeof content === 'string' ? content : JSON.stringify(content);
    const response = !saved
      ? given
      : REFUSED.test(text)
        ? text.replace(saved, () => savedIn(session, saved))
        : await hook.readSaved(savedIn(session, saved));
    const blocks = response && (await replacementOf(hook, call, response, session));
    return blocks ? textIn(blocks) : undefined;
  };
}

function resultOf(call: ToolCall, block: Entry, entry: Entry, session: string): Result {
  const text = textIn(block.content);
  // An entry has one such record, so it tells nothing where the entry has several results.
  const recorded = entry.message.content.length === 1 ? (entry.toolUseResult ?? entry.tool_use_result) : undefined;
  return {
    kind: 'result',
    call,
    name: entry.uuid && `${entry.uuid} ${block.tool_use_id}`,
    text,
    failed: block.is_error === true,
    pastCap: text.length > RESULT_CHARACTERS || STAND_IN.test(text),
    rerun: call.by === 'shell' ? rerunCommand(call, text, recorded, session) : rerunCall(call, block.content, session),
  };
}

function callOf({ name: tool, input }: Entry): ToolCall {
  const isCommand = tool === SHELL_TOOL && typeof input?.command === 'string';
  return { tool, input, by: isCommand ? 'shell' : tool.startsWith('mcp__') ? 'mcp' : 'agent' };
}

export const claude: Format = {
  title: 'Claude Code',
  folders: (place) => [join(configFolderOf(place), 'projects')],
  readerOf(file) {
    const session = sessionOf(file);
    const calls = new LRUCache<string, ToolCall>({ max: MAX_OPEN_CALLS });
    const stepOf = (block: Entry, entry: Entry): Step => {
      if (block.type === 'tool_result') {
        const call = calls.get(block.tool_use_id) ?? { tool: '(unknown)', input: {}, by: 'agent' };
        calls.delete(block.tool_use_id);
        return resultOf(call, block, entry, session);
      }
      if (block.type !== 'tool_use') return { kind: entry.type === 'user' ? 'told' : 'wrote', text: textIn([block]) };
      calls.set(block.id, callOf(block));
      return { kind: 'wrote', text: wordsOf(block.input) };
    };
    return (entry) => {
      // Files that the user mentioned, CLAUDE.md and the like.
      if (entry.type === 'attachment') return [{ kind: 'told', text: wordsOf(entry.attachment) }];
      if ((entry.type !== 'user' && entry.type !== 'assistant') || !entry.message) return undefined;
      return blocksOf(entry.message.content).map((block) => stepOf(block, entry));
    };
  },
};

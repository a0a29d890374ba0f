// Claude Code's transcripts: PROJECT/SESSION.jsonl, with subagents and saved outputs in the folder PROJECT/SESSION/.
import { dirname, join } from 'node:path';
import { answer, RESULT_CHARACTERS, SHELL_TOOL } from '../../agents/claude/events.ts';
import { configFolderOf } from '../../agents/claude/folders.ts';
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
  wordsOf,
} from '../steps.ts';

/** The two forms of what the model reads in place of an output that was saved to a file. */
const PREVIEW = /^<persisted-output>\n(?:.{0,100}? saved to: (.+))?/;
const REFUSAL = /^Error: result \([^)]*\) exceeds maximum allowed tokens(?:\. Output has been saved to (.+)\.\n)?/;
const SESSION_AND_NAME = /[/\\]([\w-]{1,100})[/\\]tool-results[/\\](\w[\w.-]{0,250})$/;

interface Saved {
  /** As the transcript gives it. */
  path: string;
  file: string;
  /** The conversation that saved it, which a fork's is not. */
  transcript: string;
}

/** It is looked for beside the transcript: the folder may have moved, and a transcript must not make us read other files. */
function savedIn(text: string, transcript: string): Saved | undefined {
  const [, path = ''] = PREVIEW.exec(text) ?? REFUSAL.exec(text) ?? [];
  const [, session, name] = SESSION_AND_NAME.exec(path) ?? [];
  if (!session || !name) return undefined;
  const folder = join(
    dirname(transcript.replace(/[/\\]subagents[/\\](?:[^/\\]+[/\\]){0,2}agent-[^/\\]+$/, '')),
    session,
  );
  return { path, file: join(folder, 'tool-results', name), transcript: `${folder}.jsonl` };
}

/** Tells the hook of a result as Claude Code would have, and gives its replacement. */
async function replacementOf(hook: Hook, call: ToolCall, response: string, saved?: Saved): Promise<Entry | undefined> {
  const { hookSpecificOutput }: Entry = await answer(hook, {
    hook_event_name: 'PostToolUse',
    tool_name: call.tool,
    tool_input: JSON.stringify(call.input ?? {}),
    tool_response: response,
    transcript_path: saved?.transcript ?? '',
  });
  return hookSpecificOutput?.updatedToolOutput;
}

/** `recorded` is the response that the hook would have got. A subagent's transcript may lack it. */
async function rerunCommand(
  hook: Hook,
  call: ToolCall,
  text: string,
  recorded?: Entry,
  saved?: Saved,
): Promise<string | undefined> {
  const printed = typeof recorded?.stdout === 'string' ? recorded.stdout : '';
  const cutOf = async (stdout: string): Promise<string | undefined> => {
    const response = JSON.stringify({ ...recorded, stdout, persistedOutputPath: saved?.file });
    return (await replacementOf(hook, call, response))?.stdout;
  };
  // The hook learns the cap from the length of what is left of a saved output.
  if (saved) return cutOf(printed || (await hook.readSaved(saved.file)) || text);
  // The model read stdout without the white space at its ends, and then stderr and any notes.
  const shown = printed.trim();
  if (!shown || !text.includes(shown)) return cutOf(text);
  const cut = await cutOf(printed);
  return cut && text.replace(shown, () => cut.trim());
}

async function rerunCall(hook: Hook, call: ToolCall, content: unknown, saved?: Saved): Promise<string | undefined> {
  const text = textIn(content);
  let response: string | undefined = typeof content === 'string' ? content : JSON.stringify(content ?? []);
  // The hook gets a refusal as the model does, but a preview is made only after it has had the whole result.
  if (saved)
    response = REFUSAL.test(text) ? text.replace(saved.path, () => saved.file) : await hook.readSaved(saved.file);
  const blocks = response && (await replacementOf(hook, call, response, saved));
  return blocks ? textIn(blocks) : undefined;
}

function resultOf(call: ToolCall, block: Entry, entry: Entry, transcript: string): Result {
  const text = textIn(block.content);
  const standsIn = PREVIEW.test(text) || REFUSAL.test(text);
  const saved = savedIn(text, transcript);
  // An entry has one such record, so it tells nothing where the entry has several results.
  const recorded = entry.message.content.length === 1 ? entry.toolUseResult : undefined;
  return {
    kind: 'result',
    call,
    name: entry.uuid && `${entry.uuid} ${block.tool_use_id}`,
    text,
    failed: block.is_error === true,
    pastCap: standsIn || text.length > RESULT_CHARACTERS,
    unreachable: standsIn && !saved ? 'not-saved' : undefined,
    rerun: ({ hook }) =>
      call.mcp ? rerunCall(hook, call, block.content, saved) : rerunCommand(hook, call, text, recorded, saved),
  };
}

export const claude: Format = {
  title: 'Claude Code',
  folders: (place) => [join(configFolderOf(place), 'projects')],
  readerOf(file) {
    const calls = new OpenCalls();
    const stepOf = (block: Entry, entry: Entry): Step => {
      const { type, id, name, input } = block;
      if (type === 'tool_result') return resultOf(calls.close(block.tool_use_id), block, entry, file);
      if (type === 'tool_use') return calls.open(id, callOf(name, input, name === SHELL_TOOL && input?.command));
      return { kind: entry.type === 'user' ? 'told' : 'wrote', text: textIn([block]) };
    };
    return (entry) => {
      // Files that the user mentioned, CLAUDE.md and the like.
      if (entry.type === 'attachment') return [{ kind: 'told', text: wordsOf(entry.attachment) }];
      if (entry.type !== 'user' && entry.type !== 'assistant') return undefined;
      return blocksOf(entry.message.content).map((block) => stepOf(block, entry));
    };
  },
};

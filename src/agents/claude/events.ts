// Answers Claude Code's PreToolUse and PostToolUse events.
import { join, resolve, sep } from 'node:path';
import { parseIfJson } from '../../rules/parameters.ts';
import type { Block, Call, Hook, Moment } from '../hook.ts';
import { PLUGIN_NAME } from './sources.ts';

/** What an event is sent with. Claude Code fills each in from the field of that name, and writes objects as JSON. */
export const EVENT_FIELDS = [
  'hook_event_name',
  'tool_name',
  'tool_input',
  'tool_response',
  'cwd',
  'transcript_path',
] as const;
type Event = Record<(typeof EVENT_FIELDS)[number], string>;

interface BashResponse {
  stdout: string;
  stderr?: string;
  interrupted?: boolean;
  persistedOutputPath?: string;
  persistedOutputSize?: number;
}

export const SHELL_TOOL = 'Bash';
/** The server's name within the plugin, and its name where it is configured by itself. */
export const SERVER = 'hook';
export const LONE_SERVER = `${PLUGIN_NAME}-${SERVER}`;
const EXPAND_TOOLS = [`mcp__plugin_${PLUGIN_NAME}_${SERVER}__expand`, `mcp__${LONE_SERVER}__expand`];

const SHELL_CHARACTERS = 30_000;
export const RESULT_CHARACTERS = 50_000;
const PREVIEW_CHARACTERS = 2000;
/** Room for the line ends and notes that Claude Code adds. */
export const MARGIN = 200;

/** What stands for an MCP result of more than 25,000 tokens. */
const SAVED = /^Error: result \([^)]*\) exceeds maximum allowed tokens\. Output has been saved to (.+)\.\nFormat: (.*)/;

/** Claude Code calls an MCP tool mcp__SERVER__NAME. */
const callOf = ({ tool_name: tool, tool_input: input }: Event): Call => ({
  name: tool.split('__').slice(2).join('__'),
  server: tool.split('__')[1],
  args: JSON.parse(input),
});

const momentOf = ({ cwd, transcript_path: transcript = '' }: Event): Moment => ({ cwd, transcript });

async function before(hook: Hook, event: Event): Promise<object | undefined> {
  const { tool_name: tool, tool_input: input, cwd } = event;
  // This is all that we ever allow. A rule of the user's that denies the tool still holds.
  if (EXPAND_TOOLS.includes(tool)) return { permissionDecision: 'allow' };
  const refusal = await hook.refusal(tool === SHELL_TOOL ? { command: JSON.parse(input).command, cwd } : callOf(event));
  return refusal ? { permissionDecision: 'deny', permissionDecisionReason: refusal } : undefined;
}

async function afterCommand(hook: Hook, event: Event): Promise<BashResponse | undefined> {
  // The replacement must lack both keys, or the preview wins.
  const {
    persistedOutputPath: file,
    persistedOutputSize: _,
    ...response
  }: BashResponse = JSON.parse(event.tool_response);
  const { stdout, stderr = '', interrupted } = response;
  if (interrupted) return undefined;
  // The user may have changed the cap. An output that was not saved fits it, and one that was saved has been cut to it.
  const cap = file ? { bytes: Math.min(SHELL_CHARACTERS, Buffer.byteLength(stdout)) - stderr.length - MARGIN } : {};
  const output = { tool: SHELL_TOOL, cap, preview: file && stdout.slice(0, PREVIEW_CHARACTERS), now: momentOf(event) };
  const read = async (): Promise<string | undefined> => (file ? hook.readSaved(file) : stdout);
  const cut = await hook.cutPrinted(JSON.parse(event.tool_input).command, read, output);
  return cut === undefined ? undefined : { ...response, stdout: cut };
}

const isBlock = (block: Block | null): boolean =>
  block?.type === 'text' ? typeof block.text === 'string' : /^(image|audio|resource)/.test(block?.type ?? '');

/** A result comes as its blocks, or as bare text: a saved lone block, or the server's structured content. */
function blocksIn(response: string): Block[] {
  const value: { result?: unknown } | undefined = parseIfJson(response);
  if (Array.isArray(value) && value.every(isBlock)) return value;
  // Python's MCP SDK makes {"result": TEXT} of any text that a tool returns.
  const lone = value && Object.keys(value).length === 1 ? value.result : undefined;
  return [{ type: 'text', text: typeof lone === 'string' ? lone : response }];
}

async function afterCall(hook: Hook, event: Event): Promise<Block[] | undefined> {
  const { tool_name: tool, tool_response: response, transcript_path: transcript } = event;
  const [, file] = SAVED.exec(response) ?? [];
  // Only a file that Claude Code saved for this conversation is read, whatever a server's text may claim.
  if (file && !resolve(file).startsWith(join(transcript.replace(/\.jsonl$/, ''), sep))) return undefined;
  const blocks = blocksIn((file ? await hook.readSaved(file) : response) ?? '');
  const text = blocks.map((block) => block.text ?? '').join('');
  const preview = file ? response : text.length > RESULT_CHARACTERS ? text.slice(0, PREVIEW_CHARACTERS) : undefined;
  const cap = preview === undefined ? {} : { bytes: RESULT_CHARACTERS - MARGIN };
  return hook.cutResult(callOf(event), blocks, { tool, cap, preview, now: momentOf(event) });
}

async function after(hook: Hook, event: Event): Promise<object | undefined> {
  const updatedToolOutput = await (event.tool_name === SHELL_TOOL ? afterCommand : afterCall)(hook, event);
  return updatedToolOutput && { updatedToolOutput };
}

export async function answer(hook: Hook, fields: object): Promise<object> {
  const event = fields as Event;
  const hookEventName = event.hook_event_name;
  const decided = await (hookEventName === 'PreToolUse' ? before : after)(hook, event);
  return { hookSpecificOutput: decided && { hookEventName, ...decided } };
}

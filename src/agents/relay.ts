// What a plugin that runs inside an agent asks of the hook's process before a call, and what it is told.
import type { Action, Block, Hook } from './hook.ts';

export type Before = { kind: 'before'; action: Action };

export interface Reply {
  refusal?: string | undefined;
  /** The command's output will be cut, and so is needed whole. */
  apiCall?: boolean;
  output?: string | undefined;
  content?: Block[] | undefined;
  notice?: string | undefined;
}

export async function replyBefore(hook: Hook, { action }: Before): Promise<Reply> {
  return { refusal: await hook.refusal(action), apiCall: 'command' in action && hook.mayCut(action.command) };
}

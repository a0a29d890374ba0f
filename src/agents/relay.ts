// What a plugin that runs inside an agent asks of the hook's process before a call, and what it is told.
import type { Block, Call, Hook } from './hook.ts';

export type Before = { kind: 'command'; command: string; cwd: string } | { kind: 'call'; call: Call };

export interface Reply {
  refusal?: string | undefined;
  /** The command's output will be cut, and so is needed whole. */
  apiCall?: boolean;
  output?: string | undefined;
  content?: Block[] | undefined;
  notice?: string | undefined;
}

export async function replyBefore(hook: Hook, event: Before): Promise<Reply> {
  if (event.kind === 'call') return { refusal: await hook.refuseCall(event.call) };
  return { refusal: await hook.refuseCommand(event.command, event.cwd), apiCall: hook.mayCut(event.command) };
}

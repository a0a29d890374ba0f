import { refusalOf } from '../../engine/guard/guard.ts';
import { type Member, membersAt } from '../../prune/members.ts';
import { type Answer, toCallResult } from '../../tools/answer.ts';
import { expandTool } from '../../tools/expand-tool.ts';
import { findMcpClient, isScriptCall } from '../../tools/mcp-client.ts';
import type { PruningServices } from '../../tools/services.ts';
import { callTool } from '../../tools/toolbox.ts';
import {
  clientNameIn,
  envelopeOf,
  errorMessage,
  INVALID_REQUEST,
  isRecord,
  type Message,
  paramsOf,
  peek,
  resultMessage,
  serverNameIn,
} from '../messages.ts';
import { Catalogue } from './catalogue.ts';
import { type ClientRequest, Editor } from './editor.ts';

export interface RelayOptions {
  services: PruningServices;
  warn(message: string): void;
  /** The client admits this name for our `expand`, and must not get a tool of the server's by it. */
  hiddenTool?: string | undefined;
}

interface Ends {
  toServer(line: Buffer): Promise<void>;
  /** Lines reach the client in the order of these calls, however long each takes to make. */
  toClient(line: Buffer | string | Promise<Buffer>, size?: number): void;
}

interface Pending extends ClientRequest {
  stop: AbortController;
}

/** The requests whose responses may be edited. */
const EDITED = ['tools/list', 'tools/call', 'tasks/get', 'tasks/result'];
/** Past this many calls of `expand` at once, the client's next line waits. */
const MAX_EXPANDING = 32;

const findCall = membersAt('id', 'params', 'params.arguments');

/** Decides what becomes of each line between a client and the server that we wrap. Most go on as they came. */
export class Relay {
  readonly catalogue: Catalogue;
  readonly #ends: Ends;
  readonly #editor: Editor;
  readonly #pending = new Map<unknown, Pending>();
  readonly #expanding = new Set<Promise<void>>();
  /** As the client gave it at `initialize`. */
  #clientName: string | undefined;
  /** As the server gave it. */
  #serverName: string | undefined;

  constructor({ services, warn, hiddenTool }: RelayOptions, ends: Ends) {
    this.#ends = ends;
    this.catalogue = new Catalogue(
      (request) => void ends.toServer(Buffer.from(`${JSON.stringify(request)}\n`)),
      hiddenTool,
    );
    this.#editor = new Editor(services, this.catalogue, warn);
  }

  async fromClient(line: Buffer): Promise<void> {
    const message = peek(line.toString());
    if (Array.isArray(message) && (await this.#refusesBatch(line, message))) return;
    if (!isRecord(message)) return this.#ends.toServer(line);
    const { id, method } = message;
    const params = paramsOf(message);
    if (method === 'initialize') this.#clientName = clientNameIn(message);
    if (method === 'notifications/cancelled') {
      this.#pending.get(params.requestId)?.stop.abort();
      this.#pending.delete(params.requestId);
    }
    if (typeof method !== 'string' || !EDITED.includes(method) || id === undefined) return this.#ends.toServer(line);

    const stop = new AbortController();
    const clientName = clientNameIn(message) ?? this.#clientName;
    const pending: Pending = {
      method,
      taskId: params.taskId,
      envelope: envelopeOf(message),
      clientName,
      stop,
      signal: stop.signal,
    };
    this.#pending.set(id, pending);
    if (method !== 'tools/call') return this.#ends.toServer(line);

    const tool = String(params.name);
    const byScript = isScriptCall(findMcpClient(this.#editor.services.pruner.rules, clientName), params._meta);
    pending.call = { tool, server: this.#serverName, input: params.arguments, byScript };
    if (tool !== this.catalogue.expandName && !/^prunewire_expand/.test(tool))
      return this.#forward(line, message, pending);
    const expanding = this.#expand(line, message, pending).finally(() => this.#expanding.delete(expanding));
    this.#expanding.add(expanding);
    if (this.#expanding.size > MAX_EXPANDING) await Promise.race(this.#expanding);
  }

  fromServer(line: Buffer): void {
    const message = peek(line.toString());
    if (isRecord(message) && message.method === undefined && this.catalogue.claims(message)) return;
    this.#ends.toClient(isRecord(message) ? this.#edit(line, message) : line, line.length);
  }

  /** Settles when every call of `expand` so far has been answered, or passed to the server. */
  async expanded(): Promise<void> {
    await Promise.all(this.#expanding);
  }

  #edit(line: Buffer, message: Message): Buffer | Promise<Buffer> {
    const { id, method, result } = message;
    this.#serverName ??= serverNameIn(message);
    if (method === 'notifications/tools/list_changed') this.catalogue.changed();
    if (method === 'notifications/tasks') return this.#editor.taskNotification(line, message);
    const pending = method === undefined ? this.#pending.get(id) : undefined;
    if (!pending) return line;
    const edited = isRecord(result) ? this.#editor.response(line, result, pending) : line;
    return Promise.resolve(edited).finally(() => this.#pending.delete(id));
  }

  async #refusalOf(call: Member | undefined): Promise<string | undefined> {
    const args = call?.member('params')?.member('arguments');
    const found = args && (await this.#editor.services.pruner.findWriteBack(args.bytes));
    return found && refusalOf(found, this.catalogue.expandName, this.#editor.latestHandle);
  }

  async #forward(line: Buffer, request: Message, pending: Pending): Promise<void> {
    const refusal = await this.#refusalOf(findCall(line));
    if (refusal) this.#answer(line, request, pending, { fault: 'failed', text: refusal });
    else await this.#ends.toServer(line);
  }

  /** Answers a call of our `expand`, unless the name turns out to be the server's own. */
  async #expand(line: Buffer, request: Message, pending: Pending): Promise<void> {
    const { call, envelope, clientName, signal } = pending;
    await this.catalogue.learn(envelope);
    if (signal.aborted) return;
    if (call?.tool !== this.catalogue.expandName) return this.#forward(line, request, pending);
    const context = { signal, identity: undefined, markerAside: true, clientName };
    const answer = await callTool(expandTool(this.#editor.services), paramsOf(request).arguments ?? {}, context);
    if (!signal.aborted) this.#answer(line, request, pending, answer);
  }

  #answer(line: Buffer, { id }: Message, { envelope }: Pending, answer: Answer): void {
    this.#pending.delete(id);
    const result = { ...toCallResult(answer), ...(envelope && { resultType: 'complete' }) };
    const writtenId = findCall(line)?.member('id')?.text ?? JSON.stringify(id);
    this.#ends.toClient(`${resultMessage(writtenId, JSON.stringify(result))}\n`);
  }

  /** Only revision 2025-03-26 has batches. They pass as they are, but not with a cut document in them. */
  async #refusesBatch(line: Buffer, messages: unknown[]): Promise<boolean> {
    const parts = findCall(line)?.children ?? [];
    const calls = parts.filter((_, at) => isRecord(messages[at]) && messages[at].method === 'tools/call');
    const refusal = (await Promise.all(calls.map((call) => this.#refusalOf(call)))).find(Boolean);
    if (!refusal) return false;
    const errors = parts
      .flatMap((part) => part.member('id') ?? [])
      .map((id) => errorMessage(id.text, INVALID_REQUEST, refusal));
    if (errors.length > 0) this.#ends.toClient(`[${errors.join(',')}]\n`);
    return true;
  }
}

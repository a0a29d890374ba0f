// The messages of the server that `wrap` changes: lists of tools, and results of tool calls.
import { LRUCache } from 'lru-cache';
import { type Member, membersAt } from '../../prune/members.ts';
import { applySplices } from '../../prune/splices.ts';
import { passOfDrafts } from '../../results/pass.ts';
import type { Call } from '../../results/result.ts';
import { expandTool } from '../../tools/expand-tool.ts';
import { findMcpClient, withinCap } from '../../tools/mcp-client.ts';
import type { PruningServices } from '../../tools/services.ts';
import { describeTool } from '../../tools/toolbox.ts';
import { isRecord, type Message, paramsOf } from '../messages.ts';
import { acceptedBy } from './blocks.ts';
import type { Catalogue } from './catalogue.ts';
import { type Edited, editResult, hidesSchema } from './result.ts';

/** A request of the client's whose response may be edited. */
export interface ClientRequest {
  method: string;
  /** For `tools/call`. */
  call?: ToolCall;
  /** For a request about a task. */
  taskId?: unknown;
  /** From revision 2026-07-28, the `_meta` that every request has. */
  envelope?: Message | undefined;
  clientName?: string | undefined;
  signal: AbortSignal;
}

export interface ToolCall extends Call {
  tool: string;
  /** A task's result can be asked for again and again, but it was saved only once. */
  counted?: boolean;
  /** A script that the model wrote made the call, and reads the result by its paths. */
  byScript?: boolean;
}

/** The result of a task that began before we did may be anything. */
const UNKNOWN_CALL: ToolCall = { tool: '', file: true };
const MAX_TASKS = 10_000;

const findTools = membersAt('result', 'result.tools', 'result.tools.*');
const findResult = membersAt('result', 'result.result', 'params', 'params.result');

export class Editor {
  /** The handle of the last result that was cut. */
  latestHandle: string | undefined;
  readonly #services: PruningServices;
  readonly #catalogue: Catalogue;
  readonly #warn: (message: string) => void;
  /** The call that began each task. */
  readonly #tasks = new LRUCache<string, Pick<ClientRequest, 'envelope' | 'clientName'> & { call: ToolCall }>({
    max: MAX_TASKS,
  });

  constructor(services: PruningServices, catalogue: Catalogue, warn: (message: string) => void) {
    this.#services = services;
    this.#catalogue = catalogue;
    this.#warn = warn;
  }

  get services(): PruningServices {
    return { ...this.#services, expandName: this.#catalogue.expandName };
  }

  /** The response to one of the client's requests, as the client gets it. */
  response(line: Buffer, result: Message, request: ClientRequest): Buffer | Promise<Buffer> {
    const { method, call, taskId, envelope, clientName } = request;
    if (method === 'tools/list') return this.#listing(line, result, request);
    // Revision 2025-11-25 answers with a `task`, and gives its result at `tasks/result`. The next has it in `tasks/get`.
    const begun = result.resultType === 'task' ? result : result.task;
    const task = isRecord(begun) && 'taskId' in begun ? begun : undefined;
    if (call && task) this.#tasks.set(String(task.taskId), { call, envelope, clientName });
    const ofCall = { ...request, call: call ?? this.#tasks.get(String(taskId))?.call ?? { ...UNKNOWN_CALL } };
    if (task || method === 'tasks/get') return this.#result(line, ['result', 'result'], result.result, ofCall);
    return this.#result(line, ['result'], result, ofCall);
  }

  /** A notification of a task's state has its result, once there is one. */
  taskNotification(line: Buffer, message: Message): Buffer | Promise<Buffer> {
    const { taskId, result } = paramsOf(message);
    const task = this.#tasks.get(String(taskId)) ?? { call: { ...UNKNOWN_CALL } };
    return this.#result(line, ['params', 'result'], result, { ...task, signal: new AbortController().signal });
  }

  /** Takes out the output schemas that our results would break, and adds `expand` to the last page. */
  async #listing(line: Buffer, result: Message, { envelope, clientName }: ClientRequest): Promise<Buffer> {
    const next = this.#catalogue.record(result);
    const tools = findTools(line)?.member('result')?.member('tools');
    if (!tools?.text.startsWith('[')) return line;
    const { hiddenTool } = this.#catalogue;
    // A script is written against the schemas, and gets results that fit them.
    const keepsSchemas = findMcpClient(this.#services.pruner.rules, clientName)?.scriptMeta !== undefined;
    const texts = tools.children.flatMap((tool) => {
      const listed: unknown = JSON.parse(tool.text);
      if (!isRecord(listed)) return tool.text;
      if (hiddenTool !== undefined && listed.name === hiddenTool) return [];
      if (keepsSchemas || !hidesSchema(listed)) return tool.text;
      const others = tool.children.filter(({ key }) => key !== 'outputSchema');
      return `{${others.map(({ key, text }) => `${JSON.stringify(key)}:${text}`)}}`;
    });
    if (next === undefined || (next === '' && (await this.#catalogue.endsWithEmptyCursor(envelope)))) {
      texts.push(JSON.stringify(describeTool(expandTool(this.services))));
    }
    return applySplices(line, [{ start: tools.start, end: tools.end, text: `[${texts.join(',')}]` }]);
  }

  /** Edits the result that lies at `path` in the line. If that fails, the line passes as it is. */
  async #result(line: Buffer, path: string[], parsed: unknown, request: CallRequest): Promise<Buffer> {
    if (!isRecord(parsed) || request.call.byScript) return line;
    try {
      const part = path.reduce<Member | undefined>((parent, key) => parent?.member(key), findResult(line));
      if (!part) return line;
      const { bytes, start, end } = part;
      const client = findMcpClient(this.#services.pruner.rules, request.clientName);
      const result = acceptedBy(client, await this.#prune(bytes, parsed, withinCap(this.#services, client), request));
      return result === bytes ? line : Buffer.concat([line.subarray(0, start), result, line.subarray(end)]);
    } catch (error) {
      if (!request.signal.aborted)
        this.#warn(`A result of ${request.call.tool} passes unpruned: ${(error as Error).message}`);
      return line;
    }
  }

  async #prune(
    result: Buffer,
    parsed: Message,
    { pruner, level, budget }: PruningServices,
    { call, envelope, signal }: CallRequest,
  ): Promise<Buffer> {
    const catalogue = this.#catalogue;
    const edit = (): Promise<Edited> => {
      const reader = { level, budget, expandName: catalogue.expandName, markerAside: true };
      const facts = { ...call, failed: Boolean(parsed.isError) };
      return editResult(pruner, result, { call: facts, tool: catalogue.find(call.tool), reader, signal });
    };
    // The server is asked for its tools only when that matters: for a schema, an app, or the name in a marker.
    const tried = catalogue.listed || 'structuredContent' in parsed ? undefined : await edit();
    const stays = tried?.result === result;
    if (!stays) await catalogue.learn(envelope);
    const { result: edited, counted, repeated, pass } = stays ? tried : await edit();
    const stored =
      (await pruner.commitAll(repeated, { uncounted: true })) &&
      (await pruner.commitAll(counted, { uncounted: call.counted }));
    if (!call.counted) pruner.notePass(stored ? pass : passOfDrafts(counted, 'not-stored'));
    if (!stored) return result;
    call.counted = true;
    this.latestHandle =
      counted.findLast(({ outcome }) => outcome.kind === 'pruned')?.originals[0]?.handle ?? this.latestHandle;
    return edited;
  }
}

type CallRequest = Omit<ClientRequest, 'method'> & { call: ToolCall };

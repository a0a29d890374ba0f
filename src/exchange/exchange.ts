import type { IncomingMessage, ServerResponse } from 'node:http';
import { Problem } from '../http/errors.ts';
import { headerOf } from '../http/headers.ts';
import { relayHead, sendProblem, writePaced } from '../http/reply.ts';
import { pathnameOf, type Target } from '../http/target.ts';
import type { Entry, Way } from '../report/entry.ts';
import type { Reporter } from '../report/reporter.ts';
import type { Level } from '../rules/packs.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { Call, Head } from '../upstream/call.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { type BufferPool, INLINE_BYTES, Lease } from './buffers.ts';
import { refusalByHead } from './decide.ts';
import { variantOf } from './etags.ts';
import { type Intent, intentFor } from './intent.ts';
import type { Job } from './job.ts';
import { type Keeper, type Kept, pruneAndKeep, type Recipe } from './keep.ts';
import { prunedHeaders, skippedHeaders, upstreamHeaders } from './messages.ts';
import { ORIGINALS_PATH } from './originals.ts';
import { readBody } from './read-body.ts';
import type { Reason } from './reasons.ts';
import type { Rebase } from './rebase.ts';
import { hasBody, type UploadLimits, uploadOf } from './upload.ts';

export interface ExchangeSettings extends UploadLimits {
  level: Level;
  dryRun: boolean;
  maxBody: number;
  bufferIdle: number;
}

/** What all exchanges share. */
export interface Services extends Keeper {
  rules(): RuleSet;
  upstream: Upstream;
  buffers: BufferPool;
  reporter: Reporter<Recipe>;
  settings: ExchangeSettings;
}

export interface Inbound {
  request: IncomingMessage;
  target: Target;
  way: Way;
  /** Our own address, for the marker. */
  ownUrl: string;
  /** Given for a client that came by base URL. */
  rebase?: Rebase | undefined;
}

/** The life of one request. */
export class Exchange {
  readonly #services: Services;
  readonly #inbound: Inbound;
  readonly #response: ServerResponse;
  readonly #lease: Lease;
  readonly #started = performance.now();
  #intent: Intent | undefined;
  #variant: string | undefined;
  #call: Call | undefined;

  constructor(services: Services, inbound: Inbound, response: ServerResponse) {
    this.#services = services;
    this.#inbound = inbound;
    this.#response = response;
    this.#lease = new Lease(services.buffers);
  }

  /** Match, send, decide from headers, read, prune, store, reply, report. It never rejects. */
  async run(): Promise<void> {
    const response = this.#response;
    const closed = new Promise<void>((resolve) => {
      response.once('close', () => {
        this.#call?.cancel();
        resolve();
      });
    });
    try {
      const { job, ruled } = this.#match();
      const call = await this.#send(ruled);
      const head = await call.head;
      if (typeof job === 'string') return await this.#pass(call, head, job);
      const original = refusalByHead(head.status, head.headers) ?? (await this.#read(call, head));
      if (typeof original === 'string') return await this.#pass(call, head, original);
      const kept = await this.#prune(original, head, job);
      if (typeof kept === 'string') return await this.#pass(call, head, kept);
      if (this.#services.settings.dryRun) return await this.#pass(call, head, 'dry-run', { original, kept });
      await this.#reply(head, { original, kept });
    } catch (error) {
      this.#fail(Problem.from(error));
    } finally {
      this.#lease.release();
      // The last bytes may still be on their way, and a proxy that is draining must wait for them.
      await closed;
    }
  }

  #match(): Intent {
    const { request, target, rebase } = this.#inbound;
    const asked = {
      target,
      method: request.method as string,
      headers: request.rawHeaders,
      optedIn: rebase !== undefined,
    };
    const intent = intentFor(this.#services.rules(), asked, this.#services.settings.level);
    this.#intent = intent;
    if (typeof intent.job !== 'string') this.#variant = variantOf(intent.job, rebase?.base);
    return intent;
  }

  async #send(ruled: boolean): Promise<Call> {
    const { request, target } = this.#inbound;
    const { upstream, settings } = this.#services;
    const body = hasBody(request)
      ? await uploadOf(request, ruled && !settings.dryRun, this.#lease, settings)
      : undefined;
    if (this.#response.destroyed) throw Problem.clientLeft();
    const headers = upstreamHeaders(request.rawHeaders, this.#variant);
    this.#call = upstream.send({ target, method: request.method as string, headers, body });
    return this.#call;
  }

  #read(call: Call, head: Head): Promise<Buffer | Reason> {
    const { maxBody, bufferTimeout, bufferIdle } = this.#services.settings;
    return readBody(call, head, this.#lease, { maxBody, totalMs: bufferTimeout, idleMs: bufferIdle });
  }

  async #prune(body: Buffer, head: Head, job: Job): Promise<Kept | Reason> {
    const { ownUrl, rebase } = this.#inbound;
    const type = headerOf(head.headers, 'content-type') as string;
    const linked = rebase ? { ...job, relink: rebase.links } : job;
    return pruneAndKeep({ body, type }, linked, ownUrl + ORIGINALS_PATH, this.#services);
  }

  async #reply(head: Head, done: Done): Promise<void> {
    const { original, kept } = done;
    this.#writeHead(head, prunedHeaders(head.headers, this.#variant as string, original.length, kept));
    const large = kept.body.length > INLINE_BYTES;
    if (large) await this.#writeLarge([kept.body]);
    this.#response.end(large ? undefined : kept.body);
    this.#report({ status: head.status, outcome: 'pruned' }, done);
  }

  /** Replays what was buffered, and streams the rest. */
  async #pass(call: Call, head: Head, reason: Reason, done?: Done): Promise<void> {
    const told = this.#intent?.ruled ? reason : undefined;
    this.#writeHead(head, skippedHeaders(head, told, this.#inbound.request.rawHeaders, this.#variant));
    if (call.received > INLINE_BYTES) await this.#writeLarge(call.held.splice(0));
    this.#lease.release();
    await call.pipe(this.#response);
    this.#report({ status: head.status, outcome: 'skipped', reason, from: call.received }, done);
  }

  #writeHead({ status, statusText }: Head, headers: string[]): void {
    relayHead(this.#response, status, statusText, this.#inbound.rebase?.headers(headers) ?? headers);
  }

  async #writeLarge(chunks: Buffer[]): Promise<void> {
    // A client that never reads would keep its share of the buffers for ever.
    this.#response.setTimeout(this.#services.settings.stallTimeout);
    await writePaced(this.#response, chunks);
    this.#response.setTimeout(0);
  }

  #fail(problem: Problem): void {
    this.#call?.cancel(problem);
    const status = this.#response.headersSent ? this.#response.statusCode : problem.status;
    sendProblem(this.#response, problem);
    // The write-back message quotes a handle, which is a key and is never logged.
    const detail = problem.extensions.original ? undefined : problem.message;
    this.#report({ status, outcome: 'failed', reason: problem.code, detail, from: this.#call?.received });
  }

  #report(result: Pick<Entry, 'status' | 'outcome' | 'reason' | 'detail' | 'from'>, done?: Done): void {
    const { request, target, way } = this.#inbound;
    const entry: Entry = {
      way,
      method: request.method as string,
      host: target.authority,
      path: pathnameOf(target.path),
      status: result.status,
      client: this.#intent?.client.id,
      hasPack: this.#intent?.hasPack,
      outcome: result.outcome,
      reason: result.reason,
      detail: result.detail,
      rule: done?.kept.attempt.rule,
      ruleLevel: done?.kept.attempt.level,
      from: done?.original.length ?? result.from,
      to: done?.kept.body.length,
      ms: Math.round(performance.now() - this.#started),
    };
    const pruning = done && {
      handle: done.kept.handle,
      original: done.original,
      pruned: done.kept.body,
      recipe: done.kept.recipe,
    };
    this.#services.reporter.record(entry, pruning);
  }
}

interface Done {
  original: Buffer;
  kept: Kept;
}

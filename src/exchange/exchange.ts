// A request that came over a socket: carries its bytes for life.ts, and logs how it ended.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import type { Pass, Replay } from '../engine/draft.ts';
import type { Level } from '../engine/engine.ts';
import type { Reason } from '../engine/reasons.ts';
import { Problem } from '../http/errors.ts';
import { sendProblem } from '../http/reply.ts';
import { pathnameOf, type Target } from '../http/target.ts';
import { LENT_BYTES } from '../originals/store.ts';
import type { Entry, Way } from '../report/entry.ts';
import type { Reporter, Sighting } from '../report/reporter.ts';
import type { Call, Head } from '../upstream/call.ts';
import { REFUSALS, withCertificateAdvice } from '../upstream/client-certificates.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { freeAround, mayBePooled } from '../workers/copy.ts';
import { nextBatch } from './batch.ts';
import { type BufferPool, Lease } from './buffers.ts';
import type { Estimate } from './estimate.ts';
import { type Ending, Life, type Transport, type Wire } from './life.ts';
import { ORIGINALS_PATH } from './originals.ts';
import { readBody, whyUnreadable } from './read-body.ts';
import type { Rebase } from './rebase.ts';
import { Relay } from './relay.ts';
import { gaugeFor, noteResponse, sightingOf } from './sighting.ts';
import { hasBody, type UploadLimits, uploadOf } from './upload.ts';

export interface ExchangeSettings extends UploadLimits {
  level: Level;
  dryRun: boolean;
  maxBody: number;
  bufferIdle: number;
}

/** What all exchanges share. */
export interface ExchangeServices extends Wire {
  upstream: Upstream;
  buffers: BufferPool;
  reporter: Reporter<Replay, Pass>;
  settings: ExchangeSettings;
  estimate?: Estimate | undefined;
}

export interface Inbound {
  request: IncomingMessage;
  target: Target;
  way: Way;
  /** Our own address, for the marker. */
  ownUrl: string;
  /** Given for a client that came by base URL. */
  rebase?: Rebase | undefined;
  /** The level in the URL by which the client knows the proxy. */
  level?: Level | undefined;
}

/** A dry run changes no response, so a client's `off` would only hide what the proxy's level saves. */
export const levelFor = (named: Level | undefined, { level, dryRun }: ExchangeSettings): Level =>
  dryRun && named === 'off' ? level : (named ?? level);

type Result = Pick<Entry, 'status' | 'outcome' | 'reason' | 'detail' | 'from'>;

export class Exchange implements Transport {
  readonly readUpload: Transport['readUpload'];
  readonly #services: ExchangeServices;
  readonly #inbound: Inbound;
  readonly #response: ServerResponse;
  readonly #lease: Lease;
  readonly #relay: Relay;
  readonly #seen: Sighting;
  readonly #started = performance.now();
  readonly #life: Life;
  #upload: Buffer | Readable | undefined;
  #head: Head | undefined;
  #call: Call | undefined;

  constructor(services: ExchangeServices, inbound: Inbound, response: ServerResponse) {
    this.#services = services;
    this.#inbound = inbound;
    this.#response = response;
    this.#lease = new Lease(services.buffers);
    this.#relay = new Relay(response, this.#lease, services.settings.stallTimeout, inbound.rebase);
    const { request, target, rebase, ownUrl } = inbound;
    const headers = rebase?.requestHeaders(request.rawHeaders) ?? request.rawHeaders;
    const head = {
      target,
      method: request.method as string,
      headers,
      level: levelFor(inbound.level, services.settings),
      optedIn: rebase !== undefined,
      relink: rebase?.links,
    };
    this.#seen = sightingOf(head);
    this.#life = new Life(services, head, ownUrl + ORIGINALS_PATH);
    if (hasBody(request)) {
      this.readUpload = async (uses) => {
        this.#upload = await uploadOf(request, uses, this.#lease, services.settings);
        return Buffer.isBuffer(this.#upload) ? this.#upload : undefined;
      };
    }
  }

  /** It never rejects. */
  async run(): Promise<void> {
    const response = this.#response;
    const closed = new Promise<void>((resolve) => {
      response.once('close', () => {
        this.#call?.cancel();
        resolve();
      });
    });
    let ending: Ending | undefined;
    try {
      const describe = (): Entry => this.#entryOf({ status: 0, outcome: 'open', from: this.#call?.received });
      this.#services.reporter.begin(this.#seen, describe);
      ending = await this.#life.lead(this);
      await this.#reply(ending);
    } catch (error) {
      this.#fail(Problem.from(error));
    } finally {
      // The last bytes may still be on their way. They stay counted, and a proxy that is draining must wait for them.
      await closed;
      this.#lease.release();
      // A reply that was broken off may still be in a write.
      if (ending && response.writableFinished) this.#freeBodies(ending);
    }
  }

  async send(headers: string[]): Promise<Head> {
    const { request, target } = this.#inbound;
    if (this.#response.destroyed) throw Problem.clientLeft();
    this.#call = this.#services.upstream.send({
      target,
      method: request.method as string,
      headers,
      body: this.#upload,
    });
    this.#call.onInterim = (head) => this.#relay.interim(head);
    this.#head = await this.#call.head;
    await nextBatch();
    if (REFUSALS.includes(this.#head.status)) this.#wantedCertificate();
    return this.#head;
  }

  whyUnreadable(): Reason | undefined {
    return whyUnreadable((this.#head as Head).headers, this.#services.settings.maxBody);
  }

  read(): Promise<Buffer | Reason> {
    const { maxBody, bufferTimeout: totalMs, bufferIdle: idleMs } = this.#services.settings;
    return readBody(this.#call as Call, this.#head as Head, this.#lease, { maxBody, totalMs, idleMs });
  }

  /** The upstream has refused us. If it had asked for a client certificate, the client's next tunnel is carried blind. */
  #wantedCertificate(): boolean {
    const { target, way } = this.#inbound;
    const { upstream, reporter } = this.#services;
    const known = upstream.clientCertificates.demandedBy(target);
    if (!upstream.clientCertificates.noteRefusal(target)) return false;
    if (way !== 'tunnel') return true;
    // Otherwise the client would try again inside this same tunnel.
    this.#response.shouldKeepAlive = false;
    if (!known) reporter.warn(`${target.authority} wants a client certificate, so its TLS is no longer opened.`);
    return true;
  }

  async #reply({ headers, body, reason, cut }: Ending): Promise<void> {
    const [call, head] = [this.#call as Call, this.#head as Head];
    const { status } = head;
    this.#relay.head(head, headers);
    if (body) {
      await this.#relay.body(body);
      this.#seen.json = true;
      return this.#report({ status, outcome: 'pruned' }, cut);
    }
    const tap = reason === 'level-off' ? this.#services.estimate?.watch(this.#life.request, head) : undefined;
    noteResponse(this.#seen, head);
    const gauge = this.#seen.json && !this.#life.matched?.hasPack ? gaugeFor(head) : undefined;
    call.onPiped = (tap ?? gauge)?.take;
    try {
      await this.#relay.stream(call);
    } finally {
      tap?.end(call.complete);
    }
    if (gauge) this.#seen.decoded = await gauge.size();
    this.#report({ status, outcome: 'skipped', reason, from: call.received }, cut);
  }

  /** Whoever keeps a pruned body or a small original has made a copy. */
  #freeBodies({ body, original }: Ending): void {
    if (!body || !original || mayBePooled(original)) return;
    freeAround(body);
    for (const bytes of [original, ...(this.#call as Call).held]) if (bytes.length <= LENT_BYTES) freeAround(bytes);
  }

  #fail(cause: Problem): void {
    const refused = !this.#call?.answered && (cause.code === 'upstream-broken' || cause.code === 'upstream-tls');
    const problem = refused && this.#wantedCertificate() ? withCertificateAdvice(cause) : cause;
    this.#call?.cancel(problem);
    const status = this.#response.headersSent ? this.#response.statusCode : problem.status;
    sendProblem(this.#response, problem);
    // The write-back message quotes a handle, which is a key and is never logged.
    const detail = problem.extensions.original ? undefined : problem.message;
    this.#report({ status, outcome: 'failed', reason: problem.code, detail, from: this.#call?.received });
  }

  #report(result: Result, cut?: Ending['cut']): void {
    this.#services.reporter.record(this.#entryOf(result, cut), this.#seen, cut);
  }

  #entryOf(result: Result, cut?: Ending['cut']): Entry {
    const { request, target, way } = this.#inbound;
    return {
      way,
      method: request.method as string,
      host: target.authority,
      path: pathnameOf(target.path),
      status: result.status,
      client: this.#life.matched?.client.id,
      hasPack: this.#life.matched?.hasPack,
      outcome: result.outcome,
      reason: result.reason,
      detail: result.detail,
      rule: cut?.outcome.rule,
      ruleLevel: cut?.outcome.level,
      from: cut?.from ?? result.from,
      to: cut?.outcome.body.length,
      ms: Math.round(performance.now() - this.#started),
    };
  }
}

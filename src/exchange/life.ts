// The life of a request, over a socket or over `fetch`: choose, check the write, send, read, cut, commit.
import type { Replay } from '../engine/draft.ts';
import type { ResponseHead } from '../engine/engine.ts';
import { exemptionByResponse } from '../engine/policy/exemptions.ts';
import { type MatchedRequest, matchRequest, type RequestHead } from '../engine/policy/request.ts';
import type { Pruner } from '../engine/pruner.ts';
import type { Reason } from '../engine/reasons.ts';
import { headerOf } from '../http/headers.ts';
import { memoised } from '../http/memo.ts';
import type { Target } from '../http/target.ts';
import type { OriginalStore } from '../originals/store.ts';
import {
  confirmsPruned,
  noteCopy,
  revalidatesPruned,
  variantOf,
  withoutLoneDate,
  withoutStaleCopies,
} from './etags.ts';
import { prunedHeaders, skippedHeaders, upstreamHeaders } from './messages.ts';
import type { PrunedHosts } from './pruned-hosts.ts';
import { type BodyUses, refuseWriteBack, usesOf } from './upload.ts';

/** What all requests of one proxy, or of one wrapped `fetch`, share. The pruner has a store. */
export interface Wire {
  pruner: Pruner;
  prunedHosts: PrunedHosts;
  settings: { dryRun: boolean };
}

/** How one request's bytes travel. It decides nothing. */
export interface Transport {
  /** Absent if the request has no body. Gives the body, if it has a use and can be read ahead of sending it. */
  readUpload?: ((uses: BodyUses) => Promise<Buffer | undefined>) | undefined;
  /** `redirectedTo` is given if the transport has followed a redirect by itself. */
  send(headers: string[]): Promise<ResponseHead & { redirectedTo?: Target | undefined }>;
  /** Why the response's body cannot be read whole, as far as its head tells. */
  whyUnreadable(): Reason | undefined;
  /** The response's whole body, decoded. It can still be passed on afterwards. */
  read(): Promise<Buffer | Reason>;
}

/** What the client gets: these headers, and then `body` or, where there is a `reason`, the upstream's own. */
export interface Ending {
  headers: string[];
  body?: Buffer;
  /** What `body` was cut from. */
  original?: Buffer;
  reason?: Reason;
  /** The cut of a body of `from` bytes. In a dry run it is only reported. */
  cut?: (Replay & { from: number }) | undefined;
}

/** Shared, since the dashboard keeps that of each request. */
const recoveryAt = memoised((prefix) => ({ prefix }));

export class Life {
  /** Set as soon as the request has been matched, for whoever logs it. */
  matched: MatchedRequest | undefined;
  readonly #wire: Wire;
  readonly #originalsUrl: string;
  #request: RequestHead;

  /** Originals are served below `originalsUrl`. */
  constructor(wire: Wire, request: Omit<RequestHead, 'recovery'>, originalsUrl: string) {
    this.#wire = wire;
    this.#originalsUrl = originalsUrl;
    // The spread comes last, or V8 makes a new hidden class for every request, and each read of it is slow.
    this.#request = { recovery: recoveryAt(originalsUrl), ...request };
  }

  get request(): RequestHead {
    return this.#request;
  }

  /** Rejects with a Problem if the request is refused or fails. */
  async lead(transport: Transport): Promise<Ending> {
    const { pruner, prunedHosts, settings } = this.#wire;
    const store = pruner.store as OriginalStore;
    this.#match();
    if (transport.readUpload) await this.#checkUpload(transport.readUpload);
    let { target, headers } = this.#request;
    let variant = this.#variant();
    if (revalidatesPruned(headers)) headers = await withoutStaleCopies(store, target, headers, variant);
    else if (variant && !settings.dryRun) headers = withoutLoneDate(headers);

    const head = await transport.send(upstreamHeaders(headers, variant !== undefined));
    if (head.redirectedTo) {
      this.#match({ target: head.redirectedTo });
      variant = this.#variant();
    }
    const { choice, ruled, hasPack } = this.matched as MatchedRequest;
    const pass = (reason: Reason, asPruned = head.status === 304 && confirmsPruned(headers, head.headers)): Ending => ({
      headers: skippedHeaders(head.headers, ruled ? reason : undefined, asPruned ? variant : undefined),
      reason,
    });
    if (typeof choice === 'string') return pass(choice);
    const exemption = exemptionByResponse(head, choice.reader, choice.ignoreNoTransform) ?? transport.whyUnreadable();
    if (exemption) return pass(exemption);
    if (this.#request.method === 'HEAD') return pass('method', !settings.dryRun);

    const bytes = await transport.read();
    if (typeof bytes === 'string') return pass(bytes);
    const draft = await pruner.cut({ format: 'json', bytes, type: headerOf(head.headers, 'content-type') }, choice);
    const outcome = await pruner.commit(draft);
    if (outcome.kind === 'skipped') return pass(outcome.reason);
    const cut = { choice, outcome, from: bytes.length };
    if (settings.dryRun) return { ...pass('dry-run'), cut };

    const edited = prunedHeaders(head.headers, variant as string, cut.from, outcome, this.#originalsUrl);
    noteCopy(store, target, edited, outcome.handle as string);
    if (!hasPack) prunedHosts.add(this.#request.target);
    return { headers: edited, body: outcome.body, original: bytes, cut };
  }

  #match(learnt?: Partial<RequestHead>): void {
    if (learnt) this.#request = { ...this.#request, ...learnt };
    this.matched = matchRequest(this.#wire.pruner.rules, this.#request);
  }

  #variant(): string | undefined {
    const { choice } = this.matched as MatchedRequest;
    return typeof choice === 'string' ? undefined : variantOf(choice);
  }

  /** Refuses a write that holds a cut document. A search is matched again, since its body may name fields. */
  async #checkUpload(read: NonNullable<Transport['readUpload']>): Promise<void> {
    const { pruner, prunedHosts, settings } = this.#wire;
    const { ruled, choice } = this.matched as MatchedRequest;
    const { target, headers } = this.#request;
    const searched = typeof choice !== 'string';
    const uses = usesOf(headers, { checked: (ruled || prunedHosts.has(target)) && !settings.dryRun, searched });
    const body = await read(uses);
    if (body && uses.checked) await refuseWriteBack(pruner, body);
    if (searched) this.#match({ body: (uses.searched && body) || 'unread' });
  }
}

// The one object behind every way in. An adapter gives it facts, and turns what comes back into its own kind of reply.
import { Problem } from '../http/errors.ts';
import { HANDLE, type HandleMaker } from '../originals/handles.ts';
import type { Original, OriginalStore, Secrecy } from '../originals/store.ts';
import type { OutcomeListener } from '../report/listener.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { type Provenance, secrecyOf } from '../rules/secrets.ts';
import type { JobLimits } from '../workers/job.ts';
import { type Chosen, draftsWithin } from './budget.ts';
import { type Choice, choose } from './choose.ts';
import type { Document } from './document.ts';
import { type Draft, draftOf, type Replay, receivedOf, type Workshop } from './draft.ts';
import type { Budget, Outcome, Reader, Source } from './engine.ts';
import { findWriteBack, type WriteBack } from './guard/guard.ts';
import { ShownDocuments } from './guard/shown.ts';

export interface Originals {
  store: OriginalStore;
  handleOf: HandleMaker;
}

export interface PrunerParts {
  /** The rules in force at this moment. */
  rules(): RuleSet;
  /** Absent where the caller has the original, as the `prune` command's does. */
  originals?: Originals | undefined;
  /** Absent where nothing is counted or logged. */
  listener?: OutcomeListener<Replay> | undefined;
  /** How long a worker may take over one job, in milliseconds. */
  workTimeout: number;
  /** The response that its documents are picked out of. They are as secret as that is. */
  whole?: { source: Provenance; body: Buffer } | undefined;
}

export interface Counting {
  /** For an output past an agent's cap: all that the model would have got of it without us. */
  preview?: Buffer | undefined;
  /** It repeats something whose saving has been counted already. */
  uncounted?: boolean | undefined;
}

export class Pruner {
  readonly #parts: PrunerParts;
  readonly #shown: ShownDocuments;

  constructor(parts: PrunerParts, shown = new ShownDocuments()) {
    this.#parts = parts;
    this.#shown = shown;
  }

  /** The same pruner for another way in, which has its own counts or its own patience, or for the parts of one response. */
  with(parts: Partial<Pick<PrunerParts, 'listener' | 'workTimeout' | 'whole'>>): Pruner {
    return new Pruner({ ...this.#parts, ...parts }, this.#shown);
  }

  get rules(): RuleSet {
    return this.#parts.rules();
  }

  get store(): OriginalStore | undefined {
    return this.#parts.originals?.store;
  }

  limits(signal?: AbortSignal): JobLimits {
    return { timeoutMs: this.#parts.workTimeout, signal };
  }

  choose(source: Source, reader: Reader): Choice {
    return choose(this.rules, source, reader);
  }

  /** Cuts and marks a document. It has no side effects: the reader may have the draft only after `commit`. */
  cut(document: Document, choice: Choice, signal?: AbortSignal): Promise<Draft> {
    return draftOf(this.#workshop(signal), document, choice);
  }

  /** As `cut`, for several documents that share a budget. */
  cutAll(all: Chosen[], budget: Budget, signal?: AbortSignal): Promise<Draft[]> {
    return draftsWithin(this.#workshop(signal), all, budget);
  }

  /** Stores a draft's original, and counts its saving. If it cannot be stored, the cut does not stand. */
  async commit(draft: Draft): Promise<Outcome> {
    return (await this.commitAll([draft])) ? draft.outcome : { kind: 'skipped', reason: 'not-stored' };
  }

  /** As `commit`, for the drafts of one result, which stand or fall together. */
  async commitAll(drafts: Draft[], { preview, uncounted }: Counting = {}): Promise<boolean> {
    const cuts = drafts.filter(({ outcome }) => outcome.kind === 'pruned' && outcome.handle);
    for (const { originals, choice, outcome, call } of cuts) {
      const { source } = choice;
      const secrecy = (): Secrecy =>
        this.#secrecyOf([{ ...source, rule: outcome.rule }, ...(source.mixedWith ?? []), call]);
      for (const [handle, original] of originals) if (!(await this.store?.put(handle, original, secrecy))) return false;
    }
    for (const { outcome } of cuts as Replay[]) this.#shown.add(outcome.handle as string, outcome.body);
    // A result of several documents has only one preview.
    if (!uncounted)
      for (const [at, cut] of cuts.entries()) this.#count(cut, at === 0 ? preview : preview?.subarray(0, 0));
    return true;
  }

  /** All three steps, for a reader who is sure to get what comes of them. */
  async prune(document: Document, source: Source, reader: Reader, signal?: AbortSignal): Promise<Outcome> {
    return this.commit(await this.cut(document, this.choose(source, reader), signal));
  }

  /** Stores a document that no cut's marker leads to, and gives its handle if that worked. */
  async keep(original: Original): Promise<string | undefined> {
    const handle = await this.#parts.originals?.handleOf(original.body);
    return handle && (await this.store?.put(handle, original, () => this.#secrecyOf([]))) ? handle : undefined;
  }

  /** `askAgain` tells the reader how to repeat the request with pruning off, should the original be gone. */
  async original(handle: string, askAgain: string): Promise<Original> {
    const reading = HANDLE.test(handle) ? this.store?.get(handle) : undefined;
    const original = await reading?.catch(() => {
      throw new Problem(
        'store-unavailable',
        `The store of originals is not answering. Try again shortly, or ${askAgain}.`,
      );
    });
    if (original) return original;
    throw new Problem('original-expired', `This original has expired or never existed. Do not retry: ${askAgain}.`);
  }

  /** Counts what a reader got of an original against the saving of its cut. */
  countFetch(handle: string, body: Buffer): void {
    this.#parts.listener?.fetched?.(handle, body);
  }

  /** Whether a write would save something that we cut. With `marksOnly`, a part that has none of our keys passes. */
  findWriteBack(write: Buffer, { marksOnly = false } = {}): Promise<WriteBack | undefined> {
    return findWriteBack(write, marksOnly ? undefined : this.#shown, this.store);
  }

  #secrecyOf(sources: (Provenance | undefined)[]): Secrecy {
    const { source, body } = this.#parts.whole ?? {};
    return {
      ...secrecyOf(
        this.rules,
        [...sources, source].filter((each) => each !== undefined),
      ),
      whole: body,
    };
  }

  #count(draft: Draft, preview: Buffer | undefined): void {
    const { choice, outcome } = draft as Replay;
    const { rule, handle = '', losses } = outcome;
    const host = choice.source.target?.authority ?? '';
    const partial = Boolean(losses.lists?.size || losses.records || losses.blocks || losses.tail || losses.everything);
    const saving = { host, rule, handle, original: draft.bytes, pruned: receivedOf(draft), preview, partial };
    this.#parts.listener?.pruned?.(saving, { choice, outcome });
  }

  #workshop(signal: AbortSignal | undefined): Workshop {
    const { originals, listener } = this.#parts;
    return { limits: this.limits(signal), handleOf: originals?.handleOf, crashed: (stack) => listener?.crashed(stack) };
  }
}

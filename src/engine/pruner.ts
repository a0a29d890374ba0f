// The one object behind every way in. An adapter gives it facts, and turns what comes back into its own kind of reply.
import { Problem } from '../http/errors.ts';
import { HANDLE, type HandleMaker } from '../originals/handles.ts';
import type { Original, OriginalStore, Secrecy } from '../originals/store.ts';
import type { Apart, OutcomeListener } from '../report/listener.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { type Provenance, secrecyOf } from '../rules/secrets.ts';
import type { JobLimits } from '../workers/job.ts';
import { type Chosen, draftsWithin } from './budget.ts';
import type { Document } from './document.ts';
import { type Draft, draftOf, type Pass, type Replay, receivedOf, type Workshop } from './draft.ts';
import type { Budget, Outcome, Reader, Source } from './engine.ts';
import { findWriteBack, type WriteBack } from './guard/guard.ts';
import { ShownDocuments } from './guard/shown.ts';
import { fitsBudget } from './jobs.ts';
import { type Choice, choose } from './policy/choose.ts';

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
  listener?: OutcomeListener<Replay, Pass> | undefined;
  /** How long a worker may take over one job, in milliseconds. */
  workTimeout: number;
  /** The response that its documents are picked out of. They are as secret as that is. */
  whole?: { source: Provenance; body: Buffer } | undefined;
  /** What the reader's client lets through. Of a larger result the model would have got only a preview. */
  cap?: Budget | undefined;
  /** The model itself wrote the documents, as a tool's arguments. */
  written?: boolean | undefined;
}

export interface Counting {
  /** The agent has found the output past its cap, so without us the model would have got only a preview. */
  previewed?: boolean | undefined;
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
  with(parts: Partial<Omit<PrunerParts, 'rules' | 'originals'>>): Pruner {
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
    const stored = await this.commitAll([draft]);
    const outcome: Outcome = stored ? draft.outcome : { kind: 'skipped', reason: 'not-stored' };
    const { choice, format, bytes } = draft;
    if (outcome.kind === 'skipped') this.notePass({ choice, reason: outcome.reason, format, size: bytes.length });
    return outcome;
  }

  /** Lists an answer that its reader got as it was. */
  notePass(pass: Pass | undefined): void {
    if (pass) this.#parts.listener?.passed?.({ ...pass, choice: this.#located(pass.choice) });
  }

  /** As `commit`, for the drafts of one result, which stand or fall together. */
  async commitAll(drafts: Draft[], { previewed, uncounted }: Counting = {}): Promise<boolean> {
    const cuts = drafts.filter(({ outcome }) => outcome.kind === 'pruned' && outcome.handle);
    for (const { originals, choice, outcome, call } of cuts) {
      const { source } = choice;
      const secrecy = (): Secrecy =>
        this.#secrecyOf([{ ...source, rule: outcome.rule }, ...(source.mixedWith ?? []), call]);
      for (const { handle, original } of originals)
        if (!(await this.store?.put(handle, original, secrecy))) return false;
    }
    for (const { outcome } of cuts as Replay[]) this.#shown.add(outcome.handle as string, outcome.body);
    if (uncounted || cuts.length === 0) return true;
    const pastCap = previewed || (this.#parts.cap !== undefined && (await this.#isPastCap(drafts)));
    for (const cut of cuts) this.#count(cut, pastCap);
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

  /** A document that is picked out of a response is listed under that response's URL. */
  #located(choice: Choice): Choice {
    const target = this.#parts.whole?.source.target;
    return target && !choice.source.target ? { ...choice, source: { ...choice.source, target } } : choice;
  }

  /** In doubt it is, since then no saving is claimed. */
  async #isPastCap(drafts: Draft[]): Promise<boolean> {
    const text = drafts.map(({ bytes }) => bytes).join('\n');
    return !(await fitsBudget(text, this.#parts.cap ?? {}, this.limits()).catch(() => false));
  }

  #count(draft: Draft, pastCap: boolean): void {
    const { outcome, format, result } = draft as Replay;
    const { rule, handle = '', losses } = outcome;
    const choice = this.#located(draft.choice);
    const host = choice.source.target?.authority ?? '';
    const partial = losses.lists?.size || losses.records || losses.blocks || losses.tail || losses.everything;
    const capped = pastCap ? (partial ? 'fitted' : 'completed') : undefined;
    const apart: Apart | undefined = this.#parts.written ? 'written' : capped;
    const saving = { host, rule, handle, original: draft.bytes, pruned: receivedOf(draft), apart };
    this.#parts.listener?.pruned?.(saving, { choice, outcome, format, result });
  }

  #workshop(signal: AbortSignal | undefined): Workshop {
    const { originals, listener } = this.#parts;
    return { limits: this.limits(signal), handleOf: originals?.handleOf, crashed: (stack) => listener?.crashed(stack) };
  }
}

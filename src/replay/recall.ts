// What a model would have seen in one conversation, and so which of the values that it wrote a cut would have hidden.
import { jsonOfOriginal } from '../engine/document.ts';
import type { Draft } from '../engine/draft.ts';
import { unfoldBytes } from '../prune/fold/unfold.ts';
import { isJson } from '../prune/validate.ts';
import { holdsWord, idsIn, isCommonWord, scalarsIn, unescaped, valuesOf, wordsIn } from './values.ts';

/** More than any model's context holds. What is older is forgotten, so that memory does not grow with a conversation. */
const REMEMBERED_CHARACTERS = 8 << 20;
/** What remembering a text or a value costs, beside its characters. */
const OVERHEAD = 100;

/** `Origin` is whatever the caller needs to know of the result that a value was cut from. */
export interface Hidden<Origin> {
  value: string;
  draft: Draft;
  origin: Origin;
}

interface Memory {
  texts: string[];
  /** The values that it hid, each with the word that it is filed under. */
  filed: [word: string, value: string][];
  draft?: Draft;
  size: number;
}

/** What a cut document shows once it is unfolded, and the original's values that are not plainly among that. */
function compare({ bytes, outcome }: Draft): { shown: string; missing: Set<string> } {
  if (outcome.kind !== 'pruned') return { shown: '', missing: new Set() };
  const scalars = isJson(outcome.body) ? [...scalarsIn(unfoldBytes(outcome.body))] : undefined;
  const kept = new Set(scalars?.map(({ text }) => text) ?? idsIn(outcome.body.toString()));
  const missing = new Set<string>();
  const add = (values: string[]): void => {
    for (const value of values) if (!kept.has(value)) missing.add(value);
  };
  const json = outcome.losses.notation || isJson(bytes) ? jsonOfOriginal(bytes) : undefined;
  if (!json) add(idsIn(bytes.toString()));
  else for (const scalar of scalarsIn(json)) if (!kept.has(scalar.text)) add(valuesOf(scalar));
  return { shown: [...kept].join('\n'), missing };
}

export class Recall<Origin> {
  /** Oldest first. */
  readonly #memories = new Set<Memory>();
  /** By one word of each value, so that a text is searched only for values that it may hold. */
  readonly #hidden = new Map<string, Map<string, Hidden<Origin>>>();
  #size = 0;

  /** The model reads a text. */
  show(text: string): void {
    this.#remember({ texts: text.includes('\\') ? [text, unescaped(text)] : [text], filed: [], size: 0 });
  }

  /** The model gets a document in its cut form. */
  cut(draft: Draft, origin: Origin): void {
    const { shown, missing } = compare(draft);
    const memory: Memory = { texts: [shown], filed: [], draft, size: 2 * draft.bytes.length };
    for (const value of missing) {
      const word = this.#rarestWordOf(value);
      if (word === undefined) continue;
      const values = this.#hidden.get(word) ?? new Map();
      this.#hidden.set(word, values.set(value, { value, draft, origin }));
      memory.filed.push([word, value]);
      memory.size += OVERHEAD;
    }
    this.#remember(memory);
  }

  /** The model writes a text. Gives the values in it that only a cut result had held. */
  write(text: string): Hidden<Origin>[] {
    const used = new Map<string, Hidden<Origin>>();
    for (const word of this.#hidden.size > 0 ? new Set(wordsIn(text)) : []) {
      for (const [value, hidden] of this.#hidden.get(word) ?? []) {
        if (!holdsWord(text, value)) continue;
        this.#unfile(word, value);
        if (!isCommonWord(value) && !this.#hasShown(value)) used.set(value, hidden);
      }
    }
    // What a model has written, it can read.
    this.show(text);
    const all = [...used.values()];
    // An id in a link that was copied whole is no second loss.
    const longer = all.filter(({ value }) => idsIn(value)[0] !== value);
    return all.filter(({ value }) => !longer.some((other) => other.value !== value && holdsWord(other.value, value)));
  }

  #rarestWordOf(value: string): string | undefined {
    const sizeOf = (word: string): number => this.#hidden.get(word)?.size ?? 0;
    const words = wordsIn(value).sort((one, other) => other.length - one.length);
    return words.slice(0, 8).sort((one, other) => sizeOf(one) - sizeOf(other))[0];
  }

  #hasShown(value: string): boolean {
    return [...this.#memories].findLast(({ texts }) => texts.some((text) => holdsWord(text, value))) !== undefined;
  }

  #unfile(word: string, value: string): void {
    const values = this.#hidden.get(word);
    if (values?.delete(value) && values.size === 0) this.#hidden.delete(word);
  }

  #remember(memory: Memory): void {
    memory.size += memory.texts.reduce((sum, { length }) => sum + length, OVERHEAD);
    this.#size += memory.size;
    this.#memories.add(memory);
    for (const oldest of this.#memories) {
      if (this.#size <= REMEMBERED_CHARACTERS || oldest === memory) break;
      this.#memories.delete(oldest);
      this.#size -= oldest.size;
      for (const [word, value] of oldest.filed) {
        if (this.#hidden.get(word)?.get(value)?.draft === oldest.draft) this.#unfile(word, value);
      }
    }
  }
}

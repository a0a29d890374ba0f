import type { Original } from '../originals/store.ts';
import type { Answer } from './answer.ts';
import type { Keeper } from './kit.ts';

/** A payload as it was given, with the reason why. */
export function uncut(payload: Answer, reason: string): Answer {
  const size = Buffer.byteLength(payload.text);
  return { ...payload, figures: { status: 'skipped', reason, from: size, to: size } };
}

export interface Cut {
  whole: Answer;
  smaller: Answer;
  rule: string;
  handle: string;
  original: Original;
}

/** The one gate that every cut passes: it stands only if it saves something and its original is in the store. */
export async function settle({ store }: Keeper, { whole, smaller, rule, handle, original }: Cut): Promise<Answer> {
  const from = Buffer.byteLength(whole.text);
  const to = Buffer.byteLength(smaller.text) + Buffer.byteLength(smaller.aside ?? '');
  if (to >= from) return uncut(whole, 'no-saving');
  if (!(await store.put(handle, original))) return uncut(whole, 'not-stored');
  return { ...smaller, figures: { status: 'pruned', rule, from, to, handle } };
}

/** Stores a text, and returns its handle if that worked. */
export async function keepText(
  { store, handleOf }: Keeper,
  text: string,
  type = 'text/plain; charset=utf-8',
): Promise<string | undefined> {
  const body = Buffer.from(text);
  const handle = await handleOf(body);
  return (await store.put(handle, { body, type })) ? handle : undefined;
}

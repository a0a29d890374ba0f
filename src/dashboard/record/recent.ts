// This process's latest requests. The collector copies every new object that is kept, which on a busy proxy cost more
// than cutting the JSON. So a request leaves few here: it takes over an older one's slot, and shares its choice.
import type { Replay } from '../../engine/draft.ts';
import type { Attempt } from '../../engine/policy/attempts.ts';
import type { Choice } from '../../engine/policy/choose.ts';
import type { Entry } from '../../report/entry.ts';
import type { Sighting } from '../../report/reporter.ts';
import { type Cut, cutOf } from './cut.ts';
import { type Row, rowOf } from './row.ts';

/** A cut that this process made. Without `cut`, the original must be pruned again by `choice` to show it. */
export interface Remembered {
  handle: string;
  choice: Choice;
  cut: Cut | undefined;
}

interface Slot {
  number: number;
  time: number;
  entry: Entry;
  seen: Sighting;
  handle: string | undefined;
  choice: Choice | undefined;
  cut: Cut | undefined;
  row: Row | undefined;
}

const SLOTS = 500;
/** A tool's result is small, and cannot always be made again from its original, so the latest are held up to this size. */
const HELD = { count: 200, bytes: 1 << 20 };

/** A client's choice that only its attempts, its level and its marker's address tell from another. */
const isPlain = ({ reader }: Choice): boolean => reader.kind === 'client' && !reader.budget && !reader.relink;

const cutAlike = (a: Choice, b: Choice): boolean =>
  a.reader.level === b.reader.level &&
  a.reader.recovery === b.reader.recovery &&
  a.attempts.length === b.attempts.length &&
  a.attempts.every((attempt, at) => attempt === b.attempts[at]);

export class RecentRequests {
  readonly #slots: Slot[] = [];
  /** The latest plain choice that begins with each attempt. */
  readonly #choices = new WeakMap<Attempt, Choice>();
  #added = 0;

  add(number: number, time: number, entry: Entry, seen: Sighting, replay: Replay | undefined): void {
    const older = this.#slots[(this.#added - HELD.count) % SLOTS];
    if (older) older.cut = undefined;
    const at = this.#added++ % SLOTS;
    const slot = this.#slots[at] ?? ({} as Slot);
    this.#slots[at] = slot;
    const held = replay && replay.choice.reader.kind !== 'client' && replay.outcome.body.length <= HELD.bytes;
    slot.number = number;
    slot.time = time;
    slot.entry = entry;
    slot.seen = seen;
    slot.handle = replay?.outcome.handle;
    slot.choice = replay && this.#shared(replay.choice);
    slot.cut = held ? cutOf(replay) : undefined;
    slot.row = undefined;
  }

  /** In no order. `idOf` names a request by its number. */
  all(idOf: (number: number) => string): { row: Row; remembered: Remembered | undefined }[] {
    return this.#slots.map((slot) => {
      const { number, time, entry, seen, handle, choice, cut } = slot;
      slot.row ??= rowOf(idOf(number), time, entry, seen);
      return { row: slot.row, remembered: choice && { handle: handle as string, choice, cut } };
    });
  }

  /** An earlier choice that makes the same bytes of a document as this one, or else this one. */
  #shared(choice: Choice): Choice {
    const [first] = choice.attempts;
    if (!first || !isPlain(choice)) return choice;
    const earlier = this.#choices.get(first);
    if (earlier && cutAlike(earlier, choice)) return earlier;
    this.#choices.set(first, choice);
    return choice;
  }
}

// The last step of unfolding: each `{"_json":V}` becomes a string again.
import { JSON_KEY, MAX_FOLD_DEPTH } from './format.ts';
import { Output } from './output.ts';
import { Tape } from './tape.ts';
import { UnfoldError } from './unfold-error.ts';

function write(tape: Tape, value: number, limit: number, nesting: number): Buffer {
  if (nesting > MAX_FOLD_DEPTH) throw new UnfoldError(`${JSON_KEY} nests more than ${MAX_FOLD_DEPTH} levels deep`);
  const output = new Output(tape.size(value), limit);
  let from = tape.start(value);
  for (let inner = value, end = tape.next(value); inner < end; ) {
    const json = tape.isObject(inner) ? tape.member(inner, JSON_KEY) : undefined;
    if (json === undefined) {
      inner++;
      continue;
    }
    if (tape.childCount(inner) > 1) throw new UnfoldError(`${JSON_KEY} must be the only key of its object`);
    output.copy(tape, from, tape.start(inner));
    output.text(JSON.stringify(write(tape, json, limit, nesting + 1).toString()));
    from = tape.end(inner);
    inner = tape.next(inner);
  }
  output.copy(tape, from, tape.end(value));
  return output.bytes;
}

/** `bytes` is valid and minified. */
export const closeJsonStrings = (bytes: Buffer, limit: number): Buffer => write(new Tape(bytes), 0, limit, 0);

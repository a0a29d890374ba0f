/**
 * What the scanner asks of an automaton over keys. A verdict is one integer: a state number above STATE_SHIFT, and
 * the flags of verdict.ts. Array items inherit the verdict of their array, which is how paths look through arrays.
 */
export interface Machine {
  /** Names this machine's entries in the scanner's key cache. */
  readonly id: number;
  readonly root: number;
  /** Called only the first time that the scanner meets this key in this state. */
  step(state: number, key: string): number;
  /** For a member whose verdict has IF_DEFAULT: whether its value, which lies between these offsets, is a default. */
  isDefault?(state: number, bytes: Buffer, start: number, end: number): boolean;
}

let machines = 0;

export function nextMachineId(): number {
  return ++machines;
}

// Shared by the scanner, which is AssemblyScript, and the machines that it asks.

/** Cut the member. */
export const CUT = 1;
/** No key below changes anything, so none is looked up. */
export const SETTLED = 2;
/** Cut the member unless a member inside it is kept. */
export const SEARCH = 4;
/** Cut the member if it is `null`, `""`, `[]` or `{}`, once its inside has been pruned. */
export const IF_EMPTY = 8;
/** Cut the member if it is an http or https URL. */
export const IF_LINK = 16;
/** The member shows that the document is of the kind that the plan was written for. */
export const EXPECTED = 32;
/** The member is a marker: the document has been pruned before. */
export const MARKED = 64;
/** Report the value to the observer. */
export const WATCH = 128;
/** Cut the member if it is `null` or `""`. */
export const IF_NULL = 256;
/** Cut the member if the machine says that it has its default value. */
export const IF_DEFAULT = 512;
export const STATE_SHIFT = 10;

export const MAX_DEPTH = 100_000;

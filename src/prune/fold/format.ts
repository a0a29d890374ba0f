// The names and limits that folding and unfolding share. docs/dense.md describes the format.

export const FOLDED_KEY = '_folded';
export const SAME_KEY = '_same';
export const COLUMNS_KEY = '_columns';
export const ROWS_KEY = '_rows';
export const COUNT_KEY = '_count';
export const JSON_KEY = '_json';

/** A document that has one of these keys of its own is not folded. */
export const DEVICE_KEYS = [FOLDED_KEY, SAME_KEY, COLUMNS_KEY, ROWS_KEY, COUNT_KEY, JSON_KEY];

/** A shorter list is no table. */
export const LEAST_ROWS = 4;
/** A reader has to count along a row to find a value's column. */
export const MAX_COLUMNS = 12;
/** A table of this many rows says how many it has. */
export const COUNTED_ROWS = 10;

/** A shorter string is quicker to read again than to look up. */
export const LEAST_SAME_CHARACTERS = 100;

/** No larger document is folded. */
export const MAX_FOLDED_BYTES = 64 * 2 ** 20;
/** Unfolding refuses to make more than this, which leaves room for the marker in anything that we fold. */
export const MAX_UNFOLDED_BYTES = 65 * 2 ** 20;

/** Reading `_folded` takes far more memory than its bytes. No larger one is written or read. */
export const MAX_LEGEND_BYTES = 2 * 2 ** 20;

/** Nothing is folded below this many levels: its path would cost more than a reader can be asked to follow. */
export const MAX_FOLD_DEPTH = 32;

/** In a pattern, the name of a field in braces. Splitting a pattern by it leaves the names at the odd places. */
export const PLACEHOLDER = /\{(\w+)\}/;

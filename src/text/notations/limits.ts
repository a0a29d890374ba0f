/** A Python literal or YAML that nests deeper is left as it is. */
export const MAX_NESTING = 100;

/**
 * A number that JSON can hold as it is written. Printers give an exponent its sign, so `1234e56` is a word, such as the
 * start of a hash.
 */
export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]\d+)?$/;

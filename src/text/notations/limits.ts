/** A Python literal or YAML that nests deeper is left as it is. */
export const MAX_NESTING = 100;

/**
 * A number that JSON can hold as it is written. Printers give an exponent its sign, and write out any number below 1e+10
 * or pad its exponent. So `1234e56`, which may start a hash, is a word.
 */
export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE](?:\+\d\d+|-\d+))?$/;

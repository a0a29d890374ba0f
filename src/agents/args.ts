// Reads and adds to the arguments of an agent or a server.

/** The values of an option, by any of its spellings. A `variadic` one takes every word up to the next option. */
export function valuesAfter(args: string[], flags: string[], variadic = false): string[] {
  const values = args.flatMap((arg, at) => {
    const [flag = '', ...joined] = arg.split('=');
    if (!flags.includes(flag)) return [];
    if (joined.length > 0) return joined.join('=');
    const end = args.findIndex((word, index) => index > at + 1 && (!variadic || word.startsWith('-')));
    return args.slice(at + 1, end < 0 ? undefined : end);
  });
  return values.filter(Boolean);
}

/**
 * Adds options where the agent takes them for its own: last, since a wrapper's words come first, but before a `--`.
 * `program` finds the agent among those words. A subcommand starts no conversation, and would refuse the options.
 */
export function withOptions(args: string[], options: string[], program: RegExp, subcommands: string[]): string[] {
  const prompt = args.findIndex((arg) => /^(-p|-i|--prompt|--print|--interactive)$/.test(arg));
  const own = args.slice(0, prompt < 0 ? undefined : prompt).findIndex((arg) => program.test(arg)) + 1;
  if (subcommands.includes(args[own] ?? '')) return args;
  const end = args.indexOf('--', own);
  return args.toSpliced(end < 0 ? args.length : end, 0, ...options);
}

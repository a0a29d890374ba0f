// Reads and adds to the arguments of an agent that takes our hook by a flag.

/** The values of an option, by any of its spellings. A `variadic` one takes every word up to the next option. */
export function valuesAfter(args: string[], flags: string[], variadic = false): string[] {
  let open = false;
  return args.flatMap((arg) => {
    if (!arg.startsWith('-')) {
      const taken = open ? [arg] : [];
      open &&= variadic;
      return taken;
    }
    const [flag = '', ...value] = arg.split('=');
    open = flags.includes(flag) && value.length === 0;
    return flags.includes(flag) && !open ? value.join('=') : [];
  });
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

// The arguments of pi that bring extensions. Our own extension loads this, and none of the readers of settings.
import { valuesAfter } from '../args.ts';

export const extensionsIn = (args: string[]): string[] => valuesAfter(args, ['-e', '--extension']);

export const argsThatMatter = (args: string[]): string[] => extensionsIn(args).map((path) => `--extension=${path}`);

// The kinds of value in a pack, as people write them.
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { parsePath } from '../prune/paths.ts';
import { suggesting } from './yaml-file.ts';

export const strict = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, suggesting(Object.keys(shape)));

/** A list, or a lone value for a list of one. */
export const many = <Value>(item: z.ZodType<Value>): z.ZodType<Value[]> =>
  z.union([z.array(item), item.transform((value) => [value])]);

export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const name = text.pipe(z.string().regex(/^[\w.-]+$/, 'use only letters, digits, dots, dashes and underscores'));
export const count = z
  .union([z.int(), z.string().regex(/^\d+$/, 'write a whole number').transform(Number)])
  .pipe(z.int().min(1, 'write 1 or more'));
export const word = <const Words extends string>(words: Words[]): z.ZodType<Words> =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(words));

function checkPath(path: string, context: z.RefinementCtx): void {
  try {
    if (/(?<!\\), /.test(path)) throw new Error('this is one path with a comma in it; put a list in [brackets]');
    parsePath(path);
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as Error).message });
  }
}

const path = text.superRefine(checkPath);
export const pathKey = z.string().superRefine(checkPath);

/** Paths, where `prefix: [a, b]` stands for `prefix.a` and `prefix.b`. */
export const paths: z.ZodType<string[]> = z
  .lazy(() => {
    const group = z
      .record(pathKey, paths)
      .transform((groups) =>
        Object.entries(groups).flatMap(([prefix, list]) => list.map((rest) => `${prefix}.${rest}`)),
      );
    return many(z.union([path.transform((one) => [one]), group])).transform((lists) => lists.flat());
  })
  .meta({ id: 'paths' });

export const host = z.string().transform((typed, context) => {
  const [, domain = '', port = ''] = /^(\[[\da-f:.]+\]|[^\s/:,@]+?)\.?(:\d+)?$/i.exec(typed.trim()) ?? [];
  const ascii = domainToASCII(domain);
  if (ascii === '') {
    const message = 'write one host, as in api.acme.test, "*.acme.test" or localhost:3000, with no scheme or path';
    context.addIssue({ code: 'custom', message });
  } else if (ascii.includes('*') && !/^([^*]+\.)?\*\.[^*]+$/.test(ascii)) {
    const message = 'write one host with one *, for a whole label, as in "*.acme.test" or "api.*.acme.test"';
    context.addIssue({ code: 'custom', message });
  }
  return `${ascii}${port}`;
});

export const urlPath = z
  .string()
  .regex(/^[^?]*$/, 'leave the query out of a path; match it with `query`')
  .refine((value) => !value.includes('://'), 'write only the path; the host belongs in `hosts`');

const settingValues = z.record(pathKey, z.json());
const namedDefaults = path.refine(
  (text) => /<[\w-]+>$/.test(text),
  'give the path its default, as in { locked: false }, or end it in the <name> of some defaults',
);
export const defaults = many(z.union([settingValues, namedDefaults])).meta({ id: 'defaults' });

export type WrittenDefaults = z.output<typeof defaults>;

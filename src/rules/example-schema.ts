import { z } from 'zod';
import { paths, strict, text } from './schema-values.ts';

const expectation = strict({
  rule: z.string().optional().describe('The rule that must act, as pack/id, or the reason that none does'),
  keeps: paths.default([]).describe('These must stay as they are'),
  cuts: paths.default([]).describe('These must go'),
}).refine(({ rule, keeps, cuts }) => rule || keeps.length + cuts.length > 0, 'give `keeps`, `cuts` or `rule`');

export const exampleSchema = strict({
  about: text.optional(),
  url: z
    .string()
    .refine(
      (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
      'write a whole URL, as in https://api.acme.test/orders',
    )
    .optional(),
  method: z.string().toUpperCase().optional(),
  tool: z.string().optional().describe('The name of the MCP tool that gave the response'),
  command: z.string().optional().describe('The shell command that printed the response. It is never run'),
  input: z.json().optional().describe("The tool's arguments, or the request's body"),
  body: z.json().describe('The response: its data, or its JSON as text'),
  safe: expectation.optional(),
  lean: expectation.optional(),
}).refine(({ safe, lean }) => safe ?? lean, 'say what must stay and go, under `lean` or `safe`');

export type Example = z.output<typeof exampleSchema>;

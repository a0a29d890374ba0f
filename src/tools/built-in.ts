// The tools' definitions. A client lists them as it starts, so each one's work is loaded only when it is called.
import { z } from 'zod';
import { countTokensNow } from '../engine/jobs.ts';
import { LEVELS } from '../rules/packs.ts';
import { stripAnsi } from '../text/ansi.ts';
import { expandTool, maxTokens } from './expand-tool.ts';
import { RateLimit } from './fetch/rate-limit.ts';
import { ownTool, type Work } from './own-tool.ts';
import type { ToolServices } from './services.ts';
import type { Tool } from './tool.ts';

const MAX_NAMES = 200;
const MAX_NAME_CHARS = 200;
const MAX_URL_CHARS = 65_536;

// Limits are refinements, which stay out of the schema that every model must read.
const upTo = (most: number): z.ZodString =>
  z.string().refine(({ length }) => length > 0 && length <= most, `write from 1 to ${most} characters`);

const url = z.string().refine(({ length }) => length <= MAX_URL_CHARS, `write at most ${MAX_URL_CHARS} characters`);
const source = url.optional().describe('Where it came from; picks the rule');
const few = (names: object): boolean => Object.keys(names).length <= MAX_NAMES;
const tooMany = `give at most ${MAX_NAMES} names`;
const name = upTo(MAX_NAME_CHARS);

const choosing = {
  signals: z.array(name).refine(few, tooMany).optional().describe('Keep only these keys (any depth) or dotted paths'),
  aliases: z.record(name, name).refine(few, tooMany).optional().describe('Rename keys: {old: new}'),
};

/** `rate` is given where several sets of these tools share one limit. */
export function defineBuiltInTools(shared: ToolServices, rate = new RateLimit(shared.fetch.perMinute)): Tool[] {
  const tool = <Shape extends z.ZodRawShape>(
    toolName: string,
    description: string,
    shape: Shape,
    work: Work<ToolServices, z.output<z.ZodObject<Shape>>>,
  ): Tool => ownTool(shared, toolName, description, z.object(shape), work);
  const mebibytes = Number((shared.maxInput / 2 ** 20).toPrecision(3));
  const tooLarge = `it is too large: the limit, max-input, is ${shared.maxInput} bytes (${mebibytes} MiB). Send it in parts`;
  const text = z.string().refine((given) => Buffer.byteLength(given) <= shared.maxInput, tooLarge);
  const reducing = {
    level: z.enum(LEVELS).optional().describe(`Default ${shared.level}. dense is lean, then _folded`),
    max_tokens: maxTokens,
  };
  const reducers = (): Promise<typeof import('./compress.ts')> => import('./compress.ts');

  const fetching = tool(
    'fetch_optimized_data',
    'Fetch a URL and return only what matters: pruned JSON, or the main content of a page as Markdown.',
    {
      url,
      headers: z.record(z.string(), z.string()).optional(),
      ...choosing,
      apply_reasoning: z.boolean().optional().describe('Also remove filler from prose'),
      auto_classify: z.boolean().optional().describe("Use the URL's rule; default true"),
      method: z.enum(['GET', 'POST']).optional().describe('POST only for known search APIs'),
      body: z.union([text, z.record(z.string(), z.unknown())]).optional(),
      jq: z.string().optional().describe('Filter for the whole response'),
      ...reducing,
    },
    async (call, args) => (await import('./fetch/fetch.ts')).fetchData(call, rate, args),
  );

  return [
    tool(
      'compress',
      `Shrink JSON, JSON Lines, HTML, terminal output or prose, detecting which it is. Results fit max_tokens (default ${shared.budget.tokens}); a _pruned marker says what was cut.`,
      { input: text, url: source, command: text.optional().describe('The command that printed it'), ...reducing },
      async (call, args) => (await reducers()).compress(call, args.input, args),
    ),
    { ...fetching, annotations: { readOnlyHint: true, openWorldHint: true } },
    tool(
      'reduce',
      'Shrink terminal output, keeping errors and failing tests with their context. Never runs the command.',
      { command: text, output: text, cwd: text.optional(), exitCode: z.int().nullish(), ...reducing },
      async (call, args) =>
        (await reducers()).compress(call, args.output, { ...args, exitCode: args.exitCode ?? undefined }),
    ),
    tool(
      'apply_json_semantic',
      'Prune a JSON string by signals, by the rule for its URL, or by its shape.',
      {
        json: text,
        url: source,
        ...choosing,
        stripAnsiCodes: z.boolean().optional().describe('Remove escape sequences inside strings'),
        smallThreshold: z.number().min(0).optional().describe('Leave fewer characters than this alone; default 300'),
        ...reducing,
      },
      async (call, args) => (await reducers()).applyJson(call, args.json, args),
    ),
    tool('classify_url', 'Show the pruning rule that matches a URL, or null.', { url }, async (call, args) =>
      (await import('./classify.ts')).classify(call.pruner.rules, args.url),
    ),
    tool('strip_ansi', 'Remove terminal escape sequences from text.', { text }, (_, args) => ({
      text: stripAnsi(args.text),
    })),
    tool('estimate_tokens', 'Count the o200k tokens in a text.', { text }, async (call, args) => {
      const [estimatedTokens] = await countTokensNow([args.text], call.pruner.limits(call.signal));
      return { text: JSON.stringify({ textLength: args.text.length, estimatedTokens }), json: true };
    }),
    tool(
      'skin_reasoning',
      'Remove filler and wordy phrases from prose, without changing its meaning.',
      { text, ...reducing },
      async (call, args) => (await reducers()).skin(call, args.text, args),
    ),
    expandTool(shared),
  ];
}

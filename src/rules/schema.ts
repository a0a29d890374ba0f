import { z } from 'zod';
import { exampleSchema } from './example-schema.ts';
import { gatewaySchema } from './gateway-schema.ts';
import { count, defaults, host, many, name, pathKey, paths, strict, text, urlPath, word } from './schema-values.ts';

const match = strict({
  method: many(
    z
      .string()
      .regex(/^[a-z]+$/i, 'write a method, such as POST')
      .toUpperCase(),
  )
    .optional()
    .describe('GET by default. Name POST only for a search: writes are never pruned'),
  path: many(urlPath).optional().describe('`:name` or `*` is one segment, `**` any number'),
  query: z.record(z.string(), many(text)).optional().describe('Parameters that must be present; values may hold `*`'),
  tool: many(z.string()).optional().describe('Names of MCP tools whose results this rule prunes under `mcp wrap`'),
  shape: many(z.record(pathKey, many(text)))
    .optional()
    .describe('Recognises a document by its fields: path to value, or to "*" for any value'),
  declared: z
    .boolean()
    .optional()
    .describe('With `shape`: it is a type that the document declares, which every item of a list must do'),
  list: z.boolean().optional().describe('With `shape`: the document must also be a list at its root'),
});

const rule = strict({
  id: name.describe('A later layer replaces the rule of the same pack and id'),
  level: word(['safe', 'lean']).default('safe'),
  match: match.default({}).describe('Without it, the whole host'),
  keep: paths.optional().describe('Cut everything else'),
  drop: paths.optional(),
  dropEmpty: paths.optional().describe('Cut these where they are null, "", [] or {}'),
  dropNull: paths.optional().describe('Cut these where they are null or ""'),
  dropLinks: paths.optional().describe('Cut these where they are http or https URLs'),
  dropDefault: defaults
    .optional()
    .describe('Path to the value at which it is cut. At any other it stays, even under keep or narrow'),
  dropAlways: paths
    .optional()
    .describe('Cut these even inside a field that the request asks for, unless it names them too'),
  except: paths.optional().describe('Never dropped, and never narrowed'),
  narrow: z.record(pathKey, paths).optional().describe('Below each path, keep only the listed fields'),
  expect: paths.optional().describe('Step back to the next rule unless the document has one of these'),
  ignoreCase: z.boolean().optional(),
  rename: z.record(pathKey, text).optional().describe('Path to new key'),
  limit: z
    .union([z.record(pathKey, count), count.transform((items) => ({ '.': items }))])
    .optional()
    .describe('Path of a list to the most items to keep. A number alone is for a root list'),
  truncate: z
    .union([z.record(pathKey, count), count.transform((length) => ({ '**': length }))])
    .optional()
    .describe('Path of a string to the most characters to keep. A number alone is for every string'),
  extends: z.string().optional().describe('Also cut what an earlier rule cuts, named as pack/id'),
  fallback: z.boolean().optional().describe('Also cut nulls, and what is noise by a common convention'),
  raw: z.boolean().optional().describe('These are file contents: never touch them, even under a budget'),
  secret: z.boolean().optional().describe('These responses hold credentials: never write the original to disk'),
  disabled: z.boolean().optional().describe('Switches off the rule of this id from an earlier layer'),
});

const mcpClient = strict({
  id: name,
  name: many(z.string()).describe('Whole names from `clientInfo`, in any letter case, with `*`'),
  maxResult: strict({ tokens: count.optional(), bytes: count.optional(), lines: count.optional() })
    .default({})
    .describe("The largest tool result that it gives its model whole. The tools' default budget stays within it"),
  setBy: strict({ tokens: z.string().optional(), bytes: z.string().optional(), lines: z.string().optional() })
    .optional()
    .describe('Where its user can change a cap: a `$VARIABLE`, or a dotted key in its `settings`'),
  settings: many(z.string())
    .optional()
    .describe(
      'Its JSON settings, the last of which wins: files, or a `$VARIABLE` that holds a path or the JSON itself',
    ),
  onlyJsonObjects: z.boolean().optional().describe('It fails a result whose first block is a JSON array or scalar'),
  scriptMeta: z
    .record(z.string(), z.string())
    .optional()
    .describe(
      "A key of `_meta` and its value, with `*`, in a script's call. `mcp wrap` keeps such results, and schemas",
    ),
  ownSignIn: many(z.string())
    .optional()
    .describe('Hosts that it signs in to, but that refuse other clients. `setup --wrap` leaves their servers alone'),
});

const client = strict({
  id: name,
  kind: word(['general', 'program', 'package-manager']),
  userAgent: many(z.string()).describe('Whole User-Agent values, in any letter case, with `*`. "" is none'),
  accept: many(z.string()).optional().describe('If given, Accept must be exactly one of these too. "" is none'),
  header: z.string().optional().describe('If given, the request must have a header of this name too'),
  onlyIfAsked: z.boolean().optional().describe('For a program: even by base URL, prune only if a request header asks'),
  tunnel: z.boolean().optional().describe('Never open its TLS. Implied for a package manager'),
  trust: z.string().optional().describe('The setting that makes it trust our CA'),
});

const OPTION_ROLES = [
  'url',
  'method',
  'get',
  'header',
  'body',
  'field',
  'query',
  'upload',
  'trailer',
  'filter',
  'other',
] as const;

const command = strict({
  id: name,
  kind: word(['client', 'wrapper', 'silent', 'label', 'reader', 'search', 'layout', 'filter'])
    .default('client')
    .describe(
      "A client prints an API's answer, a wrapper runs another command, a silent one prints nothing, a label its own words, a reader what it is given, and a search what matches its pattern. After a pipe, a layout only indents an answer, and a filter picks from it",
    ),
  run: many(z.string()).describe('The program and its subcommands, with `*`, as in "acme api"'),
  when: many(text).optional().describe('One of these must be among its arguments. An option is written -o=VALUE'),
  unless: many(text).default([]).describe('None of these may be among its arguments'),
  picks: many(text).default([]).describe('With one of these, or a `filter` option, its output is folded and never cut'),
  prints: word(['yaml', 'log']).optional().describe('What a client prints, if not JSON'),
  pattern: z.boolean().optional().describe('After a pipe: its first operand is a filter or a pattern, and not a file'),
  url: z.string().optional().describe('It takes a URL. This is put before one that has no scheme'),
  items: z.boolean().optional().describe('A method may precede the URL, and Header:a, query==b and field=c follow it'),
  meter: z.boolean().optional().describe("It may draw curl's progress meter in its output"),
  options: z
    .partialRecord(z.enum(OPTION_ROLES), many(z.string().regex(/^(-[^-]|--[\w.-]+)$/, 'write -x or --name')))
    .default({})
    .describe('Its options, by what they give. All but those under `get` take a value'),
});

const secrets = strict({
  id: name,
  path: many(urlPath).default([]).describe('On any host, for any method'),
  command: many(z.string()).default([]).describe('A program and words that follow it in this order, with `*`'),
  tool: many(z.string()).default([]).describe('Names of tools, with `*`'),
  shape: many(z.record(pathKey, many(text)))
    .default([])
    .describe('Keys with their values, or "*" for any, that a document has at any depth'),
});

const credential = strict({
  env: z.string().regex(/^\w+$/, 'write the name of an environment variable'),
  header: z
    .string()
    .regex(/^[\w-]+$/, 'write a header name')
    .optional(),
  query: z.string().optional(),
  prefix: z.string().default(''),
}).refine(({ header, query }) => !header !== !query, 'give either `header` or `query`');

/** As it stands between < and >. */
const listName = z.string().regex(/^[\w-]+$/, 'use only letters, digits, dashes and underscores');

export const packSchema = strict({
  version: z.literal([1, '1'], 'this release reads version 1; write `version: 1`').transform(() => 1),
  name: name.describe('Files with the same name form one pack'),
  hosts: many(host).default([]).describe('"*.acme.test" covers all subdomains; in "api.*.acme.test", * is one label'),
  openTls: z
    .boolean()
    .optional()
    .describe(
      "Whether the proxy opens TLS for all of the pack's hosts so far. Without it, this file's hosts are opened",
    ),
  // It does nothing, but packs that users have stored may say it.
  yields: z.boolean().optional(),
  namedBy: strict({
    words: many(z.string())
      .default([])
      .describe("Words in the name of a tool, a program or a host, besides the pack's name"),
    paths: many(urlPath).default([]).describe('Paths that are this API on any host, such as /api/v4/**'),
  })
    .optional()
    .describe("What else than its hosts tells that a document is this API's, so that the built-in shapes are tried"),
  basePaths: many(urlPath).default([]).describe('Prefixes that may stand before every path, such as /api/v3'),
  pathAliases: z
    .record(urlPath, urlPath)
    .default({})
    .describe('Other ways to begin a path, each with the beginning that the rules use for it'),
  links: paths.default([]).describe('Body fields that hold next-page and self links, rewritten for base-URL clients'),
  alwaysKeep: paths
    .default([])
    .describe('Fields that no rule of the pack cuts, so that one can be kept without replacing a rule'),
  fieldParams: many(z.string()).default([]).describe('Further parameters, in a query or a body, that ask for fields'),
  sortParams: many(z.string()).default([]).describe('Further parameters, in a query or a body, that sort a list'),
  sortFields: z
    .record(z.string(), paths)
    .default({})
    .describe("Sort keys, which may hold `*`, each with the item's fields that it stands for"),
  ignoreNoTransform: z.boolean().optional().describe('Prune even a response that has Cache-Control: no-transform'),
  credential: credential.optional().describe("A key that the fetch tool attaches, over https, to this file's hosts"),
  shapes: z.record(listName, paths).default({}).describe('Named lists of paths, used as <name>'),
  defaults: z
    .record(listName, defaults)
    .optional()
    .describe("Named defaults, used in this file's dropDefault as <name> or PATH.<name>"),
  examples: many(exampleSchema)
    .optional()
    .describe('Responses, with what must stay and go. `prunewire rules test` runs them'),
  secrets: many(secrets).optional().describe('Answers that hold credentials, whose originals never go to disk'),
  gateways: many(gatewaySchema).optional().describe("Tools that pass a call on. The result gets the real tool's rule"),
  mcpClients: many(mcpClient).default([]),
  rules: many(rule).default([]),
  clients: many(client).default([]),
  commands: many(command).default([]).describe("Shell commands, for an agent's hook"),
});

export type McpClient = z.output<typeof mcpClient>;
export type WrittenPack = z.output<typeof packSchema>;
/** Once a file is read, its named defaults stand written out in its rules. */
export type PackDefinition = Omit<WrittenPack, 'defaults' | 'rules'> & { rules: RuleDefinition[] };
export type RuleDefinition = Omit<z.output<typeof rule>, 'dropDefault'> & { dropDefault?: Record<string, unknown> };
export type ClientDefinition = z.output<typeof client>;
export type CommandDefinition = z.output<typeof command>;
export type SecretsDefinition = z.output<typeof secrets>;
export type CredentialDefinition = z.output<typeof credential>;

export const packJsonSchema = (): object =>
  z.toJSONSchema(packSchema.omit({ yields: true }).meta({ title: 'Prunewire rule pack' }), {
    io: 'input',
    target: 'draft-7',
  });

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ruleFoldersOf } from '../../app/home.ts';
import { replaceUserFile } from '../../client-setup/files.ts';
import { UsageError } from '../../http/errors.ts';
import type { Target } from '../../http/target.ts';
import type { PackFile } from '../../rules/files.ts';
import { entriesFor } from '../../rules/hosts.ts';
import { withRules } from '../../rules/learn/add-rules.ts';
import { draftRules, emptyPack, packNameFor, type SampledEndpoint } from '../../rules/learn/draft.ts';
import { type Sample, samplesIn, type ToolSample } from '../../rules/learn/samples.ts';
import { parsePackFile } from '../../rules/pack-file.ts';
import { cutsAnything } from '../../rules/rule.ts';
import { RuleSet } from '../../rules/rule-set.ts';
import { countTokens } from '../../text/tokens.ts';
import type { Invocation } from '../define.ts';
import { readInput, typedTarget } from '../input.ts';
import { loadRulesAloud, printable, warn } from '../terminal.ts';
import { endpointsOf, savesLess } from './learn-endpoints.ts';
import { mayBeTranscripts, toolSamples } from './learn-tool.ts';

interface Flags {
  url?: string;
  tool?: string;
  name?: string;
  out?: string;
  save?: boolean;
}

/** What a pack is drafted for: a host, or an MCP server. */
interface Subject {
  /** For a new pack. */
  name: string;
  target?: Target;
  samples: (Sample | ToolSample)[];
}

/** A HAR holds a page's pictures and scripts too. */
const MAX_FILE_BYTES = 256 << 20;

/** A pack is for one API: the host that was named, or else the one that sent the most. */
function ofOneHost(samples: Sample[], named: string | undefined): Sample[] {
  const weights = new Map<string, number>();
  for (const { target, body } of samples)
    weights.set(target.authority, (weights.get(target.authority) ?? 0) + body.length);
  const hosts = [...weights].sort(([, a], [, b]) => b - a).map(([host]) => host);
  const host = named ?? (hosts[0] as string);
  if (!weights.has(host)) throw new UsageError(`No sample is from ${host}. They are from: ${hosts.join(', ')}`);
  const others = hosts.filter((each) => each !== host);
  if (others.length > 0 && !named) warn(`learning ${host}. Name another with --url: ${others.join(', ')}`);
  return samples.filter(({ target }) => target.authority === host);
}

async function subjectOf(invocation: Invocation<Flags>, rules: RuleSet): Promise<Subject> {
  const { flags, args } = invocation;
  if (flags.tool || (!flags.url && args.length > 0 && args.every(mayBeTranscripts))) {
    const { server, samples } = await toolSamples(invocation, rules);
    return { name: server.replace(/[^\w.-]/g, '-') || 'tools', samples };
  }
  const named = flags.url ? typedTarget(flags.url) : undefined;
  const found: Sample[][] = [];
  for (const file of args.length > 0 ? args : ['-']) {
    found.push(samplesIn(file === '-' ? 'the input' : file, await readInput(file, MAX_FILE_BYTES), named));
  }
  const samples = ofOneHost(found.flat(), named?.authority);
  const { target } = samples[0] as Sample;
  return { name: packNameFor(target.host), target, samples };
}

const covers = ({ definition: { hosts } }: PackFile, target: Target | undefined): boolean =>
  target !== undefined && entriesFor(target).some((entry) => hosts.includes(entry));

const parse = (file: string, text: string, earlier: PackFile[]): PackFile | undefined =>
  parsePackFile({ file, layer: 'user', bytes: Buffer.from(text) }, earlier);

/** The file that the rules go into, or none for stdout, and the name of its pack if it is new. */
function destinationOf(
  files: PackFile[],
  subject: Subject,
  flags: Flags,
  folder: string,
): [string | undefined, string] {
  let name = flags.name ?? subject.name;
  if (!/^[\w.-]+$/.test(name)) throw new UsageError('--name: use only letters, digits, dots, dashes and underscores');
  // Under a built-in pack's name, the draft would bring all of that pack's rules to the host.
  if (!flags.name && files.some(({ layer, definition }) => layer === 'built-in' && definition.name === name)) {
    name = `my-${name}`;
  }
  if (flags.out || !flags.save) return [flags.out, name];
  const own = files.filter(({ layer }) => layer === 'user');
  const existing =
    own.findLast((each) => covers(each, subject.target) && (!flags.name || each.definition.name === name)) ??
    own.findLast(({ definition }) => definition.name === name);
  return [existing?.file ?? join(folder, `${name}.yaml`), name];
}

/** Why an endpoint is best left to the rule that it has, if it is. */
function whyLeft({ lean }: SampledEndpoint): string | undefined {
  if (!lean) return undefined;
  if (!cutsAnything(lean.spec)) return `${lean.name} leaves it whole on purpose`;
  return !lean.builtIn && lean.level === 'lean' && !lean.hostWide ? `it has the rule ${lean.name} already` : undefined;
}

/** The text of a pack with rules for the samples added. An endpoint gets none unless they save as much as it does now. */
function learnInto(file: string, text: string, earlier: PackFile[], { target, samples }: Subject): string {
  const existing = parse(file, text, earlier) as PackFile;
  const { name, credential } = existing.definition;
  const host = covers(existing, target) ? undefined : target?.authority;
  if (host && credential) {
    throw new UsageError(`${file} has a credential, which would then be sent to ${host} too. Use --name or --out.`);
  }
  const rulesWith = (pack: string): RuleSet => new RuleSet([...earlier, parse(file, pack, earlier) as PackFile]);
  const without = rulesWith(withRules(text, {}, host));
  const pack = without.packs.find((each) => each.name === name);
  const options = {
    countTokens,
    fallback: without.fallback,
    taken: pack?.rules.map((rule) => rule.definition.id) ?? [],
  };
  const except = (list: SampledEndpoint[], why: (endpoint: SampledEndpoint) => string | undefined): SampledEndpoint[] =>
    list.filter((endpoint) => {
      const reason = why(endpoint);
      if (reason) warn(`no rule for ${printable(endpoint.route)}: ${reason}.`);
      return !reason;
    });

  let endpoints = except(endpointsOf(without, samples, pack), whyLeft);
  for (;;) {
    const draft = withRules(text, draftRules(endpoints, options), host);
    const drafted = rulesWith(draft);
    const better = except(endpoints, (each) =>
      savesLess(drafted, without, each) ? 'it saves more as it is' : undefined,
    );
    if (better.length === endpoints.length) return draft;
    endpoints = better;
  }
}

export async function learn(invocation: Invocation<Flags>): Promise<undefined> {
  const { home, flags } = invocation;
  const rules = await loadRulesAloud(invocation);
  const { files } = rules;
  const subject = await subjectOf(invocation, rules);

  const [file, name] = destinationOf(files, subject, flags, ruleFoldersOf(home, []).user);
  // A rule can build only on the files that will be read before its own.
  const own = files.findIndex((each) => file !== undefined && resolve(each.file) === resolve(file));
  const isLater = ({ layer, file: other }: PackFile): boolean =>
    Boolean(flags.save && file) && layer !== 'built-in' && (layer !== 'user' || other > (file as string));
  const earlier = own >= 0 ? files.slice(0, own) : files.filter((each) => !isLater(each));
  const before = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
  const isPack = file && parse(file, before, earlier);
  const start = isPack ? before : `${before && `${before.trimEnd()}\n`}${emptyPack(name, subject.target?.authority)}`;
  const draft = learnInto(file ?? 'the draft', start, earlier, subject);

  if (!file) return void process.stdout.write(draft);
  if (draft === before) return void warn(`there is nothing to add to ${file}.`);
  mkdirSync(dirname(file), { recursive: true });
  replaceUserFile(file, draft);
  warn(`${isPack ? 'added to' : 'wrote'} ${file}. Take the # from each field that you do not need.`);
}

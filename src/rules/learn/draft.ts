import { isIP } from 'node:net';
import { yamlText } from '../pack-text.ts';
import type { Rule } from '../packs.ts';
import { segmentsOf } from '../route.ts';
import type { Additions } from './add-rules.ts';
import { type Cost, costsOf, leftBy } from './costs.ts';
import { type Outline, outlineOf, skeletonOf } from './outline.ts';
import type { Sample, ToolSample } from './samples.ts';

/** The samples of one route or tool, and the rules that act on them without the draft. */
export interface SampledEndpoint {
  /** Or the tool's name. */
  route: string;
  samples: (Sample | ToolSample)[];
  safe: Rule | undefined;
  lean: Rule | undefined;
}

export interface DraftOptions {
  countTokens(text: string): number;
  /** Its drops tell what is noise. */
  fallback: Rule | undefined;
  /** The ids that the pack has already. */
  taken: string[];
}

/** Keys come from the upstream, so anything but a plain word is quoted and escaped. */
const scalar = (text: string): string =>
  /^[a-z_/][\w./:-]*$/i.test(text) && !/:$|^(true|false|null)$/i.test(text) ? text : yamlText(text);

const tokensOf = (costs: Cost[]): number => costs.reduce((sum, { tokens }) => sum + tokens, 0);

/** A list in brackets, which may be empty. A field that is not noise is there as a comment, ready to be cut too. */
function dropLines(costs: Cost[], total: number): string[] {
  const line = ({ noise, path }: Cost): string => `${noise ? '' : '# '}${scalar(path)},`;
  const width = Math.min(
    60,
    costs.reduce((most, cost) => Math.max(most, line(cost).length), 0),
  );
  const lines = costs.map((cost) => {
    const share = `${Math.round((100 * cost.tokens) / total)}%`;
    return `    ${line(cost).padEnd(width)}  # ${cost.tokens.toLocaleString('en')} tokens, ${share}`;
  });
  return ['  drop: [', ...lines, '    ]'];
}

/** An endpoint, with the fields that its samples have once the rule that knows them has acted. */
interface Surveyed extends SampledEndpoint {
  outline: Outline;
  costs: Cost[];
}

function survey(endpoint: SampledEndpoint, { fallback, countTokens }: DraftOptions): Surveyed {
  const { dropNull, dropEmpty, dropLinks, dropDefault, ...always } = endpoint.lean?.spec ?? {};
  const bodies = endpoint.samples.map(({ body }) => leftBy(body, always));
  const outline = outlineOf(bodies);
  // Whoever wrote a rule that acts already knew which links are needed.
  const known = endpoint.lean ? {} : (fallback?.spec ?? {});
  const costs = costsOf(Buffer.from(bodies.join('\n')), outline, known, countTokens);
  return { ...endpoint, outline, costs: endpoint.lean ? costs.map((cost) => ({ ...cost, noise: false })) : costs };
}

/** One `safe` rule for all these endpoints, if there is anything to cut. */
function safeRule(endpoints: Surveyed[], newId: (wanted: string) => string): string[] {
  const costs = endpoints.flatMap((each) => each.costs);
  const needed = new Set(costs.filter(({ safe }) => !safe).map(({ path }) => path));
  const byPath = new Map<string, Cost>();
  for (const cost of costs.filter(({ path }) => !needed.has(path))) {
    byPath.set(cost.path, { ...cost, tokens: cost.tokens + (byPath.get(cost.path)?.tokens ?? 0) });
  }
  if (byPath.size === 0) return [];
  const drops = [...byPath.values()].sort((a, b) => b.tokens - a.tokens);
  return [
    '',
    '# Level safe. Drop only what no script filters, counts or sorts by, such as links and pictures.',
    `- id: ${newId('noise')}`,
    `  match: { path: [${endpoints.map(({ route }) => yamlText(route)).join(', ')}] }`,
    ...dropLines(drops, tokensOf(costs)),
  ];
}

const isTool = ({ samples }: SampledEndpoint): boolean => samples.some((sample) => 'tool' in sample);

function leanRule(endpoint: Surveyed, newId: (wanted: string) => string): string[] {
  const { route, lean, costs } = endpoint;
  const noun = segmentsOf(route).findLast((segment) => /^[a-z][\w.-]*$/i.test(segment)) ?? 'root';
  return [
    '',
    '# Level lean. Take the # from each field that your agent does not need. Any field that is not listed stays.',
    `- id: ${scalar(newId(route.endsWith('/:id') ? `${noun}-item` : noun))}`,
    '  level: lean',
    `  match: { ${isTool(endpoint) ? 'tool' : 'path'}: ${yamlText(route)} }`,
    ...(lean ? [`  extends: ${scalar(lean.name)} # it knows these responses, and what it cuts is not listed`] : []),
    ...dropLines(costs, tokensOf(costs)),
  ];
}

const IDENTIFYING = /(?:^|\.)(?:id|name|title|state|status)$/i;

function example({ route, samples: [sample], outline, costs }: Surveyed): string[] {
  const paths = (some: Cost[]): string => some.map(({ path }) => scalar(path)).join(', ');
  const needed = costs.filter(({ noise }) => !noise);
  const identifying = needed.filter(({ path }) => IDENTIFYING.test(path));
  return [
    '',
    '# The fields of the samples, with none of their values. Check it with: prunewire rules test',
    sample && 'target' in sample
      ? `- url: ${scalar(sample.target.origin + route.replaceAll(':id', '1'))}`
      : `- tool: ${scalar(route)}`,
    `  body: ${yamlText(skeletonOf(outline))}`,
    '  lean:',
    `    keeps: [${paths(identifying.length > 0 ? identifying : needed.slice(-1))}]`,
    `    cuts: [${paths(costs.filter(({ noise }) => noise))}]`,
  ];
}

/**
 * The lines of a commented list of rules, and of their examples. The rules only drop, so a field or a key that the
 * samples lacked is never cut. A request gets one rule, so each builds on the one that it takes the place of. None is
 * host-wide, which would keep the rules that go by shape from every other endpoint.
 */
export function draftRules(sampled: SampledEndpoint[], options: DraftOptions): Additions {
  const ids = new Set(options.taken);
  const newId = (wanted: string): string => {
    let id = wanted;
    for (let count = 2; ids.has(id); count++) id = `${wanted}-${count}`;
    ids.add(id);
    return id;
  };
  const endpoints = sampled
    .map((endpoint) => survey(endpoint, options))
    .filter(({ costs }) => costs.some(({ noise }) => !noise))
    .sort((a, b) => tokensOf(b.costs) - tokensOf(a.costs));
  const unruled = endpoints.filter((each) => !each.safe && !each.lean && !isTool(each));
  const rules = [...safeRule(unruled, newId), ...endpoints.flatMap((endpoint) => leanRule(endpoint, newId))];
  return { rules: rules.slice(1), examples: endpoints.flatMap(example).slice(1) };
}

export const packNameFor = (host: string): string => (isIP(host) ? 'local' : (host.split('.').at(-2) ?? host));

/** A pack with no rules yet. One for a tool has no host. */
export function emptyPack(name: string, host: string | undefined): string {
  return `# A draft. Fields are listed costliest first. Try it with: prunewire ${host ? 'rules explain URL FILE' : 'replay'}
version: 1
name: ${scalar(name)}
${host ? `hosts: [${yamlText(host)}]\n` : ''}`;
}

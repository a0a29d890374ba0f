import { isIP } from 'node:net';
import { pathnameOf } from '../http/target.ts';
import { cutsOf } from '../prune/cuts.ts';
import { looksLikeData } from '../prune/data-map.ts';
import { type Field, fieldsOf, textOf } from '../prune/fields.ts';
import { escapeKey } from '../prune/paths.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { segmentsOf } from './route.ts';
import type { Sample } from './samples.ts';

export interface Learner {
  countTokens(text: string): number;
  /** What the fallback cuts. Its drops tell what is noise. */
  fallback: PlanSpec;
}

interface Cost {
  path: string;
  tokens: number;
  noise: boolean;
}

/** A draft names fields down to this depth, and takes an object with more keys than this for a map of data. */
const DEPTH = 4;
const KEYS = 150;

/** The fields that a keep list would name: none lies inside another, and no key of a map of data is spelled out. */
function leavesOf(fields: Field[], isNoise: (field: Field) => boolean): Field[] {
  const children = new Map<string, Field[]>();
  for (const field of fields) {
    const parent = JSON.stringify(field.keys.slice(0, -1));
    if (field.keys.length <= DEPTH && !children.get(parent)?.push(field)) children.set(parent, [field]);
  }
  const below = (keys: string[]): Field[] | undefined => {
    const inner = children.get(JSON.stringify(keys)) ?? [];
    const data = inner.filter((field) => looksLikeData(field.keys.at(-1) as string)).length;
    const userFilled = /^(metadata|annotations)$/.test(keys.at(-1) ?? '');
    if (inner.length === 0 || data * 2 > inner.length || userFilled || (keys.length > 0 && inner.length > KEYS))
      return undefined;
    return inner.flatMap((field) => (isNoise(field) ? undefined : below(field.keys)) ?? field);
  };
  return below([]) ?? [];
}

function costsOf(samples: Sample[], { countTokens, fallback }: Learner): Cost[] {
  const bytes = Buffer.from(samples.map(({ body }) => body).join('\n'));
  const { drop, dropLinks, except, shapes, ignoreCase } = fallback;
  const cuts = cutsOf(bytes, new Plan({ drop, dropLinks, except, shapes, ignoreCase })) as Map<number, number>;
  const isNoise = ({ members }: Field): boolean =>
    members.some(({ keyStart }) => cuts.has(keyStart)) &&
    members.every(({ keyStart, start, end }) => cuts.has(keyStart) || bytes.toString('latin1', start, end) === 'null');
  return leavesOf(fieldsOf(bytes, ({ depth }) => depth <= DEPTH * 4) as Field[], isNoise)
    .map((field) => ({
      path: field.keys.map(escapeKey).join('.'),
      tokens: countTokens(textOf(bytes, field.members)),
      noise: isNoise(field),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

/** A path with its ids made into parameters. */
function routeOf(path: string): string {
  const isId = (segment: string): boolean => !/^v\d[\w.]{0,8}$/.test(segment) && /\d|%|@|\*|^:/.test(segment);
  return `/${segmentsOf(pathnameOf(path))
    .map((segment) => (isId(segment) ? ':id' : segment))
    .join('/')}`;
}

/** Keys come from the upstream, so anything but a plain word is quoted and escaped. */
function scalar(text: string): string {
  if (/^[a-z_/][\w./:-]*$/i.test(text) && !/:$|^(true|false|null)$/i.test(text)) return text;
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffd]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function listLines(costs: Cost[], total: number, line: (cost: Cost) => string): string[] {
  const width = Math.min(
    60,
    costs.reduce((most, cost) => Math.max(most, line(cost).length), 0),
  );
  return costs.map((cost) => {
    const share = `${Math.round((100 * cost.tokens) / total)}%`;
    return `      ${line(cost).padEnd(width)}  # ${cost.tokens.toLocaleString('en')} tokens, ${share}${cost.noise ? ', noise' : ''}`;
  });
}

export const packNameFor = (host: string): string => (isIP(host) ? 'local' : (host.split('.').at(-2) ?? host));

/** A commented pack for the host of these samples, which must all have the same one. */
export function draftPack(name: string, samples: Sample[], learner: Learner): string {
  const routes = new Map<string, Sample[]>();
  for (const sample of samples) {
    const route = routeOf(sample.target.path);
    if (!routes.get(route)?.push(sample)) routes.set(route, [sample]);
  }
  const tokensOf = (costs: Cost[]): number => costs.reduce((sum, { tokens }) => sum + tokens, 0);
  const endpoints = [...routes].map(([route, ofRoute]) => ({ route, costs: costsOf(ofRoute, learner) }));
  endpoints.sort((a, b) => tokensOf(b.costs) - tokensOf(a.costs));

  const everything = endpoints.flatMap(({ costs }) => costs);
  const needed = new Set(everything.filter(({ noise }) => !noise).map(({ path }) => path));
  const noise = new Map<string, Cost>();
  for (const cost of everything.filter(({ path }) => !needed.has(path))) {
    noise.set(cost.path, { ...cost, tokens: cost.tokens + (noise.get(cost.path)?.tokens ?? 0) });
  }
  const drops = [...noise.values()].sort((a, b) => b.tokens - a.tokens);

  const lines = [
    `# A draft from ${samples.length} ${samples.length === 1 ? 'response' : 'responses'}. Fields are listed costliest first.`,
    '# Try it with: prunewire rules explain URL FILE',
    'version: 1',
    `name: ${scalar(name)}`,
    `hosts: [${JSON.stringify(samples[0]?.target.authority)}]`,
    'rules:',
    '  # Level safe, for the whole host. Drop only what no script reads.',
    '  - id: noise',
    drops.length > 0 ? '    drop:' : '    drop: []  # nothing was recognised as noise',
    ...listLines(drops, tokensOf(everything), ({ path }) => `- ${scalar(path)}`),
  ];
  const ids = new Set(['noise']);
  for (const { route, costs } of endpoints.filter((endpoint) => endpoint.costs.some((cost) => !cost.noise))) {
    const noun = segmentsOf(route).findLast((segment) => /^[a-z][\w.-]*$/i.test(segment)) ?? 'root';
    let id = route.endsWith('/:id') ? `${noun}-item` : noun;
    for (let count = 2; ids.has(id); count++) id = `${noun}-${count}`;
    ids.add(id);
    lines.push(
      '',
      '  # Level lean. Delete the fields that your agent does not need, and add any that the samples lacked.',
      `  - id: ${scalar(id)}`,
      '    level: lean',
      `    match: { path: ${JSON.stringify(route)} }`,
      '    keep:',
      ...listLines(costs, tokensOf(costs), (cost) => `${cost.noise ? '# ' : ''}- ${scalar(cost.path)}`),
    );
  }
  return `${lines.join('\n')}\n`;
}

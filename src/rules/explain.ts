import { cutsOf } from '../prune/cuts.ts';
import { fieldsOf, textOf } from '../prune/fields.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { scan } from '../prune/scanner.ts';
import { ACTIONS, pathsUnder } from './rule.ts';
import type { Match } from './rule-set.ts';

export function describeMatch({ rule, by, route }: Match): string {
  const { method, query } = rule.definition.match;
  const conditions = [
    ...(method ? [`method ${method.join(' or ')}`] : []),
    ...Object.keys(query ?? {}).map((name) => `query ${name}`),
  ];
  const how = {
    path: route?.text === '/**' ? 'the whole host' : `path ${route?.text}`,
    host: 'the whole host',
    tool: "the tool's name",
    shape: "the document's shape",
  }[by];
  return [how, ...conditions].join(', ');
}

export interface Cut {
  path: string;
  count: number;
  text: string;
}

/** What a spec cuts from a valid document, by field. */
export function cutFields(bytes: Buffer, spec: PlanSpec): Cut[] {
  const cuts = cutsOf(bytes, new Plan(spec));
  const fields = typeof cuts === 'string' ? cuts : fieldsOf(bytes, ({ keyStart }) => cuts.has(keyStart));
  if (typeof fields === 'string') return [];
  return fields.map(({ path, members }) => ({ path, count: members.length, text: textOf(bytes, members) }));
}

/** The paths of a spec that name nothing in this document, by the key they stand under. */
export function idlePaths(bytes: Buffer, spec: PlanSpec): [key: string, paths: string[]][] {
  const { shapes = {}, ignoreCase } = spec;
  const matches = (path: string): boolean => {
    const scanned = scan(bytes, new Plan({ expect: [path], shapes, ignoreCase }));
    return typeof scanned !== 'string' && scanned.expected;
  };
  // Of a shape that matches in part, the paths that do not are the ones of interest. A shape may contain itself.
  const idle = (path: string, within: string[]): string[] => {
    if (!matches(path)) return [path];
    const [, prefix, name] = /^(.*)<([\w-]+)>$/.exec(path) ?? [];
    return name && !within.includes(name)
      ? (shapes[name] ?? []).flatMap((rest) => idle(prefix + rest, [...within, name]))
      : [];
  };
  return ([...ACTIONS, 'except'] as const)
    .map((key): [string, string[]] => [key, pathsUnder(spec, key).flatMap((path) => idle(path, []))])
    .filter(([, paths]) => paths.length > 0);
}

import { cutsOf } from '../prune/cuts.ts';
import { escapeKey } from '../prune/paths.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { read } from '../prune/read.ts';
import { scan } from '../prune/scanner.ts';
import { textOf } from '../prune/walk.ts';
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
  if (typeof cuts === 'string') return [];
  const fields = new Map<string, { keyStart: number; end: number }[]>();
  /** The path of the value that is being read, and those of the lists and objects that it is in. */
  let path = '';
  const outer: string[] = [];
  read(bytes, {
    open: () => void outer.push(path),
    close() {
      path = outer.pop() as string;
    },
    key(keyStart, keyEnd) {
      const key = escapeKey(JSON.parse(bytes.toString('utf8', keyStart, keyEnd)));
      path = outer.at(-1) ? `${outer.at(-1)}.${key}` : key;
      const end = cuts.get(keyStart);
      if (end && !fields.get(path)?.push({ keyStart, end })) fields.set(path, [{ keyStart, end }]);
    },
  });
  return [...fields].map(([name, members]) => ({ path: name, count: members.length, text: textOf(bytes, members) }));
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

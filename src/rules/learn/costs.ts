import { cutsOf } from '../../prune/cuts.ts';
import { Finder } from '../../prune/finder.ts';
import { escapeKey } from '../../prune/paths.ts';
import { Plan, type PlanSpec } from '../../prune/plan.ts';
import { type Scanned, type Span, scan } from '../../prune/scanner.ts';
import { textOf } from '../../prune/walk.ts';
import { ENTRIES, type Outline } from './outline.ts';

/** A field that a draft names, and what it costs in the samples. */
export interface Cost {
  path: string;
  tokens: number;
  /** The fallback cuts it wherever it has a value, or it holds only link templates. */
  noise: boolean;
  /** It is noise, and holds only links. No script filters, counts or sorts by those. */
  safe: boolean;
}

interface Field {
  path: string;
  inner: Field[];
  members: Span[];
}

/** A map's entries have no name, so only the fields inside them are listed. */
function fieldsIn({ fields }: Outline, prefix: string): Field[] {
  return [...fields].flatMap(([key, outline]) => {
    const path = prefix + (key === ENTRIES ? key : escapeKey(key));
    const inner = fieldsIn(outline, `${path}.`);
    return key === ENTRIES ? inner : [{ path, inner, members: [] }];
  });
}

const withInner = (field: Field): Field[] => [field, ...field.inner.flatMap(withInner)];

const LINK = /^https?:\/\/\S+$/;
/** An expression that adds a path or a query (RFC 6570). A plain `{name}` may be a setting that someone typed. */
const TEMPLATE = /^https?:\/\/[^\s{]+\{[/?]\S+$/;

function leafValues(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leafValues) : [value];
}

/** The outline's fields, costliest first, and none inside another. The drops of `known` tell what is noise. */
export function costsOf(
  bytes: Buffer,
  outline: Outline,
  known: PlanSpec,
  countTokens: (text: string) => number,
): Cost[] {
  const { drop, dropLinks, except, shapes, ignoreCase } = known;
  const cuts = cutsOf(bytes, new Plan({ drop, dropLinks, except, shapes, ignoreCase })) as Map<number, number>;
  const outermost = fieldsIn(outline, '');
  const all = outermost.flatMap(withInner);
  new Finder(all.map(({ path }) => path)).find(bytes, (at, span) => {
    if (span.keyStart >= 0) all[at]?.members.push(span);
  });

  const givenOf = ({ members }: Field): Span[] =>
    members.filter(({ start, end }) => bytes.toString('latin1', start, end) !== 'null');
  const isCut = (field: Field): boolean =>
    givenOf(field).length > 0 && givenOf(field).every(({ keyStart }) => cuts.has(keyStart));
  const holdsOnly = (pattern: RegExp, field: Field): boolean => {
    const values = givenOf(field).flatMap(({ start, end }) =>
      leafValues(JSON.parse(bytes.toString('utf8', start, end))),
    );
    return values.length > 0 && values.every((value) => typeof value === 'string' && pattern.test(value));
  };
  const listed = (field: Field): Field[] =>
    field.inner.length === 0 || isCut(field) ? [field] : field.inner.flatMap(listed);
  return outermost
    .flatMap(listed)
    .map((field) => {
      const safe = holdsOnly(isCut(field) ? LINK : TEMPLATE, field);
      return { path: field.path, tokens: countTokens(textOf(bytes, field.members)), noise: safe || isCut(field), safe };
    })
    .sort((a, b) => b.tokens - a.tokens);
}

/** What a spec leaves of valid JSON. */
export const leftBy = (bytes: Buffer, spec: PlanSpec): Buffer =>
  Buffer.from((scan(bytes, new Plan(spec)) as Scanned).output);

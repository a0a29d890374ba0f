import { hash } from 'node:crypto';
import { memoised } from '../http/memo.ts';
import { pathnameOf } from '../http/target.ts';
import { escapeKey, matchesGlob, parsePath } from '../prune/paths.ts';
import type { PlanSpec } from '../prune/plan.ts';
import type { Pack } from './packs.ts';
import { argumentsIn, MAX_REQUEST_BODY, type Parameter, parametersOf } from './parameters.ts';
import { keysInClauses, keysInValue, pathsOfSortKey } from './sort-keys.ts';
import { spellOut } from './spelled-out.ts';

/** What a request asks for by name, or sorts by. */
export interface AskedFields {
  spare: string[];
  /** Every key that the request spells out, in lower case. */
  keys: string[];
  /** Equal for requests that ask for the same. */
  revision: string;
}

const FIELD_PARAM =
  /^\$?(?:expand|select|only|pick|includes?|embed|projection\w*|[\w-]*(?:field|propert(?:y|ie)|column|attribute)s?(?:[-_]?(?:names?|ids?|list|mask|to[-_]?\w+))?)$/i;
/** A filter, which may reach any field. */
const FILTER_PARAM = /^(?:jq|jmespath|json_?path)(?:[-_]?(?:filter|query|expression))?$/i;
/** A switch for one field, such as `include_reactions`. */
const FIELD_SWITCH = /^(?:include|with)(?:[-_]|(?=[A-Z]))(\w+)$/;
const SORT_PARAM = /^\$?(?:sorts?|order(?:ing)?)(?:[-_]?(?:by|key|field|column)s?)?$/i;

/** A query that has none of this need not be parsed, unless a pack has parameters of its own. */
const MAY_ASK =
  /extensions|field|propert|column|attribute|projection|expand|embed|include|with|select|only|pick|jq|path=|sort|order|query=|%/i;

/** How a GraphQL query opens. A JSON filter opens with `{"`, and a PromQL selector with `{name=`. */
const GRAPHQL = /^\s*(?:(?:query|fragment)\b[^{]*)?\{\s*\w+\b\s*[\w({:},]/;
/** How a statement of SQL opens, and then each list of columns in it. */
const SQL = /^[\s(]*(?:select|with|insert|update|delete|--|\/\*)/i;
const COLUMNS = /\b(?:select|returning)\b(.*?)(?:\sfrom\s|$)/gis;

/** A request that names more than this is taken to ask for everything, which bounds the cost of its plan. */
const MAX_FIELDS = 1000;
const MAX_SORT_KEYS = 20;
const MAX_NAME_LENGTH = 500;

type SortFields = Pack['sortFields'];
const NONE: SortFields = [];

const EVERYTHING: AskedFields = { spare: ['**'], keys: [], revision: '**' };

/** The fields in `a,b(c)` or in JSON's text, in a list of such texts or of `{name: "a"}`, or in `{a: true}`. */
function fieldsIn(value: unknown): string[] {
  const texts = [value].flat().flatMap((item): unknown[] => {
    if (typeof item !== 'object' || item === null) return [item];
    const chosen = Object.entries(item).filter(([, on]) => on === true || on === 1);
    return Array.isArray(value) ? Object.values(item) : chosen.map(([key]) => key);
  });
  return texts
    .flatMap((text) => (typeof text === 'string' ? text.split(/[\s,;()[\]{}"']+/) : []))
    .filter((field) => field !== '' && !field.startsWith('-'));
}

/** A column's name may be quoted, and then hold spaces. */
function columnsIn(statement: string): string[] {
  return [...statement.matchAll(COLUMNS)].flatMap(([, list = '']) => [
    ...fieldsIn(list.replaceAll('`', ' ')),
    ...[...list.matchAll(/"([^"]+)"|`([^`]+)`|\[([^[\]]+)\]/g)].map(([, a, b, c]) => (a ?? b ?? c) as string),
  ]);
}

/** The field that a switch turns on, in both of the usual spellings. */
function fieldsSwitchedOn(name: string, value: unknown): string[] {
  const field = FIELD_SWITCH.exec(name)?.[1]?.replace(/^./, (letter) => letter.toLowerCase());
  if (!field || !/^(?:true|1|yes)$/i.test(String(value))) return [];
  return [field, field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/**
 * APIs differ in where a field's name is rooted, so it is spared at any depth. Of `a.b` or `a/b` the field is `b`, or
 * a key that holds the dot itself. Of `a(b,c)` it is all of `a`. `*` and `*all` are everything.
 */
function pathsOfField(field: string): string[] {
  const name = field.split(/[./]/).findLast((part, index) => part !== '*' || index === 0);
  if (name?.startsWith('*')) return ['**'];
  return (name ? [name, field] : []).map((key) => `**.${escapeKey(key)}`);
}

/** Whether a parameter holds a GraphQL query. A persisted one is sent without its text, by its hash. */
function carriesGraphql(name: string, value: string): boolean {
  if (name === 'query') return GRAPHQL.test(value);
  return name === 'sha256Hash' || (name === 'extensions' && value.includes('persistedQuery'));
}

function readParameters(parameters: Parameter[], pack: Pack | undefined): AskedFields | undefined {
  const fieldLists: string[][] = [];
  const sortLists: string[][] = [];
  for (const [name, value] of parameters) {
    const [bare = '', inner] = name.includes('[') ? name.split(/[[\]]/, 2) : [name];
    if (name.length > MAX_NAME_LENGTH) continue;
    if (typeof value !== 'object') fieldLists.push(fieldsSwitchedOn(bare, value));
    if (SORT_PARAM.test(bare) || pack?.sortParams.includes(bare)) {
      sortLists.push(keysInValue(inner ? { [inner]: value } : value));
    } else if (FIELD_PARAM.test(bare) || pack?.fieldParams.includes(bare)) {
      fieldLists.push(fieldsIn(value));
    } else if (typeof value === 'string') {
      if (carriesGraphql(name, value) || (value !== '' && FILTER_PARAM.test(name))) return EVERYTHING;
      if (SQL.test(value)) fieldLists.push(columnsIn(value));
      if (/order|sort/i.test(value)) sortLists.push(keysInClauses(value));
    }
  }
  const names = [fieldLists, sortLists].map((lists) => [...new Set(lists.flat())]);
  return names.some((list) => list.length > 0)
    ? resolverOf(pack?.sortFields ?? NONE)(JSON.stringify(names))
    : undefined;
}

function resolve(fields: string[], sortKeys: string[], sortFields: SortFields): AskedFields {
  const names = [...fields, ...sortKeys];
  const tooMany = fields.length > MAX_FIELDS || sortKeys.length > MAX_SORT_KEYS;
  if (tooMany || names.some((name) => name.length > MAX_NAME_LENGTH)) return EVERYTHING;
  const sorted = sortKeys.flatMap((key) => pathsOfSortKey(key, sortFields));
  const spare = [...new Set([...fields.flatMap(pathsOfField), ...sorted])];
  const keys = names.flatMap((name) => name.toLowerCase().split(/[./]/)).filter((key) => !key.startsWith('*'));
  return { spare, keys, revision: hash('sha256', JSON.stringify([spare, keys]), 'base64url').slice(0, 16) };
}

/** The same few names come again and again, and working out their paths costs more than all the rest of a choice. */
const resolvers = new WeakMap<SortFields, (names: string) => AskedFields>();

function resolverOf(sortFields: SortFields): (names: string) => AskedFields {
  const resolver =
    resolvers.get(sortFields) ??
    memoised((names) => resolve(...(JSON.parse(names) as [string[], string[]]), sortFields));
  resolvers.set(sortFields, resolver);
  return resolver;
}

/** What a request's query and body and a tool's arguments ask for, as each pack reads them. Undefined without any. */
export function askedFieldsOf(
  path: string,
  body: Uint8Array | undefined,
  input?: unknown,
): ((pack: Pack) => AskedFields | undefined) | undefined {
  if (body && body.length > MAX_REQUEST_BODY) return () => EVERYTHING;
  const query = path.slice(pathnameOf(path).length);
  if (query === '' && !body && !input) return undefined;
  const mayAsk = body !== undefined || Boolean(input) || MAY_ASK.test(query);
  const inQuery = (name: string): boolean => query.includes(name);
  let parameters: Parameter[] | undefined;
  let known: Map<Pack | undefined, AskedFields | undefined> | undefined;
  return (pack) => {
    const { fieldParams, sortParams, sortFields } = pack;
    if (!mayAsk && !fieldParams.some(inQuery) && !sortParams.some(inQuery)) return undefined;
    // Most packs have no parameters of their own, and share one reading.
    const own = fieldParams.length + sortParams.length + sortFields.length > 0 ? pack : undefined;
    parameters ??= [...parametersOf(path, body), ...argumentsIn(input)];
    known ??= new Map();
    if (!known.has(own)) known.set(own, readParameters(parameters, own));
    return known.get(own);
  };
}

/** A spec that spares what was asked for. Where `dropAlways` names such a key, it becomes an ordinary drop. */
export function sparing(spec: PlanSpec, { spare: asked, keys }: AskedFields): PlanSpec {
  const spare = [...(spec.spare ?? []), ...asked];
  if (!spec.dropAlways) return { ...spec, spare };
  const isNamed = (path: string): boolean => {
    const last = parsePath(path.toLowerCase()).at(-1);
    if (last?.kind === 'glob') return keys.some((key) => matchesGlob(last.pieces, key));
    return last?.kind === 'key' && keys.includes(last.key);
  };
  const always = spec.dropAlways.flatMap((path) => spellOut(path, spec.shapes)).map(({ path }) => path);
  const named = always.filter(isNamed);
  const dropAlways = always.filter((path) => !named.includes(path));
  return { ...spec, spare, drop: [...(spec.drop ?? []), ...named], dropAlways };
}

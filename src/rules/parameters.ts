import { pathnameOf, queryOf } from '../http/target.ts';

/** A parameter of a query or a form, or a member of a JSON body. */
export type Parameter = [name: string, value: unknown];

/** The largest body of a request that is read for the fields that it names. */
export const MAX_REQUEST_BODY = 1 << 20;

/** Options stand near the root of a body, as in `{options: {sort}}` or `{objects: [{fields}]}`. */
const DEPTH = 5;

/** The members of a parsed value, at each depth that may hold options, after those that were `found` before. */
export function membersIn(value: unknown, found: Parameter[] = [], depth = DEPTH): Parameter[] {
  if (depth === 0 || typeof value !== 'object' || value === null) return found;
  for (const member of Object.entries(value)) {
    found.push(member);
    membersIn(member[1], found, depth - 1);
  }
  return found;
}

/** The value of a JSON object or list, or undefined for any other text. */
export function parseIfJson(text: string): object | undefined {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A body is told by its content, since `curl -d` labels JSON as a form. */
export function parametersOf(path: string, body: Uint8Array | undefined): Parameter[] {
  const parameters: Parameter[] = pathnameOf(path).length < path.length ? [...queryOf(path)] : [];
  if (!body) return parameters;
  const text = new TextDecoder().decode(body);
  const json = parseIfJson(text);
  return json === undefined ? [...parameters, ...new URLSearchParams(text)] : membersIn(json, parameters);
}

/** The arguments of a call to a tool. Some frameworks give them as JSON text, and some tools take one bare text. */
export const argumentsIn = (input: unknown): Parameter[] =>
  membersIn(typeof input === 'string' ? (parseIfJson(input) ?? { query: input }) : input);

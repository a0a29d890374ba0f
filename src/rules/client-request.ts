// Works out the request that an API client makes from the words of its command.
import type { HeaderList } from '../http/headers.ts';
import { isGraphqlPath, parseTarget, pathnameOf, type Target } from '../http/target.ts';
import { UNKNOWN } from '../text/shell-line.ts';
import { askedFieldsOf } from './asked-fields.ts';
import type { KnownCommand } from './commands.ts';
import { parametersOf, parseIfJson } from './parameters.ts';
import type { RuleSet } from './rule-set.ts';

export interface ClientRequest {
  /** Absent for a client that takes no URL. Its host is `unknown.invalid` if a variable hides the endpoint. */
  target?: Target | undefined;
  /** The URL as it was typed, which still has its host then. */
  typed?: string | undefined;
  method: string;
  headers: HeaderList;
  body?: string | undefined;
}

interface Arguments {
  urls: string[];
  method: string | undefined;
  headers: string[];
  query: string[];
  fields: string[];
}

const SCHEME = /^[a-z][\w+.-]*:\/\//i;
const HOST_AND_PATH = /^[\w-]+(\.[\w-]+)+(:\d+)?\//;
/** A field whose value is read from a file: `name=@file`, or `name@file`. */
const FROM_FILE = /^([^=@]*)=?@.*/s;

function argumentsOf({ definition, operands, given }: KnownCommand): Arguments {
  const method = given('method').at(-1) ?? (given('get').length > 0 ? 'GET' : undefined);
  const request = { method, headers: given('header'), query: given('query'), fields: given('field') };
  if (!definition.items) {
    // The value of an option that the table does not list looks like an operand.
    const whole = operands.filter((operand) => SCHEME.test(operand) || HOST_AND_PATH.test(operand));
    const urls = [...given('url'), ...(whole.length > 0 || given('url').length > 0 ? whole : operands)];
    return { ...request, urls };
  }
  const named = operands.length > 1 && /^[a-z]+$/i.test(operands[0] as string) ? operands[0] : undefined;
  const [url = '', ...items] = operands.slice(named ? 1 : 0);
  const withSign = (...signs: string[]): string[] =>
    items.filter((item) => signs.includes(/==|:=|[:=@]/.exec(item)?.[0] ?? ''));
  return {
    // A URL may start at its port.
    urls: [url.replace(/^:(?=\d)/, 'localhost:')],
    method: named ?? method,
    headers: withSign(':'),
    query: withSign('==').map((item) => item.replace('==', '=')),
    fields: withSign('=', ':=', '@').map((item) => item.replace(':=', '=')),
  };
}

function splitAt(sign: string, text: string): [string, string] {
  const [name = '', ...rest] = text.split(sign);
  return [name.trim(), rest.join(sign).trim()];
}

const encoded = (fields: string[]): string =>
  new URLSearchParams(fields.map((each) => splitAt('=', each.replace(FROM_FILE, `$1=${UNKNOWN}`)))).toString();
const joined = (parts: string[]): string => parts.filter(Boolean).join('&');

function targetOf(typed: string, base: string, query: string): Target | undefined {
  const absolute = SCHEME.test(typed) ? typed : base + typed.replace(/^\//, '');
  const whole = absolute.replace(/(?<=^\w+:\/\/)[^/?#]*@/, '');
  if (!/^https?:/i.test(whole)) return undefined;
  // A variable may hold any number of segments, so no rule can be picked by such a path.
  const hidden = pathnameOf(whole).includes(UNKNOWN);
  const url = whole.replace(/#.*/s, '').replace(/(?<=\/\/)[^/?]*/, (authority) => (hidden ? UNKNOWN : authority));
  try {
    return parseTarget(query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url);
  } catch {
    return undefined;
  }
}

/** Whether a variable or a file hides a part of a request that could name fields, which no rule may cut. */
export function mayHideFields({ packs }: RuleSet, { target, body = '' }: ClientRequest): boolean {
  const path = target?.path ?? '';
  if (!(path + body).includes(UNKNOWN)) return false;
  // No rule cuts the answer to a GraphQL query, whatever it asks for.
  if (isGraphqlPath(path)) return false;
  if (/^\s*[{[]/.test(body) && parseIfJson(body) === undefined) return true;
  const bytes = body ? Buffer.from(body) : undefined;
  // A variable may stand for whole parameters, or for a GraphQL query at any path.
  const isOpen = ([name, value]: [string, unknown]): boolean =>
    name.includes(UNKNOWN) || (name === 'query' && value === UNKNOWN);
  const askedOf = askedFieldsOf(path, bytes);
  return (
    parametersOf(path, bytes).some(isOpen) || packs.some((pack) => askedOf?.(pack)?.keys.join('.').includes(UNKNOWN))
  );
}

/** Undefined if the client takes a URL, and was not given exactly one. `hasInput` if a pipe or a file feeds it. */
export function requestOf(client: KnownCommand, hasInput: boolean): ClientRequest | undefined {
  const { url: base, items } = client.definition;
  const { urls, headers, query, fields, method } = argumentsOf(client);
  const data = client.given('body').map((each) => (each.startsWith('@') ? UNKNOWN : each));
  // A GET has its fields in the query, and with an option under `get` its data too. A plus says "encoded already".
  const dataInQuery = client.given('get').length > 0;
  const fieldsInQuery = dataInQuery || method?.toUpperCase() === 'GET';
  const parameters = joined([
    ...query.map((each) => (each.startsWith('+') ? each.slice(1) : encoded([each]))),
    ...(dataInQuery ? data : []),
    fieldsInQuery ? encoded(fields) : '',
  ]);
  // HTTPie sends its input as the body, with no option that says so.
  const uploads = client.given('upload').length > 0 || (items && hasInput);
  const body = joined([...(dataInQuery ? [] : data), fieldsInQuery ? '' : encoded(fields), uploads ? UNKNOWN : '']);
  const typed = base !== undefined && urls.length === 1 ? urls[0] : undefined;
  const target = typed === undefined ? undefined : targetOf(typed, base ?? '', parameters);
  if (base !== undefined && !target) return undefined;
  return {
    target,
    typed,
    method: method?.toUpperCase() ?? (body ? 'POST' : 'GET'),
    headers: headers.flatMap((header) => splitAt(':', header)),
    body: body || undefined,
  };
}

// Finds the API call whose answer a command line prints. In any doubt there is none.
import type { HeaderList } from '../http/headers.ts';
import { isGraphqlPath, parseTarget, pathnameOf, type Target } from '../http/target.ts';
import { askedFieldsOf } from './asked-fields.ts';
import { identifyCommand, type KnownCommand } from './commands.ts';
import { parametersOf, parseIfJson } from './parameters.ts';
import type { RuleSet } from './rule-set.ts';
import { printersOf, UNKNOWN } from './shell-line.ts';

export interface ApiCall {
  /** The client's program and first operand. */
  client: string;
  /** Absent for a client that takes no URL. Its host is `unknown.invalid` if a variable hides the endpoint. */
  target?: Target | undefined;
  method: string;
  headers: HeaderList;
  body?: string | undefined;
  /** The client may print a progress meter in the answer. */
  meter: boolean;
  /** At most this many lines of the user's come before the answer. */
  labelLines: number;
  /** A text of the user's may follow the answer. */
  trailer: boolean;
}

interface Request {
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

function requestOf({ definition, operands, given }: KnownCommand): Request {
  const method = given('method').at(-1) ?? (given('get').length > 0 ? 'GET' : undefined);
  const request = { method, headers: given('header'), query: [], fields: given('field') };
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

const encoded = (fields: string[]): string => new URLSearchParams(fields.map((each) => splitAt('=', each))).toString();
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
function mayHideFields({ packs }: RuleSet, path: string, body: string): boolean {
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

function callOf(rules: RuleSet, client: KnownCommand, hasInput: boolean): Omit<ApiCall, 'labelLines'> | undefined {
  const { url: base, meter = false, items } = client.definition;
  const { urls, headers, query, fields, ...request } = requestOf(client);
  // HTTPie sends its input as the body, with no option that says so.
  const uploads = client.given('upload').length > 0 || (items && hasInput);
  const body = joined([
    ...client.given('body').map((each) => (each.startsWith('@') ? UNKNOWN : each)),
    encoded(fields.map((field) => field.replace(FROM_FILE, `$1=${UNKNOWN}`))),
    uploads ? UNKNOWN : '',
  ]);
  const target =
    base !== undefined && urls.length === 1 ? targetOf(urls[0] as string, base, encoded(query)) : undefined;
  if ((base !== undefined && !target) || mayHideFields(rules, target?.path ?? '', body)) return undefined;
  return {
    client: client.name,
    target,
    method: request.method?.toUpperCase() ?? (body ? 'POST' : 'GET'),
    headers: headers.flatMap((header) => splitAt(':', header)),
    body: body || undefined,
    meter,
    trailer: client.given('trailer').length > 0,
  };
}

/** The call, if one API client prints the line's output, and no other command prints JSON. */
export function apiCallOf(rules: RuleSet, line: string): ApiCall | undefined {
  const printers = printersOf(line)?.map((each) => ({ ...each, command: identifyCommand(rules, each.words) })) ?? [];
  const printing = printers.filter(({ command }) => command?.definition.kind !== 'silent');
  const [client, ...others] = printing.filter(({ command }) => command?.definition.kind !== 'label');
  const call =
    client?.command?.definition.kind === 'client' &&
    others.length === 0 &&
    callOf(rules, client.command, client.hasInput);
  if (!call) return undefined;
  const labels = printing.slice(0, printing.indexOf(client));
  return {
    ...call,
    labelLines: labels.flatMap(({ words }) => words.join(' ').split(/\n|\\n/)).length,
    trailer: call.trailer || client !== printing.at(-1),
  };
}

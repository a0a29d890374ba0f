import { refusalByHead } from '../exchange/decide.ts';
import { intentFor } from '../exchange/intent.ts';
import { type HeaderList, headerOf, isJsonType } from '../http/headers.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { type Answer, type CallContext, ToolFailure } from './answer.ts';
import { orderFor, targetOf } from './classify.ts';
import { credentialFor, redactor } from './credentials.ts';
import { keepText } from './cut.ts';
import { cutJson } from './cut-json.ts';
import { cutText } from './cut-text.ts';
import { isJson, isJsonDocument, kindOf } from './detect.ts';
import { expand, handleInUrl, select } from './expand.ts';
import { firstHop, follow, type Hop, type RequestArgs } from './fetch-request.ts';
import { guidanceIn, textOf } from './fetch-response.ts';
import { type Kit, limitsOf, recoveryOf } from './kit.ts';
import type { RateLimit } from './rate-limit.ts';
import { type Reducing, withoutBom } from './reduce.ts';
import { type Signals, withSignals } from './signals.ts';

export interface FetchArgs extends RequestArgs, Reducing, Signals {
  jq?: string | undefined;
  apply_reasoning?: boolean | undefined;
  auto_classify?: boolean | undefined;
}

interface Fetched {
  hop: Hop;
  status: number;
  type: string;
  /** It is a file, or holds only what was asked for, so no rule knows better. */
  verbatim: boolean;
  text: string;
  maxTokens: number;
}

/** The proxy's own reasons to leave a response alone, less its type, since we read more than JSON. */
function isVerbatim(rules: RuleSet, { url, method, headers }: Hop, responseHeaders: HeaderList): boolean {
  const { job } = intentFor(
    rules,
    { target: targetOf(url), method, headers: [...headers].flat(), optedIn: true },
    'lean',
  );
  const refusal = refusalByHead(200, responseHeaders) ?? 'content-type';
  return refusal !== 'content-type' || job === 'graphql' || job === 'raw-content' || job === 'range';
}

/** The result of the caller's filter. No rule cuts it further. */
async function filtered(kit: Kit, args: FetchArgs, fetched: Fetched, context: CallContext): Promise<Answer> {
  const body = Buffer.from(withoutBom(fetched.text));
  const text = await select(body, args.jq ?? '.', limitsOf(kit, context));
  const order = { attempts: withSignals([], args), maxTokens: fetched.maxTokens };
  const answer = text === '' ? { text } : await cutJson(kit, text, order, context);
  const handle = await keepText(kit, fetched.text, 'application/json');
  const note = handle && `The whole response: ${recoveryOf(kit, handle)}`;
  return note && answer.text.length + note.length < body.length ? { ...answer, notes: [note] } : answer;
}

function reduceBody(
  kit: Kit,
  rules: RuleSet,
  args: FetchArgs,
  fetched: Fetched,
  context: CallContext,
): Promise<Answer> {
  const { hop, status, type, verbatim, text, maxTokens } = fetched;
  const { level = 'lean', auto_classify: classified = true } = args;
  if (args.jq && status < 300) return filtered(kit, args, fetched, context);

  const json = withoutBom(text);
  if (isJsonType(type) ? isJson(Buffer.from(json)) : isJsonDocument(json)) {
    const ruled = status === 200 && !verbatim;
    const target = ruled && classified ? targetOf(hop.url) : undefined;
    const guess = ruled && (type === '' || isJsonType(type));
    const wish = { level: status < 300 ? level : 'off', target, method: hop.method, maxTokens, guess } as const;
    return cutJson(kit, json, { ...orderFor(rules, wish, args), original: text }, context);
  }
  const page = !verbatim && (/html/i.test(type) || (type === '' && kindOf(text) === 'html'));
  const kind = page ? 'html' : 'plain';
  const tighten = args.apply_reasoning && !isJsonType(type);
  return cutText(kit, text, { kind, level, maxTokens, url: hop.url.href, tighten }, context);
}

export async function fetchData(kit: Kit, rate: RateLimit, args: FetchArgs, context: CallContext): Promise<Answer> {
  const rules = await kit.rules();
  const first = firstHop(kit, rules, args);
  // A model that follows a marker's URL wants the original, and not the same cut again.
  if (handleInUrl(first.url.href) && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(first.url.hostname)) {
    return expand(kit, { handle: first.url.href, jq: args.jq, max_tokens: args.max_tokens }, context);
  }
  // A bad path is found before it costs a request.
  withSignals([], args);
  const wait = rate.take();
  if (wait > 0) {
    throw new ToolFailure(
      `Rate limit reached: fetch-rate is ${kit.fetch.perMinute} a minute. Try again in ${wait} seconds.`,
    );
  }

  first.credential = credentialFor(rules, targetOf(first.url), kit.fetch.secret);
  const redact = redactor(first.credential);
  const { head, body, hop } = await follow(kit, rules, first, context.signal);
  const { status, headers } = head;
  const statusLine = redact(`HTTP ${status} ${head.statusText.slice(0, 100)}`.trim());
  const type = redact(headerOf(headers, 'content-type') ?? '');
  const text = textOf(body, type);
  if (text === undefined) {
    const what = `${body.length} bytes of ${type.slice(0, 100) || 'binary data'}`;
    throw new ToolFailure(`${statusLine}. The response is ${what}, and this tool reads only text.`);
  }

  const notes = [
    ...(status > 200 && status < 300 ? [statusLine] : []),
    ...(hop === first ? [] : [`Redirected to ${hop.url.href.slice(0, 2000)}`]),
    ...guidanceIn(headers),
  ].map(redact);
  const budget = args.max_tokens ?? kit.budget;
  const spoken = [...notes, status < 300 ? '' : statusLine].join('\n');
  const maxTokens = Math.max(budget - Math.ceil(spoken.length / 2), Math.ceil(budget / 2));
  const verbatim = isVerbatim(rules, hop, headers);
  const answer = await reduceBody(
    kit,
    rules,
    args,
    { hop, status, type, verbatim, text: redact(text), maxTokens },
    context,
  );

  const told = { notes: [...notes, ...(answer.notes ?? [])], figures: { ...answer.figures, httpStatus: status } };
  if (status < 300) return { ...answer, ...told };
  return { ...told, fault: 'failed', aside: answer.aside, text: `${statusLine}\n${answer.text}`.trimEnd() };
}

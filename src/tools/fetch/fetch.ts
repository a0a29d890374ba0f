import { documentOf, jsonDocument, withoutBom } from '../../engine/document.ts';
import type { Reader, Source } from '../../engine/engine.ts';
import { select } from '../../engine/expand.ts';
import { describeRecovery } from '../../engine/marker.ts';
import { headerOf, isJsonType } from '../../http/headers.ts';
import { handleInUrl } from '../../originals/handles.ts';
import { isJson } from '../../prune/validate.ts';
import { budgetBeside } from '../../text/budget.ts';
import { type Answer, ToolFailure } from '../answer.ts';
import { expand } from '../expand.ts';
import { type ReducingArgs, readerOf, reduceToAnswer } from '../reduce.ts';
import { budgetOf, type Call, type ToolServices } from '../services.ts';
import { parseSignals, type Signals } from '../signals.ts';
import { targetOf } from '../urls.ts';
import { credentialFor, redactor } from './credentials.ts';
import type { RateLimit } from './rate-limit.ts';
import { firstHop, follow, type RequestArgs } from './request.ts';
import { guidanceIn } from './response.ts';

export interface FetchArgs extends RequestArgs, ReducingArgs, Signals {
  jq?: string | undefined;
  apply_reasoning?: boolean | undefined;
  auto_classify?: boolean | undefined;
}

/** The result of the call's jq filter. No pack's rule cuts it further. */
async function filtered(call: Call, filter: string, whole: string, reader: Reader): Promise<Answer> {
  const body = Buffer.from(withoutBom(whole));
  const text = await select(body, filter, call.pruner.limits(call.signal));
  const answer = text ? await reduceToAnswer(call, jsonDocument(text), { picked: true }, reader) : { text };
  const handle = await call.pruner.keep({ body: Buffer.from(whole), type: 'application/json' });
  const note = handle && `The whole response: ${describeRecovery(reader.recovery, handle)}`;
  return note && answer.text.length + note.length < body.length ? { ...answer, notes: [note] } : answer;
}

function reduceBody(call: Call, args: FetchArgs, text: string, source: Source, reader: Reader): Promise<Answer> {
  const { status = 200, headers = [] } = source.response ?? {};
  // For a document that is cut without its URL, which may be all that tells of a credential.
  const ofWhole = (): Call => ({ ...call, pruner: call.pruner.with({ whole: { source, body: Buffer.from(text) } }) });
  if (args.jq && status < 300) return filtered(ofWhole(), args.jq, text, reader);
  const typedJson = isJsonType(headerOf(headers, 'content-type'));
  // Under that media type, even a lone number is JSON.
  const document =
    typedJson && isJson(Buffer.from(text)) ? jsonDocument(withoutBom(text), text) : documentOf(text, source);
  if (document.format !== 'json') {
    return reduceToAnswer(call, document, source, { ...reader, tighten: args.apply_reasoning && !typedJson });
  }
  if (args.auto_classify !== false) return reduceToAnswer(call, document, source, reader);
  // No rule is picked by its URL, but a file is still a file.
  const { file } = call.pruner.choose(source, reader);
  return reduceToAnswer(ofWhole(), document, { ...source, target: undefined, file }, reader);
}

export async function fetchData(call: Call<ToolServices>, rate: RateLimit, args: FetchArgs): Promise<Answer> {
  const first = firstHop(call, args);
  // A model that follows a marker's URL wants the original, and not the same cut again.
  if (handleInUrl(first.url.href) && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(first.url.hostname)) {
    return expand(call, { handle: first.url.href, jq: args.jq, max_tokens: args.max_tokens });
  }
  // A bad path is found before it costs a request.
  const signals = parseSignals(args);
  const wait = rate.take();
  if (wait > 0) {
    throw new ToolFailure(
      `Rate limit reached: fetch-rate is ${call.fetch.perMinute} a minute. Try again in ${wait} seconds.`,
    );
  }

  first.credential = credentialFor(call.pruner.rules, targetOf(first.url), call.fetch.secret);
  const redact = redactor(first.credential);
  const { head, body, hop } = await follow(call, first);
  const { status, headers } = head;
  const statusLine = redact(`HTTP ${status} ${head.statusText.slice(0, 100)}`.trim());
  const type = redact(headerOf(headers, 'content-type') ?? '');
  // The tables of the legacy charsets are large, so they load with the first fetch.
  const text = (await import('./charset.ts')).decodeText(body, type);
  if (text === undefined) {
    const what = `${body.length} bytes of ${type.slice(0, 100) || 'binary data'}`;
    throw new ToolFailure(`${statusLine}. The response is ${what}, and this tool reads only text.`);
  }

  const notes = [
    ...(status > 200 && status < 300 ? [statusLine] : []),
    ...(hop === first ? [] : [`Redirected to ${hop.url.href.slice(0, 2000)}`]),
    ...guidanceIn(headers),
  ].map(redact);
  const spoken = [...notes, status < 300 ? '' : statusLine].join('\n');
  const budget = budgetBeside(budgetOf(call, args), Math.ceil(spoken.length / 2));
  const reader = { ...readerOf(call, args), ...signals, budget };
  // Our own headers were not sent, and are for us to obey.
  const requestHeaders = Object.entries(args.headers ?? {}).flat();
  const source = {
    target: targetOf(hop.url),
    method: hop.method,
    requestHeaders,
    requestBody: hop.body,
    response: head,
  };
  const answer = await reduceBody(call, args, redact(text), source, reader);

  const told = { notes: [...notes, ...(answer.notes ?? [])], figures: { ...answer.figures, httpStatus: status } };
  if (status < 300) return { ...answer, ...told };
  return { ...told, fault: 'failed', aside: answer.aside, text: `${statusLine}\n${answer.text}`.trimEnd() };
}

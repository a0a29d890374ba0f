import { Problem } from '../http/errors.ts';
import { type HeaderList, pairsOf } from '../http/headers.ts';
import { PROBLEM_TYPE, problemBody } from '../http/reply.ts';
import { parseTarget } from '../http/target.ts';
import type { Level } from '../rules/packs.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { refusalByHead } from './decide.ts';
import { variantOf } from './etags.ts';
import { intentFor } from './intent.ts';
import { type Keeper, pruneAndKeep } from './keep.ts';
import { prunedHeaders, skippedHeaders, upstreamHeaders } from './messages.ts';
import { ORIGINALS_PATH, originalAt } from './originals.ts';
import type { Reason } from './reasons.ts';
import { mayBeJson, refuseWriteBack } from './upload.ts';

export interface FetchParts extends Keeper {
  rules(): Promise<RuleSet>;
  settings: { level: Level; maxBody: number; maxWriteCheck: number; bufferTimeout: number; bufferIdle: number };
}

/** A name that never resolves. The wrapped `fetch` answers for it. */
const ORIGIN = 'https://prunewire.invalid';

const listOf = (headers: Headers): string[] => [...headers].flat();

/** Reads a copy of a body, which leaves the message itself whole for passing on. */
async function readCopy(
  message: Request | Response,
  limit: number,
  totalMs: number,
  idleMs = totalMs,
): Promise<Buffer | Reason> {
  if (Number(message.headers.get('content-length')) > limit) return 'too-large';
  const reader = message.clone().body?.getReader();
  if (!reader) return Buffer.alloc(0);
  const chunks: Uint8Array[] = [];
  let length = 0;
  let refusal: Reason | undefined;
  const stop = (reason: Reason): void => {
    refusal = reason;
    reader.cancel().catch(() => {});
  };
  const total = setTimeout(stop, totalMs, 'too-slow');
  const idle = setTimeout(stop, idleMs, 'too-slow');
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      idle.refresh();
      chunks.push(read.value);
      length += read.value.length;
      if (length > limit) stop('too-large');
    }
  } finally {
    clearTimeout(total);
    clearTimeout(idle);
  }
  return refusal ?? Buffer.concat(chunks);
}

function reshaped(response: Response, body: BodyInit | null, headers: HeaderList): Response {
  const { status, statusText, url, redirected } = response;
  // SDKs resolve links against `url`, which the constructor cannot set.
  return Object.defineProperties(new Response(body, { status, statusText, headers: pairsOf(headers) }), {
    url: { value: url },
    redirected: { value: redirected },
  });
}

async function checkWrite(
  input: RequestInfo | URL,
  init: RequestInit | undefined,
  { settings }: FetchParts,
): Promise<void> {
  const given = init?.body;
  // A stream or a form is an upload, and is left alone.
  const whole = typeof given === 'string' || given instanceof Uint8Array ? new Response(given) : undefined;
  const message = whole ?? (input instanceof Request && !given ? input : undefined);
  const body = message && (await readCopy(message, settings.maxWriteCheck, settings.bufferTimeout));
  if (body instanceof Buffer) refuseWriteBack(body);
}

async function exchange(
  send: typeof fetch,
  parts: FetchParts,
  input: RequestInfo | URL,
  init?: RequestInit,
): Promise<Response> {
  const request = input instanceof Request ? input : undefined;
  const url = request?.url ?? String(input);
  if (!/^https?:/i.test(url)) return send(input, init);
  const target = parseTarget(url);
  if (target.origin === ORIGIN) {
    const { body, type } = await originalAt(parts, target.path, init?.signal ?? undefined);
    return new Response(new Uint8Array(body), { headers: { 'Content-Type': type } });
  }

  const { settings } = parts;
  const rules = await parts.rules();
  const headers = listOf(new Headers(init?.headers ?? request?.headers));
  const asked = { target, headers, method: (init?.method ?? request?.method ?? 'GET').toUpperCase(), optedIn: true };
  const planned = intentFor(rules, asked, settings.level);
  if (planned.ruled && mayBeJson(headers)) await checkWrite(input, init, parts);
  const variant = typeof planned.job === 'string' ? undefined : variantOf(planned.job);
  const response = await send(input, { ...init, headers: pairsOf(upstreamHeaders(headers, variant)) });

  const { job, ruled } = response.redirected
    ? intentFor(rules, { ...asked, target: parseTarget(response.url) }, settings.level)
    : planned;
  if (!ruled) return response;
  const head = { status: response.status, headers: listOf(response.headers) };
  const pass = (reason: Reason): Response =>
    reshaped(response, response.body, skippedHeaders(head, reason, headers, variant));
  if (typeof job === 'string') return pass(job);
  const idleMs = response.headers.has('content-length') ? undefined : settings.bufferIdle;
  const body =
    refusalByHead(head.status, head.headers) ??
    (await readCopy(response, settings.maxBody, settings.bufferTimeout, idleMs));
  if (typeof body === 'string') return pass(body);
  const kept = await pruneAndKeep(
    { body, type: response.headers.get('content-type') as string },
    job,
    ORIGIN + ORIGINALS_PATH,
    parts,
  );
  if (typeof kept === 'string') return pass(kept);
  return reshaped(response, new Uint8Array(kept.body), prunedHeaders(head.headers, variantOf(job), body.length, kept));
}

/** The life of a request as the proxy leads it, for a `fetch` in the caller's own process. */
export function pruningFetch(send: typeof fetch, parts: FetchParts): typeof fetch {
  return (input, init) =>
    exchange(send, parts, input, init).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return new Response(problemBody(error), { status: error.status, headers: { 'Content-Type': PROBLEM_TYPE } });
    });
}

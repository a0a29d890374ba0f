// A request of a `fetch` in the caller's own process: carries its bytes for life.ts.
import type { Level } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import type { Reason } from '../engine/reasons.ts';
import { Problem } from '../http/errors.ts';
import { pairsOf } from '../http/headers.ts';
import { PROBLEM_TYPE, problemBody } from '../http/reply.ts';
import { parseTarget } from '../http/target.ts';
import { bufferOf } from '../workers/job.ts';
import { Life, type Transport, type Wire } from './life.ts';
import { ORIGINALS_PATH, originalAt } from './originals.ts';
import { PrunedHosts } from './pruned-hosts.ts';
import { type BodyUses, mayHoldDocument } from './upload.ts';

interface FetchSettings {
  level: Level;
  dryRun: boolean;
  maxBody: number;
  maxWriteCheck: number;
  bufferTimeout: number;
  bufferIdle: number;
}

/** A name that never resolves. The wrapped `fetch` answers for it. */
const ORIGIN = 'https://prunewire.invalid';

const listOf = (headers: Headers): string[] => [...headers].flat();

interface ReadOptions {
  limit: number;
  totalMs: number;
  idleMs?: number | undefined;
  /** Judges the first chunk. If it says no, the rest is not waited for. */
  wanted?: ((chunk: Buffer) => boolean) | undefined;
}

/** Reads a copy of a body, which leaves the message itself whole for passing on. */
async function readCopy(
  message: Request | Response,
  { limit, totalMs, idleMs = totalMs, wanted }: ReadOptions,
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
      if (chunks.length === 1 && wanted?.(bufferOf(read.value)) === false) stop('content-type');
    }
  } finally {
    clearTimeout(total);
    clearTimeout(idle);
  }
  return refusal ?? Buffer.concat(chunks);
}

async function exchange(
  send: typeof fetch,
  wire: Wire & { settings: FetchSettings },
  input: RequestInfo | URL,
  given?: RequestInit,
): Promise<Response> {
  const { level, maxBody, maxWriteCheck, bufferTimeout: totalMs, bufferIdle } = wire.settings;
  const request = input instanceof Request ? input : undefined;
  const url = request?.url ?? String(input);
  if (!/^https?:/i.test(url)) return send(input, given);
  const target = parseTarget(url);
  if (target.origin === ORIGIN) {
    const { body, type } = await originalAt(wire.pruner, target.path, given?.signal ?? undefined);
    return new Response(new Uint8Array(body), { headers: { 'Content-Type': type } });
  }

  const init = { ...given };
  let response!: Response;
  const readUpload = async ({ checked, searched }: BodyUses): Promise<Buffer | undefined> => {
    if (!searched && !checked) return undefined;
    const streams = !init.body || Symbol.asyncIterator in Object(init.body);
    const message = init.body ? new Response(init.body) : (request as Request);
    const body = await readCopy(message, {
      limit: maxWriteCheck,
      totalMs,
      wanted: searched || !streams ? undefined : mayHoldDocument,
    });
    // A stream cannot be read twice.
    if (init.body && streams) init.body = message.body;
    return typeof body === 'string' ? undefined : body;
  };
  const transport: Transport = {
    readUpload: init.body || request?.body ? readUpload : undefined,
    async send(headers) {
      response = await send(input, { ...init, headers: pairsOf(headers) });
      const redirectedTo = response.redirected ? parseTarget(response.url) : undefined;
      return { status: response.status, headers: listOf(response.headers), redirectedTo };
    },
    whyUnreadable: () => (Number(response.headers.get('content-length')) > maxBody ? 'too-large' : undefined),
    read: () =>
      readCopy(response, {
        limit: maxBody,
        totalMs,
        idleMs: response.headers.has('content-length') ? undefined : bufferIdle,
      }),
  };
  const method = (init.method ?? request?.method ?? 'GET').toUpperCase();
  const head = { target, method, headers: listOf(new Headers(init.headers ?? request?.headers)), level, optedIn: true };
  const life = new Life(wire, head, ORIGIN + ORIGINALS_PATH);
  const { headers, body } = await life.lead(transport);
  if (!life.matched?.ruled) return response;

  const { status, statusText } = response;
  const reply = new Response(body ? new Uint8Array(body) : response.body, {
    status,
    statusText,
    headers: pairsOf(headers),
  });
  // SDKs resolve links against `url`, which the constructor cannot set.
  return Object.defineProperties(reply, { url: { value: response.url }, redirected: { value: response.redirected } });
}

export function pruningFetch(send: typeof fetch, pruner: Pruner, settings: FetchSettings): typeof fetch {
  const wire = { pruner, prunedHosts: new PrunedHosts(), settings };
  return (input, init) =>
    exchange(send, wire, input, init).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return new Response(problemBody(error), { status: error.status, headers: { 'Content-Type': PROBLEM_TYPE } });
    });
}

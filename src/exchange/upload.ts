import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { shellAdvice } from '../engine/guard/guard.ts';
import type { Pruner } from '../engine/pruner.ts';
import { codingOf } from '../http/codings.ts';
import { Problem } from '../http/errors.ts';
import { type HeaderList, headerOf } from '../http/headers.ts';
import { join, type Lease } from './buffers.ts';

export interface UploadLimits {
  maxWriteCheck: number;
  bufferTimeout: number;
  stallTimeout: number;
}

/** Why a request's body is read before it is sent: to refuse a pruned document, or to learn which fields a search names. */
export interface BodyUses {
  checked: boolean;
  searched: boolean;
}

const codingIn = (headers: HeaderList): string | undefined => codingOf(headerOf(headers, 'content-encoding'));

/** `curl -d @file` labels JSON as a form, `fetch` as text, an upload as bytes, and many APIs take it all the same. */
const MAY_HOLD_DOCUMENT = /^(application\/(x-www-form-urlencoded|octet-stream)|multipart\/|text\/)|json|yaml/i;

/** Which of the uses that are wanted a body with these headers can have. */
export function usesOf(headers: HeaderList, { checked, searched }: BodyUses): BodyUses {
  const [type, coding] = [headerOf(headers, 'content-type'), codingIn(headers)];
  const labelled = !type || MAY_HOLD_DOCUMENT.test(type);
  return {
    checked: checked && labelled && (coding === 'identity' || coding === 'gzip'),
    searched: searched && coding === 'identity',
  };
}

/**
 * Whether a body of unknown length is worth waiting for, by its first chunk. It may be a stream whose sender waits for
 * answers, unless it starts as JSON does, with or without a byte-order mark, or as gzip or a form does.
 */
export const mayHoldDocument = (chunk: Buffer): boolean =>
  chunk[0] === 0x1f || /^(?:\s*(?:[{["\xef]|$)|--\S+(?:\r|$)|[\w%.[\]-]+=)/.test(chunk.toString('latin1', 0, 64));

/** Throws if a write's body is, or holds, a pruned document. */
export async function refuseWriteBack(pruner: Pruner, body: Buffer): Promise<void> {
  const found = await pruner.findWriteBack(body);
  if (!found) return;
  const original = /https?:\/\/\S+$/.exec(found.marker?.slice(-2000) ?? '')?.[0];
  const source = original ? `fetch the original from ${original}, or read` : 'read';
  throw new Problem(
    'pruned-write-back',
    'This body holds a document that Prunewire pruned, or a part of one, and saving it would erase what was cut. Nothing was sent. ' +
      `To make the change, ${source} the resource again with the header "Prunewire-Level: off", and edit that. ` +
      shellAdvice(found.marker),
    { original },
  );
}

/** A write this small is checked even when the buffers are full. */
const SMALL_WRITE = 64 << 10;

/** Reads a body for as long as it may be of use. What it has read of any other is put back. */
function gather(
  request: IncomingMessage,
  uses: BodyUses,
  lease: Lease,
  limits: UploadLimits,
): Promise<Buffer[] | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const admit = lease.admitter(Infinity);
    let length = 0;
    const stop = (problem?: Problem): void => {
      clearTimeout(timer);
      request.off('data', onData).off('end', stop).off('close', onClose);
      if (problem) reject(problem);
      else if (request.readableEnded) resolve(chunks);
      else {
        request.pause().unshift(Buffer.concat(chunks));
        resolve(undefined);
      }
    };
    const onData = (chunk: Buffer): void => {
      chunks.push(chunk);
      length += chunk.length;
      const other =
        !uses.searched && chunks.length === 1 && !request.headers['content-length'] && !mayHoldDocument(chunk);
      if (other || length > limits.maxWriteCheck) stop();
      else if (admit(chunk.length) && length > SMALL_WRITE)
        stop(uses.checked ? new Problem('busy', 'The buffers are full. Nothing was sent; try again.') : undefined);
    };
    const onClose = (): void => stop(Problem.clientLeft());
    // An upload of unknown length may be a stream, whose sender waits for answers.
    const timer = request.headers['content-length'] ? undefined : setTimeout(stop, limits.bufferTimeout);
    request.on('data', onData).on('end', stop).on('close', onClose);
  });
}

export const hasBody = ({ rawHeaders }: IncomingMessage): boolean =>
  Number(headerOf(rawHeaders, 'content-length')) > 0 || headerOf(rawHeaders, 'transfer-encoding') !== undefined;

/** A request's body, for sending on: whole if it was read for one of its uses, and otherwise a stream. */
export async function uploadOf(
  request: IncomingMessage,
  uses: BodyUses,
  lease: Lease,
  limits: UploadLimits,
): Promise<Buffer | Readable> {
  const { socket } = request;
  socket.setTimeout(limits.stallTimeout);
  // If the answer came first, the timer is by now that of an idle connection.
  request.once('end', () => socket.timeout === limits.stallTimeout && socket.setTimeout(0));
  if ((uses.checked || uses.searched) && !(Number(request.headers['content-length']) > limits.maxWriteCheck)) {
    const chunks = await gather(request, uses, lease, limits);
    if (chunks) return join(chunks);
  }
  // undici destroys the stream that it is given when the upstream fails or answers early. The client's connection
  // must outlive that, and the rest of its upload be drained, or it would never get to read the answer.
  const stream = new PassThrough().on('error', () => {}).on('close', () => request.unpipe().resume());
  return request.pipe(stream);
}

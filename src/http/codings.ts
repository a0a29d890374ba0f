import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { tokensOf } from './headers.ts';

type Options = zlib.ZlibOptions & zlib.BrotliOptions;

interface Decoder {
  whole(bytes: Buffer, options: Options): Buffer;
  stream(options: Options): Transform;
}

const gzip: Decoder = { whole: zlib.gunzipSync, stream: zlib.createGunzip };
const rawDeflate: Decoder = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };
const DECODERS = new Map<string, Decoder>([
  ['gzip', gzip],
  ['x-gzip', gzip],
  ['deflate', { whole: zlib.inflateSync, stream: zlib.createInflate }],
  ['br', { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress }],
]);

export const READABLE_CODINGS = 'gzip, deflate, br';

/** The coding that a `Content-Encoding` names, or undefined if we cannot read it. */
export function codingOf(contentEncoding: string | undefined): string | undefined {
  const coding = contentEncoding?.trim().toLowerCase() || 'identity';
  return coding === 'identity' || DECODERS.has(coding) ? coding : undefined;
}

/** Decodes a body as it arrives. Undefined for one that is not coded. */
export const decoderOf = (coding: string): Transform | undefined => DECODERS.get(coding)?.stream({});

/** What the client accepts, less what we could not read. Nothing is added: the response may yet pass through as it is. */
export function readableOffer(acceptEncoding: string): string {
  const offered = tokensOf(acceptEncoding);
  const readable = offered.filter((token) => codingOf(token.split(';')[0]));
  return readable.length === offered.length ? acceptEncoding : readable.join(', ') || 'identity';
}

/** Up to here, decoding on the spot takes a millisecond or two, and less CPU than a trip to the thread pool. */
const INLINE_BYTES = 1 << 20;

/**
 * Decodes a body. `admit` is asked for each further piece of output, and can stop the work by returning a reason.
 * The result is in pieces, so that the caller can join them where it needs them.
 */
export async function decode<Reason extends string>(
  bytes: Buffer,
  coding: string,
  admit: (length: number) => Reason | undefined,
): Promise<Buffer[] | Reason | 'invalid-coding'> {
  // https://www.rfc-editor.org/rfc/rfc9110#section-8.4.1.2: some servers leave out deflate's zlib wrapper.
  const decoder = coding === 'deflate' && ((bytes[0] ?? 0) & 0x0f) !== 8 ? rawDeflate : DECODERS.get(coding);
  if (!decoder) return [bytes];
  // gzip ends with its length (RFC 1952 §2.3.1), so one buffer can take it all. A false one costs only time.
  const likely = decoder === gzip && bytes.length >= 4 ? bytes.readUInt32LE(bytes.length - 4) : bytes.length * 8;
  if (Math.max(likely, bytes.length) < INLINE_BYTES) {
    try {
      const chunkSize = Math.max(4096, likely + 1);
      const whole = decoder.whole(bytes, { maxOutputLength: INLINE_BYTES, chunkSize });
      return admit(whole.length) ?? [whole];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return 'invalid-coding';
    }
  }
  const pieces: Buffer[] = [];
  try {
    for await (const piece of decoder.stream({ chunkSize: INLINE_BYTES }).end(bytes)) {
      const refusal = admit(piece.length);
      if (refusal) return refusal;
      pieces.push(piece);
    }
  } catch {
    return 'invalid-coding';
  }
  return pieces;
}

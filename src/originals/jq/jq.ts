import { JqError } from './error.ts';
import { runSandboxed } from './sandbox.ts';

/** The filter is copied onto jq's small, unguarded stack. */
export const JQ_MAX_FILTER_BYTES = 16 * 1024;
const MAX_MESSAGE_CHARS = 1000;
/** The exit code reflects only the last of several inputs, so an earlier failure shows on stderr alone. */
const COMPLAINT = /^jq: (?:parse )?error/m;

const HIGH_SURROGATE = /\\ud[89ab]/i;
/** Every escape is matched, so that the second backslash of `\\\\` never seems to start one. */
const ESCAPE = /\\(?:ud[89ab]..\\ud[c-f]..|(ud[89ab]..)|.)/gi;

/** Half of a surrogate pair is valid JSON, but jq refuses the whole document for it. It reads as U+FFFD instead. */
function withoutHalves(json: Uint8Array): Uint8Array {
  const bytes = Buffer.from(json.buffer, json.byteOffset, json.length);
  const text = bytes.includes('\\u') ? bytes.toString('latin1') : '';
  if (!HIGH_SURROGATE.test(text)) return json;
  return Buffer.from(
    text.replace(ESCAPE, (whole, half) => (half ? '\\ufffd' : whole)),
    'latin1',
  );
}

export async function runJq(json: Uint8Array, filter: string): Promise<string> {
  if (Buffer.byteLength(filter) > JQ_MAX_FILTER_BYTES) {
    throw new JqError('failed', `the jq filter is longer than ${JQ_MAX_FILTER_BYTES} bytes`);
  }
  if (filter.includes('\0')) throw new JqError('failed', 'the jq filter contains a NUL character; write it as \\u0000');

  const { stdout, stderr, exitCode } = await runSandboxed(withoutHalves(json), filter).catch(explainCrash);
  const complaint = stderr.search(COMPLAINT);
  if (exitCode === 0 && complaint < 0) return stdout;
  const message = stderr.slice(Math.max(complaint, 0)) || `jq ended with status ${exitCode}`;
  throw new JqError('failed', message.length > MAX_MESSAGE_CHARS ? `${message.slice(0, MAX_MESSAGE_CHARS)}…` : message);
}

function explainCrash(error: unknown): never {
  if (!(error instanceof RangeError || error instanceof WebAssembly.RuntimeError)) throw error;
  throw new JqError('failed', `jq crashed (${error.message}); the filter or its result may be nested too deeply`);
}

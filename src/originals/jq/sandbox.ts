// jq-wasm as shipped has a fixed 256 MiB, too little for a large original, and collects output without any limit.
// Both are settled here, by replacing some of its WebAssembly imports. Their minified names, and the bytes of the
// memory section, belong to the exact version that package.json pins.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadJq } from 'jq-wasm';
import { JqError } from './error.ts';

interface JqRun {
  stdout: string;
  stderr: string;
  exitCode: number;
}

const IMPORT = {
  read: 'h',
  write: 'd',
  resizeHeap: 'k',
  abort: 'E',
  environ: 'j',
  environSizes: 'l',
  tzset: 'v',
  localtime: 's',
  gmtime: 'r',
  mktime: 't',
  timegm: 'u',
} as const;
const MEMORY_EXPORT = 'F';
const PAGE_BYTES = 65_536;
const MIB = 2 ** 20;

/** jq holds a typical API response in up to twelve times its size, and an original may be 64 MiB. */
const MAX_MEMORY_BYTES = 1024 * MIB;
/** As large as an original, so that `.` always has an answer. */
const MAX_OUTPUT_BYTES = 64 * MIB;

// https://webassembly.github.io/spec/core/binary/modules.html#memory-section
const MEMORY_UP_TO_256_MIB = Buffer.from([5, 6, 1, 1, 0x80, 0x02, 0x80, 0x20]);
const MEMORY_UP_TO_2_GIB = Buffer.from([5, 7, 1, 1, 0x80, 0x02, 0x80, 0x80, 0x02]);

type Calls = Record<(typeof IMPORT)[keyof typeof IMPORT], (...args: number[]) => unknown>;

const program = compile();

function compile(): WebAssembly.Module {
  const binary = readFileSync(createRequire(import.meta.url).resolve('jq-wasm/jq.wasm'));
  const at = binary.indexOf(MEMORY_UP_TO_256_MIB);
  if (at < 0) throw new Error('the installed jq-wasm is not the version that package.json pins; run npm ci');
  const rest = binary.subarray(at + MEMORY_UP_TO_256_MIB.length);
  return new WebAssembly.Module(Buffer.concat([binary.subarray(0, at), MEMORY_UP_TO_2_GIB, rest]));
}

/** Runs jq once, in a new instance: nothing of one caller's document is left for the next, even after a crash. */
export async function runSandboxed(input: Uint8Array, filter: string): Promise<JqRun> {
  const host = new Host(input);
  const jq = await loadJq({
    instantiateWasm(imports, ready): void {
      host.replace(imports.a as Calls);
      ready(host.adopt(new WebAssembly.Instance(program, imports)), program);
    },
  });
  // After `--`, a filter such as `-.n` is not taken for an option.
  const { exitCode } = jq.raw('', filter, ['-c', '--']);
  return { stdout: host.stdout.text(), stderr: host.stderr.text(), exitCode };
}

/** All that jq sees of the world: one input, two outputs, bounded memory, no environment, and UTC. */
class Host {
  #unread: Uint8Array;
  #memory!: WebAssembly.Memory;
  #refused = false;
  readonly stdout = new Output();
  readonly stderr = new Output();

  constructor(input: Uint8Array) {
    this.#unread = input;
  }

  replace(calls: Calls): void {
    const refreshViews = calls[IMPORT.resizeHeap];
    calls[IMPORT.resizeHeap] = (bytes): boolean => this.#grow(bytes >>> 0) && Boolean(refreshViews(0));
    calls[IMPORT.read] = (_fd, list, count, result): number =>
      this.#transfer(list, count, result, (span) => this.#read(span));
    calls[IMPORT.write] = (fd, list, count, result): number =>
      this.#transfer(list, count, result, (span) => (fd === 1 ? this.stdout : this.stderr).write(span));
    calls[IMPORT.abort] = (): never => {
      if (!this.#refused) throw new JqError('failed', 'jq stopped on an internal error; try a simpler filter');
      throw new JqError('out-of-memory', `jq needed more than ${MAX_MEMORY_BYTES / MIB} MiB of memory`);
    };
    calls[IMPORT.environSizes] = (count, bytes): number => {
      for (const address of [count, bytes]) new DataView(this.#memory.buffer).setUint32(address, 0);
      return 0;
    };
    calls[IMPORT.environ] = (): number => 0;
    calls[IMPORT.tzset] = (): void => {};
    calls[IMPORT.localtime] = calls[IMPORT.gmtime];
    calls[IMPORT.mktime] = calls[IMPORT.timegm];
  }

  /** The package's own resizing is left with one job, renewing its views, by giving it a `grow` that does nothing. */
  adopt({ exports }: WebAssembly.Instance): WebAssembly.Instance {
    const memory = exports[MEMORY_EXPORT] as WebAssembly.Memory;
    this.#memory = memory;
    const fixed = {
      get buffer(): ArrayBuffer {
        return memory.buffer;
      },
      grow: (): number => 0,
    };
    return { exports: { ...exports, [MEMORY_EXPORT]: fixed as unknown as WebAssembly.Memory } };
  }

  #grow(bytes: number): boolean {
    this.#refused = bytes > MAX_MEMORY_BYTES;
    if (this.#refused) return false;
    const size = this.#memory.buffer.byteLength;
    const wanted = Math.min(Math.max(bytes, size * 1.5), MAX_MEMORY_BYTES);
    this.#memory.grow(Math.ceil((wanted - size) / PAGE_BYTES));
    return true;
  }

  /** WASI's fd_read and fd_write: `count` pairs of address and length at `list`; the bytes moved go to `result`. */
  #transfer(list: number, count: number, result: number, move: (span: Uint8Array) => number): number {
    const view = new DataView(this.#memory.buffer);
    let moved = 0;
    for (let at = list; at < list + count * 8; at += 8) {
      moved += move(new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true)));
    }
    view.setUint32(result, moved, true);
    return 0;
  }

  #read(span: Uint8Array): number {
    const next = this.#unread.subarray(0, span.length);
    span.set(next);
    this.#unread = this.#unread.subarray(next.length);
    return next.length;
  }
}

/** One buffer rather than a list of writes, of which a filter can make tens of millions. */
class Output {
  #bytes = Buffer.alloc(4096);
  #length = 0;

  write(span: Uint8Array): number {
    const length = this.#length + span.length;
    // The last line end is not part of the result.
    if (length > MAX_OUTPUT_BYTES + 1) {
      throw new JqError('failed', `jq wrote more than ${MAX_OUTPUT_BYTES / MIB} MiB; narrow the filter`);
    }
    if (length > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], length * 2);
    this.#bytes.set(span, this.#length);
    this.#length = length;
    return span.length;
  }

  text(): string {
    return this.#bytes.toString('utf8', 0, this.#length).trimEnd();
  }
}

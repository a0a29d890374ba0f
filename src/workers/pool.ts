// A pool of our own, because tinypool, the well-kept one that offers child processes, pipes their output into ours:
// into the MCP protocol, and into the JSON log. It also leaves them running a job if we are killed.
import { type JobAnswer, JobError, type JobLimits, type JobMessage, type Jobs } from './job.ts';
import { startWorker, type Worker, type WorkerOptions } from './start.ts';

export interface PoolOptions extends WorkerOptions {
  size?: number;
  /** A worker holds tens of megabytes, so one that has had no work for this long is ended. */
  idleMs?: number;
}

interface Task {
  message: JobMessage;
  transfer: ArrayBuffer[];
  worker?: Worker;
  /** Only the first call counts. */
  finish(result: { value: unknown } | JobError): void;
}

/** A cancelled job has this long to end by itself. Most do, and that costs far less than starting another worker. */
const GRACE_MS = 250;

/** Runs the jobs that an entry file serves, on workers that start on demand. A deadline or cancellation ends the worker. */
export class WorkerPool<Served extends Jobs> {
  readonly #options: Required<PoolOptions>;
  readonly #waiting = new Set<Task>();
  readonly #busy = new Map<Worker, Task>();
  readonly #idle = new Map<Worker, NodeJS.Timeout>();

  constructor(options: PoolOptions) {
    this.#options = { size: 2, idleMs: 30_000, ...options };
  }

  run<Name extends keyof Served & string>(
    name: Name,
    args: Parameters<Served[Name]>,
    { timeoutMs, signal }: JobLimits,
    transfer: ArrayBuffer[] = [],
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        task.finish(new JobError('cancelled', 'the work was cancelled'));
        if (task.worker) setTimeout(() => this.#stop(task), GRACE_MS).unref();
      };
      // This timer also keeps the process alive while the job runs.
      const timer = setTimeout(() => {
        task.finish(new JobError('deadline', `the work did not finish within ${timeoutMs} ms`));
        this.#stop(task);
      }, timeoutMs);
      const task: Task = {
        message: { name, args },
        transfer,
        finish: (result) => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', cancel);
          this.#waiting.delete(task);
          if (result instanceof JobError) reject(result);
          else resolve(result.value as Awaited<ReturnType<Served[Name]>>);
        },
      };
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      this.#waiting.add(task);
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const task of this.#waiting) {
      if (this.#busy.size >= this.#options.size) return;
      this.#waiting.delete(task);
      try {
        // The one that rested last, so that a second, which was needed only once, is left to end.
        const worker = [...this.#idle.keys()].at(-1) ?? this.#start();
        worker.send(task.message, task.transfer);
        clearTimeout(this.#idle.get(worker));
        this.#idle.delete(worker);
        this.#busy.set(worker, task);
        task.worker = worker;
      } catch (error) {
        task.finish(JobError.from(error));
      }
    }
  }

  #start(): Worker {
    const worker = startWorker(this.#options, {
      answered: (answer) => this.#answered(worker, answer),
      died: (error) => {
        this.#busy.get(worker)?.finish(error);
        this.#retire(worker);
      },
    });
    this.#rest(worker);
    return worker;
  }

  #answered(worker: Worker, answer: JobAnswer): void {
    const task = this.#busy.get(worker);
    if (!task) return;
    task.finish('error' in answer ? new JobError(answer.code, answer.error) : answer);
    // After anything but a plain refusal it may be unfit: Node remembers an import that failed, and memory is not given back.
    if ('error' in answer && answer.code !== 'failed') this.#retire(worker);
    else {
      this.#rest(worker);
      this.#dispatch();
    }
  }

  #rest(worker: Worker): void {
    this.#busy.delete(worker);
    this.#idle.set(worker, setTimeout(() => this.#retire(worker), this.#options.idleMs).unref());
  }

  /** Ends a task's worker, if that is still at it. */
  #stop(task: Task): void {
    if (task.worker && this.#busy.get(task.worker) === task) this.#retire(task.worker);
  }

  #retire(worker: Worker): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
    this.#busy.delete(worker);
    worker.end();
    this.#dispatch();
  }
}

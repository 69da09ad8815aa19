import type { Worker } from 'node:worker_threads';
import { InputError } from '../../base/problem.ts';
import type { Admit } from '../../fleet/pipeline.ts';
import { errorCode } from '../../store/disk.ts';
import type { FleetSources } from '../sources/fleet-sources.ts';
import { inGroups } from './groups.ts';
import type { Assignment, FromWorker, Numbered, TaskName, ToWorker } from './messages.ts';
import { Shares } from './shares.ts';
import type { Threads } from './threads.ts';

/** Leaves a worker as much stack as the main thread has, so that the same inputs are too deep for both. */
const STACK_MB = 1.15;

export interface PoolOptions {
  threads?: Threads;
  /** How many targets there are to do. */
  targets: number;
  task: TaskName;
  /** The folders that the task opens. Their sources are pulled here, once, so that all threads have the same. */
  sources: readonly FleetSources[];
  settings?: unknown;
}

export interface Work<Item, Result> {
  /** The items of a bundle are taken together, so that few threads have to open it. */
  bundleOf(item: Item): string | undefined;
  /** What the task is given for the item. Without that, the item is done on the main thread. */
  requestOf(item: Item): unknown;
  /** Does on the main thread what the task does on a worker. */
  run(item: Item, admit: Admit): Promise<Result>;
  onDone?(item: Item): void;
}

function stopped(why: string): InputError {
  const message = `a worker thread ${why}; set LADING_THREADS=1 to do without workers`;
  return new InputError({ code: 'thread-stopped', message });
}

/** The main thread and any workers beside it. What one of them throws ends the work of all. */
export class ThreadPool {
  readonly #sources: readonly FleetSources[];
  readonly #workers: Worker[] = [];
  readonly #arrived: Numbered<unknown>[] = [];
  #failure: unknown;
  #wake?: () => void;

  private constructor(sources: readonly FleetSources[]) {
    this.#sources = sources;
  }

  /** Starts as many workers as are worthwhile, which may be none, and stops them however `use` ends. */
  static async with<Result>(options: PoolOptions, use: (pool: ThreadPool) => Promise<Result>): Promise<Result> {
    const { threads, targets, task, sources, settings } = options;
    const pool = new ThreadPool(sources);
    const assignment = { task, folders: sources.map(({ folder, offline }) => ({ folder, offline })), settings };
    try {
      while (threads && pool.#workers.length + 1 < threads.countFor(targets)) await pool.#start(threads, assignment);
      return await use(pool);
    } finally {
      await Promise.all(pool.#workers.map((worker) => worker.terminate()));
    }
  }

  /** The results are in the order of the items, whichever thread did them and when. One call at a time. */
  async map<Item, Result>(items: readonly Item[], work: Work<Item, Result>): Promise<Result[]> {
    const results = new Map<number, Result>();
    const record = ({ index, value }: Numbered<unknown>): void => {
      results.set(index, value as Result);
      work.onDone?.(items[index] as Item);
    };
    const requests = items.map((item, index) => ({ index, value: work.requestOf(item) }));
    const { own = [], shared = [] } = Object.groupBy(requests, ({ value }) => (value === undefined ? 'own' : 'shared'));
    const groups = [...Map.groupBy(shared, ({ index }) => work.bundleOf(items[index] as Item)).values()];
    const shares = new Shares(groups.sort((left, right) => right.length - left.length));
    for (const worker of this.#workers) this.#send(worker, { type: 'share', groups, counters: shares.counters });

    const runHere = async ({ index }: Numbered<unknown>, admit: Admit): Promise<void> => {
      record({ index, value: await work.run(items[index] as Item, admit) });
      this.#takeArrived().forEach(record);
    };
    for (const source of [own, shares.take()]) await inGroups(source, runHere);
    while (results.size < items.length) (await this.#nextArrived()).forEach(record);
    return items.map((_, index) => results.get(index) as Result);
  }

  /** Gives what the task's `finish` gives on each worker. */
  async finish<Result>(): Promise<Result[]> {
    const results: Numbered<unknown>[] = [];
    for (const [index, worker] of this.#workers.entries()) this.#send(worker, { type: 'finish', index });
    while (results.length < this.#workers.length) results.push(...(await this.#nextArrived()));
    return results.map(({ value }) => value as Result);
  }

  async #start({ script, argv }: Threads, workerData: Assignment): Promise<void> {
    const { Worker } = await import('node:worker_threads');
    const worker = new Worker(script, { argv, workerData, resourceLimits: { stackSizeMb: STACK_MB } });
    worker.on('message', (message: FromWorker) => this.#receive(message).catch((error) => this.#fail(error)));
    worker.on('messageerror', (error) => this.#fail(error));
    worker.on('error', (error) =>
      this.#fail(errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? stopped('ran out of memory') : error),
    );
    worker.on('exit', (code) => this.#fail(stopped(`ended early, with code ${code}`)));
    this.#workers.push(worker);
  }

  #send(worker: Worker, message: ToWorker): void {
    worker.postMessage(message);
  }

  async #receive(message: FromWorker): Promise<void> {
    if (message.type === 'pull') {
      const { files } = await (this.#sources[message.index] as FleetSources).pull();
      message.replyTo.postMessage(files);
    } else {
      this.#arrived.push(message);
      this.#wake?.();
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#wake?.();
  }

  #takeArrived(): Numbered<unknown>[] {
    if (this.#failure) throw this.#failure;
    return this.#arrived.splice(0);
  }

  async #nextArrived(): Promise<Numbered<unknown>[]> {
    if (this.#arrived.length === 0 && !this.#failure) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.#takeArrived();
  }
}

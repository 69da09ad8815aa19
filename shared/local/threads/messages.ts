// What the main thread and its workers tell each other. All of it is plain data.
import type { MessagePort } from 'node:worker_threads';
import type { Admit } from '../../fleet/pipeline.ts';
import type { FleetSourcesOptions } from '../sources/fleet-sources.ts';

export type TaskName = 'run' | 'check' | 'diff';

/** What a worker is started with. */
export interface Assignment {
  task: TaskName;
  folders: { folder: string; offline?: boolean }[];
  settings: unknown;
}

/** An assignment's folder, as the worker is to open it. */
export interface WorkerFolder {
  folder: string;
  pulling: FleetSourcesOptions;
}

/** A worker's side of the work. */
export interface Task<Request = never, Result = unknown> {
  /** Several requests are run side by side, each with its own `admit` for the pipeline. */
  run(request: Request, admit: Admit): Promise<Result>;
  /** Called when all items are done. */
  finish?(): Promise<Result>;
}

export interface Numbered<Value> {
  index: number;
  value: Value;
}

export type ToWorker =
  | { type: 'share'; groups: readonly (readonly Numbered<unknown>[])[]; counters: Int32Array }
  | { type: 'finish'; index: number };

export type FromWorker =
  | ({ type: 'result' } & Numbered<unknown>)
  /** Asks for what has been pulled for the folder of that index. */
  | { type: 'pull'; index: number; replyTo: MessagePort };

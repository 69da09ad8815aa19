import { DiskError, FolderStore } from '../store/folder-store.ts';
import { LocalQueue } from '../store/local-queue.ts';
import type { Job } from './job.ts';
import { createPipeline, type Pipeline, type PipelineOptions } from './pipeline.ts';
import type { Outcome } from './reconcile.ts';
import { recordLastAttempt, runJob } from './run-job.ts';

/** The pipeline on a folder and an in-process queue. */
export interface LocalPipeline extends Pipeline {
  store: FolderStore;
  queue: LocalQueue<Job>;
}

export type JobResult = { job: Job; outcome: Outcome } | { job: Job; error: unknown };

const ATTEMPTS = 3;

export function openFolder(root: string, options: Partial<PipelineOptions> = {}): LocalPipeline {
  const ports = { store: new FolderStore(root), queue: new LocalQueue<Job>() };
  return { ...createPipeline({ folderBundles: true, ...options, ...ports }), ...ports };
}

async function attempt(pipeline: Pipeline, job: Job): Promise<JobResult> {
  for (let attempts = 1; ; attempts++) {
    try {
      if (attempts === ATTEMPTS) await recordLastAttempt(pipeline, job);
      return { job, outcome: await runJob(pipeline, job) };
    } catch (error) {
      if (error instanceof DiskError) throw error;
      if (attempts === ATTEMPTS) return { job, error };
    }
  }
}

/** Runs queued jobs, one at a time, until there are none. Stops with a DiskError if the folder cannot be written. */
export async function* drain(pipeline: LocalPipeline): AsyncGenerator<JobResult> {
  for (let job = pipeline.queue.take(); job; job = pipeline.queue.take()) yield await attempt(pipeline, job);
}

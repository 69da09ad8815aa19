import { isPushJob, type Job } from '../fleet/job.ts';
import { bundleOfImplicit } from '../fleet/keys.ts';
import { createPipeline, type Pipeline, type PipelineOptions } from '../fleet/pipeline.ts';
import { FolderStore } from '../store/folder-store.ts';
import { LocalQueue } from '../store/local-queue.ts';
import { localDecryptor } from './decryptor.ts';
import { type JobResult, JobRunner } from './job-runner.ts';
import { FleetSources, type FleetSourcesOptions } from './sources/fleet-sources.ts';
import { spreadJobs } from './threads/spread-jobs.ts';
import type { Threads } from './threads/threads.ts';

const CONCURRENT_PUSHES = 8;

/** The pipeline on a folder and an in-process queue. */
export interface LocalPipeline extends Pipeline {
  store: FolderStore;
  queue: LocalQueue<Job>;
  sources: FleetSources;
}

export interface DrainOptions {
  /** How many waiting jobs to take together, which is quicker. Their results come when all are done. Default: 1. */
  atOnce?: number;
  /** For jobs that are taken together. */
  threads?: Threads;
  onProgress?(done: number, total: number, target: string): void;
}

/** Sources are pulled when a target first needs one, and what the lock lacks is added to it. */
export function openFolder(
  root: string,
  options: Partial<PipelineOptions> = {},
  pulling: FleetSourcesOptions = {},
): LocalPipeline {
  const sources = new FleetSources(root, { savesLock: true, keepsUnused: true, maybeSynced: true, ...pulling });
  const ports = { store: new FolderStore(root), queue: new LocalQueue<Job>() };
  return {
    ...createPipeline({ folderBundles: true, decryptor: localDecryptor(), inputs: sources, ...options, ...ports }),
    ...ports,
    sources,
  };
}

/**
 * Takes jobs, and sets aside those that come last. An implicit target must not be rendered ahead of a member that names
 * its bundle, and whose set has just queued it. No output is to wait for the registry.
 */
function urgentJobs(queue: LocalQueue<Job>, implicit: LocalQueue<Job>, pushes: LocalQueue<Job>, most: number): Job[] {
  const jobs: Job[] = [];
  while (jobs.length < most && queue.size > 0) {
    const job = queue.take() as Job;
    if (isPushJob(job)) void pushes.send([job]);
    else if (job.type === 'render' && bundleOfImplicit(job.target) !== undefined) void implicit.send([job]);
    else jobs.push(job);
  }
  return jobs;
}

/** Runs queued jobs until there are none. Stops with a DiskError if the folder cannot be written. */
export async function* drain(
  pipeline: LocalPipeline,
  { atOnce = 1, threads, onProgress }: DrainOptions = {},
): AsyncGenerator<JobResult> {
  const { queue } = pipeline;
  const runner = new JobRunner(pipeline);
  const [implicit, pushes] = [new LocalQueue<Job>(), new LocalQueue<Job>()];
  let [taken, done] = [0, 0];
  const onDone = (job: Job): void => {
    done++;
    if (job.type === 'render') onProgress?.(done, taken + queue.size + implicit.size, job.target);
  };
  for (;;) {
    const jobs = Math.min(atOnce, queue.size) > 1 ? urgentJobs(queue, implicit, pushes, atOnce) : [];
    if (jobs.length > 0) {
      taken += jobs.length;
      yield* await spreadJobs(pipeline, jobs, threads, onDone);
    } else {
      const [job = implicit.take()] = urgentJobs(queue, implicit, pushes, 1);
      const jobs = job ? [job] : Array.from({ length: CONCURRENT_PUSHES }).flatMap(() => pushes.take() ?? []);
      if (jobs.length === 0) return;
      taken += jobs.length;
      yield* await Promise.all(jobs.map((each) => runner.run(each)));
      jobs.forEach(onDone);
    }
    if (queue.size === 0) await runner.refresh();
  }
}

import type { UploadListings } from '../../fleet/inputs/port.ts';
import type { Job } from '../../fleet/job.ts';
import type { Pipeline } from '../../fleet/pipeline.ts';
import { queuePushIfDue } from '../../fleet/registry/queue.ts';
import { type JobResult, JobRunner } from '../job-runner.ts';
import type { FleetSources } from '../sources/fleet-sources.ts';
import { type Series, stagesOf } from './job-stages.ts';
import type { Task } from './messages.ts';
import { ThreadPool } from './pool.ts';
import type { Threads } from './threads.ts';

/** How a job ended, and what it queued. */
interface Report {
  result?: JobResult;
  queued: Job[];
}

type FolderPipeline = Pipeline & { sources: FleetSources };

/** Keeps what each job queues apart, since the order in which jobs get to that is a matter of chance. */
export function runTask(pipeline: FolderPipeline): Required<Task<Job[], Report[]>> {
  const listings: UploadListings = new Map();
  const reportOn = async (job?: Job, admit = pipeline.admit): Promise<Report> => {
    const sent: (readonly Job[])[] = [];
    const queue = { send: async (jobs: readonly Job[]): Promise<void> => void sent.push(jobs) };
    const runner = new JobRunner({ ...pipeline, queue, admit, registry: undefined }, listings);
    if (job) return { result: await runner.run(job), queued: sent.flat() };
    await runner.refresh();
    return { queued: sent.flat() };
  };
  return {
    async run(jobs, admit) {
      const reports: Report[] = [];
      for (const job of jobs) reports.push(await reportOn(job, admit));
      return reports;
    },
    finish: async () => [await reportOn()],
  };
}

/**
 * Runs jobs side by side: on several threads if there are enough, and on each in groups. Their
 * results, and the jobs that they queue, are in the order of the jobs.
 */
export function spreadJobs(
  pipeline: FolderPipeline,
  jobs: readonly Job[],
  threads: Threads | undefined,
  onDone: (job: Job) => void,
): Promise<JobResult[]> {
  const { queue, sources } = pipeline;
  return ThreadPool.with({ threads, targets: jobs.length, task: 'run', sources: [sources] }, async (pool) => {
    const task = runTask(pipeline);
    const reports = new Map<Job, Report>();
    for (const stage of await stagesOf(pipeline, sources.folder, jobs)) {
      const done = await pool.map<Series, Report[]>(stage, {
        bundleOf: (series) => series.bundle,
        requestOf: (series) => series.jobs,
        run: (series, admit) => task.run(series.jobs, admit),
        onDone: (series) => series.jobs.forEach(onDone),
      });
      const doneJobs = stage.flatMap((series) => series.jobs);
      for (const [index, report] of done.flat().entries()) reports.set(doneJobs[index] as Job, report);
    }
    const closing = [await task.finish(), ...(await pool.finish<Report[]>())].flat();
    const inOrder = [...jobs.map((job) => reports.get(job) as Report), ...closing];
    await queue.send(inOrder.flatMap(({ queued }) => queued));
    const results = inOrder.flatMap(({ result }) => result ?? []);
    // Only this thread has the registry.
    for (const result of results) if ('outcome' in result) await queuePushIfDue(pipeline, result.outcome.status);
    return results;
  });
}

import type { Job, RenderJob } from './job.ts';
import { keys } from './keys.ts';
import type { Pipeline } from './pipeline.ts';
import { followSet } from './reconcile/expand-set.ts';
import { untilSettled } from './reconcile/publish.ts';
import { type Outcome, reconcile } from './reconcile/reconcile.ts';
import { readOrRecoverStatus } from './reconcile/recover.ts';
import { commitStatus } from './records/status.ts';
import { abandoned } from './records/transitions.ts';
import { queuePushIfDue } from './registry/queue.ts';
import { type Receipt, receiptOf } from './sweep/receipts.ts';
import { queueEveryTarget, queueStaleTargets } from './sweep/sweep.ts';

async function runRenderJob(
  pipeline: Pipeline,
  { target, force, repair }: RenderJob,
  receipts?: Receipt[],
): Promise<Outcome> {
  // A receipt names the registrations, so a sweep finds any that is missing. Without one, nothing else would.
  const trustsRegistrations = receipts !== undefined && !force && !repair;
  const { lastPass, ...reconciled } = await reconcile(pipeline, target, force, trustsRegistrations);
  const outcome = await followSet(lastPass.reads.watch(pipeline), target, reconciled);
  await queuePushIfDue(pipeline, outcome.status);
  if (lastPass.reads.isComplete) receipts?.push(receiptOf(pipeline, target, lastPass));
  return outcome;
}

/**
 * Bad input is recorded and does not throw. A throw is a passing fault: deliver the job again. A render or push that
 * leaves nothing to do adds to `receipts`, for the worker to store.
 */
export async function runJob(pipeline: Pipeline, job: Job, receipts?: Receipt[]): Promise<Outcome> {
  if (job.type === 'render') return runRenderJob(pipeline, job, receipts);
  if (job.type === 'preview')
    await (await import('./preview/preview-jobs.ts')).runPreviewJob(pipeline, job.id, job.target);
  else if (job.type === 'render-all')
    await (job.force ? queueEveryTarget(pipeline, true) : queueStaleTargets(pipeline));
  else await (await import('./registry/run-push.ts')).runPushJob(pipeline, job, receipts);
  return { committed: false, published: false };
}

/**
 * Call before a job's last delivery is run. A worker that crashes or times out cannot say so afterwards, so the
 * failure is recorded first, and a success overwrites it.
 */
export async function recordLastAttempt(pipeline: Pipeline, job: Job): Promise<void> {
  if (job.type === 'preview')
    await (await import('./preview/preview-jobs.ts')).giveUpPreviewJob(pipeline, job.id, job.target);
  if (job.type !== 'render') return;
  await untilSettled(job.target, async () => {
    const output = await pipeline.store.head(keys.output(job.target));
    const read = await readOrRecoverStatus(pipeline, job.target, output);
    await commitStatus(pipeline, read, abandoned(read.status));
    return { wrote: false };
  });
}

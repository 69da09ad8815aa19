import type { Context, SQSEvent } from 'aws-lambda';
import { tuneEngine } from '../../shared/base/engine.ts';
import { INTERNAL_ERROR } from '../../shared/base/problem.ts';
import { isPushJob, type Job, type PushJob, parseJob } from '../../shared/fleet/job.ts';
import { Lockstep } from '../../shared/fleet/lockstep.ts';
import type { Admit, Pipeline } from '../../shared/fleet/pipeline.ts';
import { recordLastAttempt, runJob } from '../../shared/fleet/run-job.ts';
import { type Receipt, writeBatchOfReceipts } from '../../shared/fleet/sweep/receipts.ts';
import { type Consumer, consumeBatch, type Delivery } from '../batch.ts';
import { rescheduleOn } from '../deliveries.ts';
import { pipeline, setting, sqs } from '../runtime.ts';
import { sharingReads } from '../shared-reads.ts';
import { count, logger, observed } from '../telemetry.ts';

/** Problems that set off an alarm. Every job counts them, so the alarm lasts as long as the sweep finds them. */
const METRICS_BY_CODE = { [INTERNAL_ERROR]: 'InternalErrors', 'certificate-expiring': 'CertificatesExpiring' };

/** What the jobs of one invocation share. None of it is kept, so a job that hung holds up no later invocation. */
interface Batch {
  worker: Pipeline;
  lockstep: Lockstep;
  receipts: Receipt[];
}

/** Problems stay in the status. A job that changes nothing is not worth a line. */
async function render({ worker, lockstep, receipts }: Batch, job: Job, { hasTime }: Delivery): Promise<void> {
  const { status, committed, published } = await lockstep.run((admitInTurn) => {
    // A render is not made to give way, since time might run out before it could go on.
    const admit: Admit = (start) =>
      admitInTurn(() => (hasTime() ? start() : Promise.reject(new Error('no time is left for a render'))));
    return runJob({ ...worker, admit }, job, receipts);
  });
  count('Jobs');
  if (published) count('OutputsPublished');
  if (committed && status?.state === 'failed') count('RendersFailed');
  if (committed && status?.state === 'held') count('RendersHeld');
  for (const [code, metric] of Object.entries(METRICS_BY_CODE)) {
    if (!status?.problems.some((problem) => problem.code === code)) continue;
    count(metric);
    logger.warn('needs attention', { target: status.target, code });
  }
  const level = committed || published ? 'info' : 'debug';
  logger[level]('ran a job', { ...job, state: status?.state, revision: status?.revision, published });
}

/** The status tells of a push that keeps failing and the sweep queues it again, so it needs no dead letter. */
async function push({ receipts }: Batch, job: PushJob, isLast: boolean): Promise<void> {
  try {
    await runJob(pipeline, job, receipts);
  } catch (error) {
    if (!isLast) throw error;
    count('PushesFailed');
    logger.error('gave up a push until the next sweep', { ...job, error });
  }
}

function jobs(): Consumer<Job> {
  const store = sharingReads(pipeline.store);
  const batch: Batch = { worker: { ...pipeline, store, inputs: store }, lockstep: new Lockstep(), receipts: [] };
  return {
    read: (body) => [parseJob(body)],
    run: (job, delivery) => (isPushJob(job) ? push(batch, job, delivery.isLast) : render(batch, job, delivery)),
    describe: (job) => ({ ...job }),
    concurrency: 5,
    startsAtOnce: (job) => job.type === 'render',
    finish: () => writeBatchOfReceipts(pipeline, batch.receipts),
    announceLast: (job) => recordLastAttempt(pipeline, job),
    reschedule: rescheduleOn(sqs, setting('LADING_RENDER_QUEUE_URL')),
  };
}

tuneEngine('fleet');

export const handler = observed((event: SQSEvent, context: Context) => consumeBatch(jobs(), event, context));

import type { PushJob } from '../job.ts';
import type { Pipeline } from '../pipeline.ts';
import { type Receipt, receiptOf } from '../sweep/receipts.ts';
import { indexArtifactOf } from './address.ts';
import { pushIndex } from './push-index.ts';
import { pushTarget } from './push-target.ts';
import { recordKeyOf } from './queue.ts';

/** A job that was queued before the registry was unset does nothing. One that leaves nothing to do adds to `receipts`. */
export async function runPushJob(pipeline: Pipeline, job: PushJob, receipts?: Receipt[]): Promise<void> {
  const { registry } = pipeline;
  if (!registry) return;
  const artifact = job.type === 'push' ? job.target : indexArtifactOf(job.cluster);
  // A registry that does not answer fails the push below, which records that.
  if (job.settledAt && job.settledAt === (await registry.digestOf(artifact).catch(() => undefined))) return;
  const pusher = { ...pipeline, registry };
  const { reads, tagged } = await (job.type === 'push'
    ? pushTarget(pusher, job.target)
    : pushIndex(pusher, job.cluster));
  if (tagged && reads.isComplete)
    receipts?.push({ ...receiptOf(pipeline, recordKeyOf(job), { reads, dueAt: Infinity }), tagged });
}

// When pushes are queued. This is all that a worker loads of the registry's code until it runs one.
import { isDnsLabel } from '../../base/text.ts';
import { isTargetName } from '../../config/target-name.ts';
import { indexJob, type PushJob, pushJob } from '../job.ts';
import { keys, PREFIX } from '../keys.ts';
import type { Pipeline } from '../pipeline.ts';
import { digestOfParts } from '../records/record.ts';
import { type Status, servedRevision } from '../records/status.ts';
import type { Listings } from '../sweep/listings.ts';
import type { RegistryAddress } from './address.ts';
import { placeOf } from './served-cluster.ts';

/** A digest of all that a status asks of the registry. */
export function deliveryOf(address: RegistryAddress, status: Status): string {
  const { dependsOn, state } = status;
  const parts = [address, servedRevision(status)?.id, placeOf(status), dependsOn, state === 'orphaned'];
  return digestOfParts(...parts).slice(0, 16);
}

/** Follows every render job, so one that is delivered again makes up for a push that was never queued. Reads nothing. */
export async function queuePushIfDue({ registry, queue }: Pipeline, status?: Status): Promise<void> {
  if (!registry || !status || !servedRevision(status)) return;
  const isDone = status.push?.state === 'pushed' && status.push.covers === deliveryOf(registry.address, status);
  if (!isDone) await queue.send([pushJob(status.target)]);
}

/** Follows a change of a cluster's profile, which names those who may read the cluster's artifacts. */
export async function queueGrants({ registry, queue }: Pipeline, cluster: string): Promise<void> {
  if (registry?.grant) await queue.send([indexJob(cluster)]);
}

export function recordKeyOf(job: PushJob): string {
  return job.type === 'push' ? keys.pushedTarget(job.target) : keys.pushedCluster(job.cluster);
}

/**
 * Only the registry knows whether it still has a tag, so the sweep has a job ask it about each artifact. `settled` has
 * the digests, by the key of their record, of the artifacts for which nothing in the bucket has changed.
 */
export async function queueEveryPush(
  { registry, queue }: Pipeline,
  listings: Listings,
  settled?: ReadonlyMap<string, string>,
): Promise<void> {
  if (!registry) return;
  const [outputs, records] = await Promise.all([listings.entries(PREFIX.rendered), listings.entries(PREFIX.pushes)]);
  const recorded = (keyOf: (name: string) => string): string[] =>
    records.flatMap(({ key }) => (key.startsWith(keyOf('')) ? [key.slice(keyOf('').length)] : []));
  const targets = new Set([...outputs.map(({ key }) => key.split('/')[1] ?? ''), ...recorded(keys.pushedTarget)]);
  const clusters = recorded(keys.pushedCluster).filter(isDnsLabel);
  const jobs = [...[...targets].filter(isTargetName).map(pushJob), ...clusters.map(indexJob)];
  await queue.send(jobs.map((job) => ({ ...job, settledAt: settled?.get(recordKeyOf(job)) })));
}

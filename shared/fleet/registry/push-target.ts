import { InputError, messageOf, type Problem } from '../../base/problem.ts';
import { indexJob } from '../job.ts';
import { keys } from '../keys.ts';
import { untilSettled } from '../reconcile/publish.ts';
import { sameRecord, unlessDamaged } from '../records/record.ts';
import { type RevisionSummary, readRevision } from '../records/revision.ts';
import {
  commitStatus,
  type Push,
  readStatus,
  type Status,
  type StoredStatus,
  servedRevision,
} from '../records/status.ts';
import { TAG, urlOf } from './address.ts';
import { withoutTarget, withTarget } from './membership.ts';
import { type Pusher, pushStep, readUnlocked, type Wanted } from './move-tag.ts';
import { indexContentOf, pushIndex } from './push-index.ts';
import { deliveryOf } from './queue.ts';
import { readersOf } from './readers.ts';
import { type ClusterRecord, readRecord, type Stored, type TargetRecord, writeRecord } from './records.ts';
import { placeOf } from './served-cluster.ts';
import { type LastStep, type Step, settleArtifact } from './settle.ts';

/** What one pass has read, in this order, so that a write to a record fails if the status has been acted on since. */
interface Reading {
  record: Stored<TargetRecord>;
  /** The records of the clusters that may list the target. */
  clusters: Map<string, Stored<ClusterRecord>>;
  stored?: StoredStatus;
}

async function read(pusher: Pusher, target: string): Promise<Reading> {
  const { store } = pusher;
  const record = await readUnlocked<TargetRecord>(pusher, keys.pushedTarget(target));
  const clusters = new Map<string, Stored<ClusterRecord>>();
  for (const cluster of record.value.clusters ?? []) {
    clusters.set(cluster, await readRecord(store, keys.pushedCluster(cluster)));
  }
  return { record, clusters, stored: await unlessDamaged(readStatus(store, target)) };
}

/**
 * The record is written even if it has no such entry, which stops an older job that is about to add one. The index is
 * pushed at once, so that the cluster has let go of the artifact before that changes.
 */
async function leaveClusters(pusher: Pusher, target: string, { clusters }: Reading, staysOn?: string): Promise<void> {
  for (const [cluster, record] of clusters) {
    if (cluster === staysOn) continue;
    await writeRecord(pusher.store, record, withoutTarget(record.value, target));
    await pushIndex(pusher, cluster);
  }
}

async function wantedOf(pusher: Pusher, status: Status, { id, sha256 }: RevisionSummary): Promise<Wanted> {
  const { store } = pusher;
  const { target } = status;
  return {
    name: target,
    content: sha256,
    readers: await readersOf(pusher, placeOf(status)?.cluster),
    async files() {
      const revision = await readRevision(store, target, id);
      if (!revision) throw new Error(`${keys.revision(target, id)} is missing`);
      return new Map([['manifests.yaml', Buffer.concat(revision.pieces)]]);
    },
    async isStillWanted() {
      const latest = await readStatus(store, target);
      return latest !== undefined && servedRevision(latest.status)?.sha256 === sha256;
    },
  };
}

/** Says whether the status had to be written. */
async function report(
  pusher: Pusher,
  stored: StoredStatus,
  ending: { digest?: string; problem?: Problem },
): Promise<boolean> {
  const { address } = pusher.registry;
  const { status } = stored;
  const artifact = `${urlOf(address, status.target)}:${TAG}`;
  const earlier = status.push?.artifact === artifact ? status.push : undefined;
  const { digest = earlier?.digest, problem } = ending;
  const revision = problem ? (earlier?.revision ?? null) : status.revision;
  const covers = deliveryOf(address, status);
  const push: Push = { state: problem ? 'failed' : 'pushed', artifact, revision, digest, problem, covers };
  if (status.push && sameRecord(status.push, push)) return false;
  await commitStatus(pusher, stored, { ...status, push });
  return true;
}

/** Takes the next step, if there is one: leave other clusters, move the tag, join the cluster, and say so in the status. */
async function step(pusher: Pusher, target: string): Promise<Step> {
  const { store, queue, registry } = pusher;
  const reading = await read(pusher, target);
  const { record, clusters, stored } = reading;
  const served = stored && servedRevision(stored.status);
  if (!stored || !served) {
    if (!record.value.isRemoved) return { wrote: false };
    await leaveClusters(pusher, target, reading);
    await registry.remove(target);
    await store.delete(record.key);
    return { wrote: true };
  }
  const { status } = stored;
  const place = placeOf(status);
  const own = place ? [place.cluster] : [];
  const isRemoved = status.state === 'orphaned' ? record.value.isRemoved : undefined;
  if (!sameRecord([...clusters.keys()], own) || isRemoved !== record.value.isRemoved) {
    await leaveClusters(pusher, target, reading, place?.cluster);
    await writeRecord(store, record, { clusters: own, isRemoved });
    return { wrote: true };
  }
  const wanted = await wantedOf(pusher, status, served);
  const tagged = await registry.digestOf(target);
  if (await pushStep(pusher, record, wanted, tagged)) return { wrote: true };
  const cluster = place && clusters.get(place.cluster);
  const members = cluster && (await withTarget(pusher, cluster.value, status, place));
  if (cluster && members) {
    await writeRecord(store, cluster, members);
    return { wrote: true };
  }
  if (cluster && cluster.value.pushed?.content !== indexContentOf(pusher, cluster.value)) {
    await queue.send([indexJob(place.cluster)]);
  }
  return { wrote: await report(pusher, stored, { digest: record.value.pushed?.digest }), tagged };
}

function problemOf(error: unknown): Problem {
  const code = error instanceof InputError ? error.problems[0]?.code : undefined;
  return { code: code ?? 'push-failed', message: messageOf(error) };
}

/**
 * Makes the target's artifact and its entry in its cluster's index follow the committed status, whatever other workers
 * do meanwhile. A failure is recorded in the status and thrown, so that the job is tried again.
 */
export async function pushTarget(pusher: Pusher, target: string): Promise<LastStep> {
  try {
    return await settleArtifact(pusher, target, (watched) => step(watched, target));
  } catch (error) {
    await untilSettled(target, async () => {
      const stored = await unlessDamaged(readStatus(pusher.store, target));
      if (stored && servedRevision(stored.status)) await report(pusher, stored, { problem: problemOf(error) });
      return { wrote: false };
    });
    throw error;
  }
}

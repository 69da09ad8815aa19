import type { BundleFiles } from '../../bundle/bundle.ts';
import { pushJob } from '../job.ts';
import { keys } from '../keys.ts';
import { decodeJsonRecord, digestOfParts, encodeRecord } from '../records/record.ts';
import { indexArtifactOf, urlOf } from './address.ts';
import { argoFiles } from './argocd.ts';
import type { ClusterIndex } from './cluster-index.ts';
import { fluxFiles } from './flux.ts';
import { withEntries } from './membership.ts';
import { type Pusher, pushStep, readUnlocked } from './move-tag.ts';
import { readersOf } from './readers.ts';
import { type ClusterRecord, type IndexEntry, writeRecord } from './records.ts';
import { type LastStep, type Step, settleArtifact } from './settle.ts';

const ENTRIES_FILE = 'index.json';

function filesOf(index: ClusterIndex): BundleFiles {
  const listed = Buffer.concat(encodeRecord({ entries: index.entries }));
  return new Map([[ENTRIES_FILE, listed], ...fluxFiles(index), ...argoFiles(index)]);
}

/** A digest of all that the index is made from. */
export function indexContentOf({ registry, renderer }: Pusher, { entries }: ClusterRecord): string {
  return digestOfParts(registry.address, renderer, entries);
}

/**
 * What the registry's index lists and the record knows nothing of, as after the loss of the bucket. A cluster deletes
 * whatever an index leaves out, so these are kept, and so are the names that the cluster already uses.
 */
async function unknownEntries({ registry }: Pusher, name: string, record: ClusterRecord): Promise<IndexEntry[]> {
  const file = await registry.readFile(name, ENTRIES_FILE);
  const { entries = [] } = file ? decodeJsonRecord<ClusterRecord>(urlOf(registry.address, name), file) : {};
  const known = new Map(record.entries?.map((entry) => [entry.target, entry]));
  const left = new Set(record.left);
  return entries.flatMap((entry) => {
    const own = known.get(entry.target);
    return left.has(entry.target) || own?.name === entry.name ? [] : [{ ...(own ?? entry), name: entry.name }];
  });
}

async function step(pusher: Pusher, cluster: string): Promise<Step> {
  const { store, queue, registry } = pusher;
  const name = indexArtifactOf(cluster);
  const record = await readUnlocked<ClusterRecord>(pusher, keys.pushedCluster(cluster));
  const { entries, pushed } = record.value;
  if (record.etag === null) return { wrote: false };
  const tagged = await registry.digestOf(name);
  const unknown = tagged && tagged !== pushed?.digest ? await unknownEntries(pusher, name, record.value) : [];
  if (unknown.length > 0) {
    await writeRecord(store, record, withEntries(record.value, unknown));
    return { wrote: true };
  }
  if (!entries) return { wrote: false };
  const readers = await readersOf(pusher, cluster);
  const files = async (): Promise<BundleFiles> => filesOf({ address: registry.address, cluster, entries });
  const content = indexContentOf(pusher, record.value);
  const taken = await pushStep(pusher, record, { name, content, readers, files }, tagged);
  if (taken === 'granted' && pushed) await queue.send(entries.map(({ target }) => pushJob(target)));
  return { wrote: taken !== undefined, tagged };
}

/** Makes a cluster's index, the artifact that `lading connect` points it at, list what its record does. */
export function pushIndex(pusher: Pusher, cluster: string): Promise<LastStep> {
  return settleArtifact(pusher, indexArtifactOf(cluster), (watched) => step(watched, cluster));
}

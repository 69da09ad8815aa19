// A job that leaves its target settled gives a receipt, which says what it read. A sweep holds receipts against its
// listings, and queues the targets that have none that still fits. Losing a receipt costs one job and nothing else.
import { gunzipSync, gzipSync } from 'node:zlib';
import pMap from 'p-map';
import { LADING_VERSION } from '../../render/renderer-version.ts';
import { pagesOf } from '../../store/listing.ts';
import type { Store } from '../../store/ports.ts';
import { keys } from '../keys.ts';
import { isoNow, type Pipeline } from '../pipeline.ts';
import type { Read, Version } from '../reconcile/read-log.ts';
import type { LastPass } from '../reconcile/reconcile.ts';
import { decodeJsonRecord, digestOfParts, encodeRecord } from '../records/record.ts';
import type { Listings } from './listings.ts';
import { CONCURRENT_REQUESTS, type Needs, needsOf } from './references.ts';

export interface Receipt {
  /** The target or, for a push, the key of its record. */
  target: string;
  reads: Read[];
  /** Of what the reads gave, and of the lading that made them, with its registry. */
  digest: string;
  /** When there is a certificate to renew or report, in milliseconds since the epoch. */
  dueAt?: number;
  /** Absent if the target has no status. */
  needs?: Needs;
  /** For a push, the digest that the artifact's tag named. */
  tagged?: string;
}

/** The receipts of one batch or, in the index, all that fitted at the last sweep. */
export interface Receipts {
  receipts: Receipt[];
  /** The key of the last batch that the index takes account of. */
  after?: string;
}

function digestOf({ renderer, registry }: Pipeline, versions: readonly (Version | undefined)[]): string {
  return digestOfParts(LADING_VERSION, renderer, registry?.address, versions).slice(0, 32);
}

/** The pass's log must be complete. */
export function receiptOf(pipeline: Pipeline, target: string, { reads, stored, dueAt }: LastPass): Receipt {
  const entries = reads.entries();
  return {
    target,
    reads: entries.map(({ read }) => read),
    digest: digestOf(
      pipeline,
      entries.map(({ version }) => version),
    ),
    dueAt: Number.isFinite(dueAt) ? dueAt : undefined,
    needs: stored?.etag ? needsOf(stored.status, stored.etag) : undefined,
  };
}

export async function stillFits(pipeline: Pipeline, listings: Listings, receipt: Receipt): Promise<boolean> {
  if (pipeline.clock() >= (receipt.dueAt ?? Infinity)) return false;
  const versions = await Promise.all(receipt.reads.map((read) => listings.versionOf(read)));
  return receipt.digest === digestOf(pipeline, versions);
}

async function write(store: Store, key: string, record: Receipts): Promise<void> {
  await store.put(key, gzipSync(Buffer.concat(encodeRecord(record)), { level: 1 }));
}

/** A record that is damaged, or from a later lading, holds no receipt. */
async function read(store: Store, key: string): Promise<Receipts> {
  const stored = await store.get(key);
  try {
    return stored ? decodeJsonRecord<Receipts>(key, gunzipSync(stored.body)) : { receipts: [] };
  } catch {
    return { receipts: [] };
  }
}

export async function writeBatchOfReceipts(pipeline: Pipeline, receipts: Receipt[]): Promise<void> {
  if (receipts.length > 0)
    await write(pipeline.store, keys.receipts(`${isoNow(pipeline)}-${digestOfParts(receipts).slice(0, 16)}`), {
      receipts,
    });
}

export function writeIndex(store: Store, index: Receipts): Promise<void> {
  return write(store, keys.receiptIndex, index);
}

/** The latest receipt of each target: those of the index, and of the batches since. */
export async function readReceipts(store: Store): Promise<Receipts & { hasNew: boolean }> {
  const index = await read(store, keys.receiptIndex);
  const byTarget = new Map(index.receipts.map((receipt) => [receipt.target, receipt]));
  let { after } = index;
  for await (const page of pagesOf(store, keys.receipts(''), { after })) {
    const batches = await pMap(page, ({ key }) => read(store, key), { concurrency: CONCURRENT_REQUESTS });
    for (const receipt of batches.flatMap(({ receipts }) => receipts)) byTarget.set(receipt.target, receipt);
    after = page.at(-1)?.key ?? after;
  }
  return { receipts: [...byTarget.values()], after, hasNew: after !== index.after };
}

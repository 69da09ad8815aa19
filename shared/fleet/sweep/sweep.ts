import pMap, { pMapSkip } from 'p-map';
import { formatProblem, type Problem } from '../../base/problem.ts';
import { unreadableProblem } from '../../store/listing.ts';
import { misplacedFiles } from '../inputs/misplaced.ts';
import { uploadsAmong } from '../inputs/uploads.ts';
import { type Job, renderJob, repairJob } from '../job.ts';
import { bundleOfImplicit, implicitTargetOf, PREFIX, parseInputKey, targetOfStatusKey } from '../keys.ts';
import type { Pipeline } from '../pipeline.ts';
import { queueEveryPush } from '../registry/queue.ts';
import { syncKeys } from '../sync/keys.ts';
import { readSyncState } from '../sync/records.ts';
import { collectGarbage } from './garbage.ts';
import { INPUT_PREFIXES, Listings } from './listings.ts';
import { type Receipt, readReceipts, stillFits, writeIndex } from './receipts.ts';
import { CONCURRENT_REQUESTS, type Needs } from './references.ts';

export interface Survey {
  /** Every target that has a file, a status or, if implicit, a bundle. Real targets come first. */
  targets: string[];
  /** Files that look meant for lading but are not read. */
  ignored: Problem[];
}

export interface StaleTargets extends Survey {
  /** How many targets were queued. */
  queued: number;
  /** What the statuses of the others refer to. */
  needs: Map<string, Needs>;
  /** The digests of the artifacts whose receipts fit, by the key of their record. */
  tags: Map<string, string>;
}

export interface SweepReport extends Survey {
  queued: number;
  /** How many records were deleted. */
  collected: number;
  /** The id of a sync that has stopped while writing, so that nothing is rendered. */
  stalledSync?: string;
}

/** A sync that is being written changes its state at least every minute. */
const STALLED_SYNC_MS = 5 * 60_000;

async function survey(pipeline: Pipeline, listings: Listings): Promise<Survey> {
  const [statuses, ...folders] = await Promise.all([
    listings.entries(PREFIX.status),
    ...INPUT_PREFIXES.map((prefix) => listings.entries(prefix)),
  ]);
  const inputs = folders.flat();
  // Known targets come before new ones, which are held if they have the release of one of those.
  const names = new Set([
    ...statuses.flatMap(({ key }) => targetOfStatusKey(key) ?? []),
    ...inputs
      .map(({ key }) => parseInputKey(key))
      .flatMap((input) => (input?.folder === 'targets' ? [input.name] : [])),
    ...uploadsAmong(pipeline, inputs).map(({ bundle }) => implicitTargetOf(bundle)),
  ]);
  const isImplicit = (name: string): number => Number(bundleOfImplicit(name) !== undefined);
  const targets = [...names].sort((left, right) => isImplicit(left) - isImplicit(right));
  const inputKeys = inputs.map(({ key }) => key);
  const unreadable = inputs.filter((entry) => entry.unreadable).map(({ key }) => unreadableProblem(key));
  const ignored = [...misplacedFiles(pipeline, inputKeys), ...unreadable];
  for (const problem of ignored)
    pipeline.log.warn('ignored', { key: problem.file, problems: [formatProblem(problem)] });
  return { targets, ignored };
}

/** A job that finds its target current changes nothing, and one that does not repairs it. */
export async function queueEveryTarget(pipeline: Pipeline, force = false): Promise<Survey> {
  const listings = new Listings(pipeline);
  const found = await survey(pipeline, listings);
  await pipeline.queue.send(found.targets.map((target) => renderJob(target, force)));
  await queueEveryPush(pipeline, listings);
  return found;
}

/** Queues every target but those whose receipt shows that a job would find nothing to do. */
export async function queueStaleTargets(
  pipeline: Pipeline,
  jobFor: (target: string) => Job = renderJob,
  listings = new Listings(pipeline),
): Promise<StaleTargets> {
  const { store, queue } = pipeline;
  const { receipts, after, hasNew } = await readReceipts(store);
  const found = await survey(pipeline, listings);
  const known = new Set(found.targets);
  const fits = async (receipt: Receipt): Promise<Receipt | typeof pMapSkip> =>
    (receipt.tagged || known.has(receipt.target)) && (await stillFits(pipeline, listings, receipt))
      ? receipt
      : pMapSkip;
  const fitting = await pMap(receipts, fits, { concurrency: CONCURRENT_REQUESTS });
  const settled = new Set(fitting.map(({ target }) => target));
  const stale = found.targets.filter((target) => !settled.has(target));
  await queue.send(stale.map((target) => jobFor(target)));
  if (hasNew) await writeIndex(store, { receipts: fitting, after });
  const needs = new Map(fitting.flatMap(({ target, needs }) => (needs ? [[target, needs] as const] : [])));
  const tags = new Map(fitting.flatMap(({ target, tagged }) => (tagged ? [[target, tagged] as const] : [])));
  return { ...found, queued: stale.length, needs, tags };
}

async function findStalledSync({ store, clock }: Pipeline, listings: Listings): Promise<string | undefined> {
  const [entry] = await listings.entries(syncKeys.state);
  if (!entry || clock() - entry.modified < STALLED_SYNC_MS) return undefined;
  const { state, etag } = await readSyncState(store);
  return etag === entry.etag ? state.writing?.id : undefined;
}

/** Repairs what events have missed, and collects what nothing refers to. */
export async function sweep(pipeline: Pipeline): Promise<SweepReport> {
  const listings = new Listings(pipeline);
  const { needs, tags, ...found } = await queueStaleTargets(pipeline, repairJob, listings);
  await queueEveryPush(pipeline, listings, tags);
  const collected = await collectGarbage(pipeline, found.targets, needs);
  return { ...found, collected, stalledSync: await findStalledSync(pipeline, listings) };
}

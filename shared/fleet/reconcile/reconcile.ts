import type { Store } from '../../store/ports.ts';
import { keys } from '../keys.ts';
import { isoNow, type Pipeline } from '../pipeline.ts';
import { sameRecord } from '../records/record.ts';
import { writeGenerated, writeRevision } from '../records/revision.ts';
import { commitStatus, type Status, type StoredStatus } from '../records/status.ts';
import { backUpStatus } from '../records/status-backup.ts';
import { releaseLeft, retireImplicit } from '../records/uses.ts';
import { checkCertificates } from './certificates.ts';
import type { Decision } from './decide.ts';
import { evaluate, mayBeMended } from './evaluate.ts';
import { publish, untilSettled } from './publish.ts';
import { ReadLog } from './read-log.ts';
import { readOrRecoverStatus } from './recover.ts';
import { registerRelease } from './releases.ts';

export interface Outcome {
  /** Absent if the target neither exists nor ever did. */
  status?: Status;
  /** Whether the status was written. */
  committed: boolean;
  /** Whether the output was written. */
  published: boolean;
}

/** What the last pass over a target found. While its reads hold, there is nothing to do before `dueAt`. */
export interface LastPass {
  reads: ReadLog;
  stored?: StoredStatus;
  /** Milliseconds since the epoch, or infinite. */
  dueAt: number;
}

export interface Reconciled extends Outcome {
  lastPass: LastPass;
}

/** Whether the revisions alone would not explain the new status: it is rebuilt or inherited, or ends a rotation. */
function needsBackup({ status: before, isRebuilt }: StoredStatus, { status, revision }: Decision): boolean {
  const { history, requested } = status;
  const isInherited = before.history.length === 0 && history.some(({ id }) => id !== revision?.summary.id);
  return Boolean(isRebuilt) || isInherited || (before.requested === 'rotation' && requested !== 'rotation');
}

/** Stores a decision's records, and then its status. Only new generated values are worth waiting for the disk. */
async function commit(pipeline: Pipeline, read: StoredStatus, decision: Decision): Promise<StoredStatus> {
  const { status, revision, values, hasNewValues: durable = false } = decision;
  // Recovery must not take the passwords of a first render that lost a race for those of a status that was lost.
  const before =
    durable && read.etag === null && !read.isRebuilt ? await commitStatus(pipeline, read, read.status) : read;
  const origin = { generation: before.status.generation, wasHeld: status.state === 'held' };
  if (revision) await writeRevision(pipeline.store, status.target, { ...revision, origin }, { durable });
  if (values) await writeGenerated(pipeline.store, status.target, values);
  const saved = needsBackup(read, decision) ? await backUpStatus(pipeline.store, status, isoNow(pipeline)) : status;
  return commitStatus(pipeline, before, saved, { durable });
}

/** Makes the log say what the next pass would read. `published` is the etag of an output that this one wrote. */
function noteWrites(reads: ReadLog, store: Store, { status, etag }: StoredStatus, published?: string): void {
  const { target, uses, left } = status;
  reads.note(keys.status(target), etag, store);
  // Not asked for again: whoever overwrites it looks at the status afterwards, as this job is about to.
  if (published !== undefined) reads.note(keys.output(target), published);
  for (const input of uses) reads.note(keys.use(input, target), '');
  if (left || mayBeMended(status)) reads.isComplete = false;
}

/**
 * Brings one target's status and output up to date with its inputs, whatever other workers do meanwhile and however
 * far an earlier attempt got. Bad input is recorded in the status; a throw is a passing fault, to be retried.
 */
export async function reconcile(
  pipeline: Pipeline,
  target: string,
  force = false,
  trustsRegistrations = false,
): Promise<Reconciled> {
  const { store } = pipeline;
  const outcome: Outcome = { committed: false, published: false };
  let mustRender = force;
  let last: LastPass | undefined;
  await untilSettled(target, async () => {
    if (await last?.reads.areUnchanged()) return { wrote: false };
    last = undefined;
    // Output, status, inputs: each write is conditional on something read before what it was computed from.
    const output = await store.head(keys.output(target));
    const read = await readOrRecoverStatus(pipeline, target, output);
    const reads = new ReadLog();
    const decision = await evaluate(pipeline, reads, await releaseLeft(pipeline, read.status), {
      force: mustRender,
      trustsRegistrations,
    });
    reads.note(keys.output(target), output?.etag, store);
    reads.note(keys.status(target), read.etag, store);
    const isUnknown = decision.status.state === 'orphaned' && decision.status.history.length === 0;
    if (read.etag === null && isUnknown) {
      last = { reads, dueAt: Infinity };
      return { wrote: false };
    }

    const { status, dueAt } = await checkCertificates(pipeline, await registerRelease(store, decision.status));
    const changed = (decision.revision ?? decision.values) !== undefined || !sameRecord(read.status, status);
    const stored = changed ? await commit(pipeline, read, { ...decision, status }) : { status, etag: read.etag };
    outcome.status = stored.status;
    outcome.committed ||= changed;
    mustRender = false;
    const published = await publish(store, status, output, decision.revision);
    outcome.published ||= published !== undefined;

    noteWrites(reads, store, stored, published);
    last = { reads, stored, dueAt };
    return { wrote: changed || published !== undefined || decision.hasRegistered };
  });
  // Not logged, since the implicit target's own receipt shows a sweep when it should step down.
  if (outcome.status) await retireImplicit(pipeline, outcome.status);
  return { ...outcome, lastPass: last as LastPass };
}

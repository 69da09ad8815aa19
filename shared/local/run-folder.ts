import type { Problem } from '../base/problem.ts';
import { isPushJob } from '../fleet/job.ts';
import type { Outcome } from '../fleet/reconcile/reconcile.ts';
import { readStatus } from '../fleet/records/status.ts';
import { indexArtifactOf } from '../fleet/registry/address.ts';
import { collectGarbage } from '../fleet/sweep/garbage.ts';
import { queueEveryTarget } from '../fleet/sweep/sweep.ts';
import { type DrainOptions, drain, type LocalPipeline } from './folder-pipeline.ts';

/** How a target's jobs ended. `error` is set if the last one failed on every attempt. */
export interface TargetRun extends Outcome {
  error?: unknown;
}

export interface FolderRun {
  /** Every target that exists or once did. */
  targets: Map<string, TargetRun>;
  /** Files that look meant for lading but are not read. */
  ignored: Problem[];
  /** By artifact, why it could not be pushed to the registry. */
  unpushed: Map<string, unknown>;
}

export interface RunOptions extends Omit<DrainOptions, 'atOnce'> {
  /** Render targets whose inputs have not changed too. */
  force?: boolean;
}

/** Brings every target of a folder up to date, and then collects what nothing refers to. */
export async function runEveryTarget(pipeline: LocalPipeline, options: RunOptions = {}): Promise<FolderRun> {
  const { ignored } = await queueEveryTarget(pipeline, options.force);
  const targets = new Map<string, TargetRun>();
  const unpushed = new Map<string, unknown>();
  for await (const result of drain(pipeline, { ...options, atOnce: Infinity })) {
    if (isPushJob(result.job)) {
      const artifact = result.job.type === 'push' ? result.job.target : indexArtifactOf(result.job.cluster);
      if ('error' in result) unpushed.set(artifact, result.error);
      else unpushed.delete(artifact);
      const run = targets.get(artifact);
      if (run?.status) run.status = (await readStatus(pipeline.store, artifact))?.status ?? run.status;
    }
    if (result.job.type !== 'render') continue;
    const { target } = result.job;
    const { committed = false, published = false } = targets.get(target) ?? {};
    if ('error' in result) {
      targets.set(target, { committed, published, error: result.error });
    } else if (result.outcome.status) {
      const { outcome } = result;
      targets.set(target, {
        ...outcome,
        committed: committed || outcome.committed,
        published: published || outcome.published,
      });
    }
  }
  await collectGarbage(pipeline);
  return { targets, ignored, unpushed };
}

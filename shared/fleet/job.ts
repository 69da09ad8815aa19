import { isMap } from '../base/json.ts';
import { isDnsLabel } from '../base/text.ts';
import { isTargetName } from '../config/target-name.ts';

/** A job only says where to look: the worker reads the current inputs, so jobs may repeat and come in any order. */
export type Job =
  | RenderJob
  /** Queues every target that may have changed or, with `force`, a forced render of all. */
  | { type: 'render-all'; force?: true }
  /** Previews one target or, without one, queues that for each target of the preview. */
  | { type: 'preview'; id: string; target?: string }
  | PushJob;

export interface RenderJob {
  type: 'render';
  target: string;
  /** Renders even if nothing has changed. */
  force?: true;
  /** Also looks for the registrations that the status vouches for. */
  repair?: true;
}

export type PushJob =
  /** Brings a target's artifact in the registry up to date. */
  (
    | { type: 'push'; target: string }
    /** The same for the artifact that lists a cluster's targets. */
    | { type: 'push-index'; cluster: string }
  ) & {
    /** A sweep has found that there is nothing to do if the tag still names this digest. */
    settledAt?: string;
  };

export function isPushJob(job: Job): job is PushJob {
  return job.type === 'push' || job.type === 'push-index';
}

export function renderJob(target: string, force = false): Job {
  return force ? { type: 'render', target, force } : { type: 'render', target };
}

export function repairJob(target: string): Job {
  return { type: 'render', target, repair: true };
}

export function pushJob(target: string): PushJob {
  return { type: 'push', target };
}

export function indexJob(cluster: string): PushJob {
  return { type: 'push-index', cluster };
}

/** Throws if the text is not a job. */
export function parseJob(text: string): Job {
  const job: unknown = JSON.parse(text);
  if (isMap(job)) {
    const { type, target, id, cluster, settledAt } = job;
    const force = job.force === true;
    if (type === 'render' && typeof target === 'string' && isTargetName(target))
      return job.repair === true ? repairJob(target) : renderJob(target, force);
    if (type === 'preview' && typeof id === 'string' && /^[\da-f]+$/.test(id)) {
      if (target === undefined) return { type, id };
      if (typeof target === 'string' && isTargetName(target)) return { type, id, target };
    }
    const settled = typeof settledAt === 'string' && { settledAt };
    if (type === 'push' && typeof target === 'string' && isTargetName(target)) return { type, target, ...settled };
    if (type === 'push-index' && typeof cluster === 'string' && isDnsLabel(cluster))
      return { type, cluster, ...settled };
    if (type === 'render-all') return force ? { type, force } : { type };
  }
  throw new Error('the message is not a job');
}

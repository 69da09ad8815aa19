import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { describeObject, type KubeObject } from '../kube/object.ts';
import { CONCURRENCY } from './api-server.ts';
import type { LiveObject } from './cluster.ts';
import type { Readiness } from './readiness.ts';
import type { Run } from './run.ts';

const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 1000;

export interface Unready {
  object: KubeObject;
  state: 'pending' | 'failed';
  reason: string;
}

/** Polls until every object is ready, one has failed or time is up, and gives those that are not ready. */
export async function waitFor(
  { cluster, options, observer }: Run,
  objects: readonly KubeObject[],
  judge: (live: LiveObject | undefined, object: KubeObject) => Readiness,
): Promise<Unready[]> {
  const deadline = Date.now() + options.timeoutMs;
  const poll = async (object: KubeObject): Promise<Unready[]> => {
    const readiness = judge(await cluster.get(object, 'whole'), object);
    return readiness.state === 'ready' ? [] : [{ object, ...readiness }];
  };
  let pending = objects;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const unready = (await pMap(pending, poll, { concurrency: CONCURRENCY })).flat();
    if (unready.length === 0 || unready.some(({ state }) => state === 'failed') || Date.now() >= deadline)
      return unready;
    observer.waiting(
      unready.map(({ object, reason }) => `${describeObject(object)} (${reason})`),
      objects.length,
    );
    pending = unready.map(({ object }) => object);
    await sleep(Math.min(pause, deadline - Date.now()));
  }
}

export const GONE: Readiness = { state: 'failed', reason: 'it was deleted' };

export function describeUnready({ state, reason }: Unready): string {
  return state === 'failed' ? `it failed: ${reason}` : `gave up waiting: ${reason}`;
}

import { untilSettled } from '../reconcile/publish.ts';
import { ReadLog } from '../reconcile/read-log.ts';
import type { Pusher } from './move-tag.ts';

export interface Step {
  wrote: boolean;
  /** The digest that the tag was found to name. */
  tagged?: string;
}

/** What the last step read. While the bucket and the tag are as it found them, there is nothing to push. */
export interface LastStep extends Step {
  reads: ReadLog;
}

/** Takes steps until one has nothing to write. */
export async function settleArtifact(
  pusher: Pusher,
  name: string,
  step: (pusher: Pusher) => Promise<Step>,
): Promise<LastStep> {
  let last: LastStep | undefined;
  await untilSettled(name, async () => {
    const reads = new ReadLog();
    last = { ...(await step({ ...reads.watch(pusher), registry: pusher.registry })), reads };
    return last;
  });
  return last as LastStep;
}

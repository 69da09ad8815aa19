import { setImmediate as nextTurn } from 'node:timers/promises';
import { Lockstep } from '../../fleet/lockstep.ts';
import type { Admit } from '../../fleet/pipeline.ts';

/** With more, the garbage collector loses what lockstep gains. */
export const GROUP_SIZE = 16;

/**
 * Does the items a group at a time. Those of a group render in lockstep, and share their flushes to the disk. If one
 * throws, its group is finished and no other is started.
 */
export async function inGroups<Item>(
  items: Iterable<Item>,
  run: (item: Item, admit: Admit) => Promise<void>,
): Promise<void> {
  const lockstep = new Lockstep();
  const finish = async (group: readonly Item[]): Promise<void> => {
    const ends = await Promise.allSettled(group.map((item) => lockstep.run((admit) => run(item, admit))));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    // The messages of other threads come in only when the event loop turns.
    await nextTurn();
  };
  const group: Item[] = [];
  for (const item of items) if (group.push(item) === GROUP_SIZE) await finish(group.splice(0));
  await finish(group);
}

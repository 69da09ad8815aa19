// Renders that are thrown away: the pipeline's own code, over records that live in memory.
import type { KeyObject } from 'node:crypto';
import type { ListedTarget } from '../../fleet/inputs/list-targets.ts';
import type { FleetInputs } from '../../fleet/inputs/port.ts';
import { type Admit, createPipeline, type Pipeline } from '../../fleet/pipeline.ts';
import type { Entropy, KeyType } from '../../formats/format.ts';
import { systemEntropy } from '../../render/entropy.ts';
import { MemoryStore } from '../../store/memory-store.ts';
import { type PoolOptions, ThreadPool } from '../threads/pool.ts';
import type { Threads } from '../threads/threads.ts';

type OnProgress = (done: number, total: number, target: string) => void;

/** Making an RSA key costs as much as twenty renders, and these are never used. So each target takes the same in turn. */
function withSharedKeys(keys: Map<string, KeyObject>): Entropy {
  const taken = new Map<KeyType, number>();
  const privateKey = (type: KeyType): KeyObject => {
    const index = (taken.get(type) ?? 0) + 1;
    const key = keys.get(`${type} ${index}`) ?? systemEntropy.privateKey(type);
    taken.set(type, index);
    keys.set(`${type} ${index}`, key);
    return key;
  };
  return { bytes: systemEntropy.bytes, privateKey };
}

export interface Trial extends Pipeline {
  /** The settings that a target must have of its own, while others run beside it. */
  forTarget(admit: Admit): Pick<Pipeline, 'admit' | 'entropy'>;
}

export function openTrial(fleet: FleetInputs): Trial {
  const keys = new Map<string, KeyObject>();
  const queue = { send: async (): Promise<void> => {} };
  return {
    ...createPipeline({ ...fleet, store: new MemoryStore(), queue }),
    forTarget: (admit) => ({ admit, entropy: withSharedKeys(keys) }),
  };
}

export interface LoopOptions {
  threads?: Threads;
  onProgress?: OnProgress;
}

interface Loop<Target, Result> extends Omit<PoolOptions, 'threads' | 'targets'> {
  /** What each version of the fleet declares of the target, the current one first. */
  sidesOf(target: Target): (ListedTarget | undefined)[];
  run(target: Target, admit: Admit): Promise<Result>;
}

/** A worker looks a target up by its name, which gives neither an implicit target nor the faults of a set. */
function canBeLookedUp(side: ListedTarget | undefined): boolean {
  return side === undefined || side.found?.target.file !== undefined;
}

/** The one loop over targets, for `check` and `diff`. The results are in the order of the targets, and plain data. */
export function eachTarget<Target extends { name: string }, Result>(
  targets: readonly Target[],
  { sidesOf, run, ...task }: Loop<Target, Result>,
  { threads, onProgress }: LoopOptions,
): Promise<Result[]> {
  let done = 0;
  return ThreadPool.with({ ...task, threads, targets: targets.length }, (pool) =>
    pool.map(targets, {
      bundleOf: (target) => sidesOf(target)[0]?.found?.bundle.name,
      requestOf: (target) => (sidesOf(target).every(canBeLookedUp) ? target.name : undefined),
      run,
      onDone: ({ name }) => onProgress?.(++done, targets.length, name),
    }),
  );
}

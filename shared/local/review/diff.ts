import { once } from '../../base/once.ts';
import { InputError } from '../../base/problem.ts';
import { MissingInputError, releaseOf, type Target } from '../../config/target.ts';
import type { TargetChange } from '../../diff/changes.ts';
import type { AffectedTarget } from '../../fleet/inputs/affected.ts';
import { type ListedTarget, listTargets, lookUpTarget } from '../../fleet/inputs/list-targets.ts';
import type { FleetInputs } from '../../fleet/inputs/port.ts';
import { type Admit, type Pipeline, withInputs } from '../../fleet/pipeline.ts';
import { type Scope, targetsToCompare } from '../../fleet/preview/scope.ts';
import { type Baseline, bareChange, changeOf, inputsOfListed } from '../../fleet/preview/target-change.ts';
import { renderCandidate } from '../../fleet/reconcile/candidate.ts';
import { reconcile } from '../../fleet/reconcile/reconcile.ts';
import { writeRevision } from '../../fleet/records/revision.ts';
import { blankStatus } from '../../fleet/records/status.ts';
import { serving, stopped } from '../../fleet/records/transitions.ts';
import { MemoryStore } from '../../store/memory-store.ts';
import type { Task } from '../threads/messages.ts';
import type { FleetCheckout } from './checkout.ts';
import { eachTarget, type LoopOptions, openTrial } from './trial.ts';

export interface DiffOptions extends Scope, LoopOptions {
  yaml?: boolean;
}

interface Settings {
  yaml?: boolean;
  /** The time that templates see, on both sides. */
  now: Date;
}

/** Publishes a target in the trial's memory, so that its next render has these generated values and meets the guards. */
async function publishBaseline(base: Pipeline, listed: ListedTarget, now: Date): Promise<Baseline> {
  const blank = blankStatus(listed.name);
  try {
    const { revision, rendered } = await renderCandidate(base, blank, await inputsOfListed(base, listed), now);
    await writeRevision(base.store, listed.name, revision);
    const status = serving({ ...blank, warnings: rendered.warnings }, revision.summary, base.historyLimit);
    return { status, now, served: { ...revision, objects: rendered.objects } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { status: stopped(blank, error instanceof MissingInputError ? 'waiting' : 'failed', []), now };
  }
}

/** Gives the earlier target that a new one takes over from, or whose release it would take without saying so. */
function predecessorsIn(base: FleetInputs): (target: Target) => Promise<string | undefined> {
  const byRelease = once(async () => {
    const { targets } = await listTargets(base);
    return new Map(targets.flatMap(({ name, found }) => (found ? [[releaseOf(found.target), name]] : [])));
  });
  return async (target) => target.spec.renamedFrom ?? (await byRelease()).get(releaseOf(target));
}

function comparer(
  before: FleetInputs,
  after: FleetInputs,
  { yaml, now }: Settings,
): (target: AffectedTarget, admit: Admit) => Promise<TargetChange> {
  const trial = openTrial(after);
  const base = withInputs(trial, before);
  const predecessorOf = predecessorsIn(base);
  return async ({ name, before: old, after: current }, admit) => {
    if (!current) return bareChange(name, 'removed');
    // A target's records are dropped with it, so that memory does not grow with the fleet.
    const own = { ...trial.forTarget(admit), store: new MemoryStore() };
    const predecessor = !old && current.found ? await predecessorOf(current.found.target) : undefined;
    if (predecessor) await reconcile({ ...base, ...own }, predecessor);
    const baseline = old
      ? await publishBaseline({ ...base, ...own }, old, now)
      : { status: blankStatus(name), isNew: true, now };
    return changeOf({ ...trial, ...own }, baseline, () => inputsOfListed(trial, current), { yaml });
  };
}

/** What the change from one version of a fleet to another does to each target that it can affect. */
export async function diffFleets(
  before: FleetCheckout,
  after: FleetCheckout,
  { yaml, threads, onProgress, ...scope }: DiffOptions = {},
): Promise<TargetChange[]> {
  const settings = { yaml, now: new Date() };
  return eachTarget(
    await targetsToCompare(before, after, scope),
    {
      task: 'diff',
      sources: [after.sources, before.sources],
      settings,
      sidesOf: (target) => [target.after, target.before],
      run: comparer(before, after, settings),
    },
    { threads, onProgress },
  );
}

/** A worker thread's part of `diffFleets`. */
export function diffTask(before: FleetInputs, after: FleetInputs, settings: Settings): Task<string, TargetChange> {
  const compare = comparer(before, after, settings);
  return {
    run: async (name, admit) =>
      compare({ name, before: await lookUpTarget(before, name), after: await lookUpTarget(after, name) }, admit),
  };
}

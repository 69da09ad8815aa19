import { InputError, type Problem } from '../../base/problem.ts';
import { MissingInputError } from '../../config/target.ts';
import { type ListedTarget, listTargets, lookUpTarget } from '../../fleet/inputs/list-targets.ts';
import type { FleetInputs } from '../../fleet/inputs/port.ts';
import { bundleOfImplicit } from '../../fleet/keys.ts';
import type { Admit } from '../../fleet/pipeline.ts';
import { inputsOfListed } from '../../fleet/preview/target-change.ts';
import { decide } from '../../fleet/reconcile/decide.ts';
import { abridged } from '../../fleet/records/problems.ts';
import { blankStatus, type State } from '../../fleet/records/status.ts';
import { ConflictError } from '../../store/ports.ts';
import type { Task } from '../threads/messages.ts';
import type { FleetCheckout } from './checkout.ts';
import { eachTarget, type LoopOptions, openTrial, type Trial } from './trial.ts';

export interface CheckedTarget {
  name: string;
  state: State;
  /** The file that declares it, unless that cannot be read. */
  file?: string;
  /** Where its bundle is, if that is a folder of the checkout. */
  bundleFolder?: string;
  ownNames: string[];
  labels: Readonly<Record<string, string>>;
  problems: Problem[];
  warnings: Problem[];
}

export interface Checked {
  targets: CheckedTarget[];
  /** Files that look meant for lading but are not read. */
  ignored: Problem[];
}

async function checkTarget(trial: Trial, listed: ListedTarget, admit: Admit): Promise<CheckedTarget> {
  const pipeline = { ...trial, ...trial.forTarget(admit) };
  const { name, found } = listed;
  const { file, labels = {}, spec } = found?.target ?? {};
  const ownNames = [name, spec?.clusterRef, spec?.namespace, spec?.releaseName].flatMap((own) => own || []);
  const facts = { name, file, ownNames, labels };
  try {
    const inputs = await inputsOfListed(pipeline, listed);
    const { status } = await decide(pipeline, blankStatus(name), inputs);
    const source = spec?.bundle?.source;
    const bundleFolder = source?.startsWith('.') ? source : inputs.upload.files && inputs.upload.key;
    return { ...facts, bundleFolder, state: status.state, problems: status.problems, warnings: status.warnings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const isMissing = error instanceof MissingInputError;
    const problems = abridged(error.problems, isMissing ? 'missing-input' : found ? 'invalid-input' : 'invalid-target');
    return { ...facts, state: isMissing ? 'waiting' : 'failed', problems, warnings: [] };
  }
}

/** Renders every target as the pipeline would for the first time, and keeps nothing but the verdicts. */
export async function checkFleet(fleet: FleetCheckout, options: LoopOptions = {}): Promise<Checked> {
  const trial = openTrial(fleet);
  const { targets: all, ignored } = await listTargets(trial);
  // A file that cannot be read may well name the bundle of an implicit target, whose problems would then mislead.
  const targets = all.some(({ error }) => error) ? all.filter(({ name }) => bundleOfImplicit(name) === undefined) : all;
  const checked = await eachTarget(
    targets,
    {
      task: 'check',
      sources: [fleet.sources],
      sidesOf: (listed) => [listed],
      run: (listed, admit) => checkTarget(trial, listed, admit),
    },
    options,
  );
  return { targets: checked, ignored };
}

/** A worker thread's part of `checkFleet`. */
export function checkTask(fleet: FleetInputs): Task<string, CheckedTarget> {
  const trial = openTrial(fleet);
  return {
    async run(name, admit) {
      const listed = await lookUpTarget(trial, name);
      if (!listed) throw new ConflictError(`target ${name}`);
      return checkTarget(trial, listed, admit);
    },
  };
}

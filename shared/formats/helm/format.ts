import { InputError, throwIfAny } from '../../base/problem.ts';
import { timeLimit } from '../../base/time-limit.ts';
import { formatOptionsOf, type ResolvedTarget } from '../../config/resolved-target.ts';
import { mapObjects } from '../../kube/object.ts';
import { type Struct, withLazyModules } from '../../template/index.ts';
import { ParseBudget } from '../../yaml/parse-budget.ts';
import type { Format, Planner, RenderContext } from '../format.ts';
import { embeddedStep, referringSteps, type Step } from '../step.ts';
import type { UnpackedBundle } from '../unpacked-bundle.ts';
import type { Chart } from './chart/chart.ts';
import { unpackChart } from './chart/unpack.ts';
import { CompiledChart } from './compiled-chart.ts';
import { type Configuration, Configurer } from './configure.ts';
import { OutputReader } from './documents.ts';
import { withAdoptedFields } from './generated/adopted-fields.ts';
import { type Answer, Drawer } from './generated/draws.ts';
import type { Pass, Renderer } from './generated/pass.ts';
import { renderWithKeptValues } from './generated/settle.ts';
import { withoutCopies } from './hooks/copies.ts';
import { withDistinctNames } from './hooks/namesakes.ts';
import { withUpgradeHooks } from './hooks/upgrade.ts';
import { inInstallOrder } from './install-order.ts';
import { capabilitiesFor } from './objects/capabilities.ts';
import type { HelmOptions } from './options.ts';
import { missingDependencies } from './values/missing-dependencies.ts';

export const helmFormat: Format<Chart> = { unpack: unpackChart, open, verify };

const LONGEST_RELEASE_NAME = 53;

/**
 * Parses every template, also those of subcharts that no target enables yet. Dependencies that are on by default must
 * be present.
 */
async function verify({ data, files }: UnpackedBundle<Chart>): Promise<void> {
  throwIfAny(missingDependencies(data, {}));
  await withLazyModules(() => new CompiledChart(data, files ?? new Map()));
}

function open(bundle: UnpackedBundle<Chart>): Planner {
  const { name, kubeVersion } = bundle.data.metadata;
  const capabilitiesOf = capabilitiesFor(kubeVersion);
  const configurer = new Configurer(bundle.data, bundle.files ?? new Map());
  const output = new OutputReader();
  const crdSteps = referringSteps(name, bundle);
  return async (context) => {
    checkReleaseName(context.target);
    const capabilities = capabilitiesOf(context.target.cluster);
    // A render may take several passes, and the time limit is for all of them together.
    const timer: Timer = { startedAt: context.clock(), read: timeLimit(context.clock) };
    const configuration = await configurer.configure(context.target, timer.read);
    const skipsCrds = formatOptionsOf<HelmOptions>(context.target, 'helm')?.skipCrds;
    const crds = skipsCrds ? [] : configuration.compiled.members.map(({ chart }) => chart.crds);
    throwIfAny(crds.flatMap(({ problems }) => problems));
    const renderer = rendererFor({ ...configuration, capabilities }, context, timer, output);
    const { files, adoptedFields, warnings, ...values } = await renderWithKeptValues(renderer, context);
    const { plain, hooks } = inInstallOrder(files);
    const lasting = plain.flatMap(({ objects }) => objects);
    const hooked = withoutCopies(
      hooks.flatMap(({ objects }) => objects),
      lasting,
    );
    const objects = [...lasting, ...withDistinctNames(hooked, context.target.namespace, warnings, timer.read)];
    const steps: Step[] = crds.flatMap(({ resources }) => resources.map((index) => crdSteps[index] as Step));
    const adopted = mapObjects(objects, (object) => withAdoptedFields(object, adoptedFields, context.target.namespace));
    for (const object of adopted) steps.push(embeddedStep(name, object));
    for (const part of [configuration, ...crds, ...plain, ...hooks]) warnings.push(...part.warnings);
    return { steps, warnings, ...values };
  };
}

function checkReleaseName({ releaseName, file }: ResolvedTarget): void {
  if (releaseName.length <= LONGEST_RELEASE_NAME) return;
  const message = `a release's name may have at most ${LONGEST_RELEASE_NAME} characters; set a shorter one here`;
  throw new InputError({ file, field: 'spec.releaseName', message });
}

interface Timer {
  startedAt: number;
  /** Reads the clock, and throws once the render's time is up. */
  read(): number;
}

function rendererFor(
  { compiled, values, capabilities }: Configuration & { capabilities: Struct },
  { target, entropy, now, giveWay }: RenderContext,
  timer: Timer,
  output: OutputReader,
): Renderer {
  const pass = (answers: Map<string, Answer>): Pass => {
    const drawer = new Drawer(answers, entropy, values);
    const host = { target, drawer, startedAt: timer.startedAt };
    const inputs = { host, values, capabilities, now: () => now, clock: timer.read };
    const printed = compiled.render(inputs);
    const budget = new ParseBudget();
    for (const { name, text } of printed) budget.spend(name, text);
    return { drawer, files: withUpgradeHooks(compiled, inputs, printed, output) };
  };
  return {
    namespace: target.namespace,
    checkTime: timer.read,
    async render(answers) {
      const done = await withLazyModules(() => pass(answers));
      await giveWay?.();
      return done;
    },
  };
}

import { defaultTarget } from '../config/target.ts';
import { concealObject } from '../kube/conceal.ts';
import { type Mask, suppliedSecretsOf } from '../kube/secrets.ts';
import { writeYaml } from '../kube/yaml/write.ts';
import { hidingServedSecrets, prepare } from '../pipeline/candidate.ts';
import { maskOfRenders } from '../pipeline/compare.ts';
import type { Inputs } from '../pipeline/inputs.ts';
import { findTarget, readInputs } from '../pipeline/inputs.ts';
import { implicitTargetOf } from '../pipeline/keys.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import { planBundle } from '../pipeline/render.ts';
import { blankStatus, readStatus, type Status } from '../pipeline/status.ts';
import type { Upload } from '../pipeline/uploads.ts';
import type { ResolvedStep } from '../plan/step.ts';
import type { YamlFile } from './context.ts';
import { found } from './errors.ts';
import { type Paging, slicePage } from './paging.ts';
import type { Page, StepRow } from './schemas.ts';

interface Steps {
  steps: ResolvedStep[];
  mask(): Mask;
}

async function stepsOf(pipeline: Pipeline, status: Status, inputs: Inputs): Promise<Steps> {
  const { bundle, context, served } = await prepare(pipeline, status, inputs);
  const { steps, generated } = await planBundle(bundle, context).catch((error: unknown) => {
    throw hidingServedSecrets(error, served);
  });
  const { name, namespace, releaseName, bundleName, values } = inputs.resolved;
  const render = {
    objects: steps.map(({ resource }) => resource.manifest),
    generated,
    supplied: suppliedSecretsOf(values),
  };
  return { steps, mask: () => maskOfRenders([render], [name, namespace, releaseName, bundleName]) };
}

export async function stepsOfTarget(pipeline: Pipeline, target: string): Promise<Steps> {
  const [file, stored] = await Promise.all([findTarget(pipeline, target), readStatus(pipeline.store, target)]);
  const inputs = await readInputs(pipeline, found(file, `target ${target}`));
  return stepsOf(pipeline, stored?.status ?? blankStatus(target), inputs);
}

export async function stepsOfUpload(pipeline: Pipeline, upload: Upload): Promise<Steps> {
  const target = defaultTarget(implicitTargetOf(upload.bundle));
  const inputs = await readInputs(pipeline, { target, bundle: { name: upload.bundle }, documents: {} }, upload);
  return stepsOf(pipeline, blankStatus(target.name), inputs);
}

export function pageOfSteps({ steps }: Steps, paging: Paging): Page<StepRow> {
  return slicePage(
    steps.map((step, index) => ({ ...step, index })),
    paging,
  );
}

export function manifestOfStep(
  { steps, mask }: Steps,
  { index, masked }: { index: number; masked?: boolean },
): YamlFile {
  const { manifest } = found(steps[index], `step ${index}`).resource;
  return { text: writeYaml(masked ? concealObject(manifest, mask()) : manifest) };
}

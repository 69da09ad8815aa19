import { isManifestFile, kustomizationProblem, readManifestFiles } from '../../kube/manifests.ts';
import { InputError, type Problem, throwIfAny } from '../../kube/problem.ts';
import { referringSteps } from '../../plan/step.ts';
import type { Format } from '../format.ts';

/** Kustomize knows its file by name, and needs neither apiVersion nor kind in it. */
const KUSTOMIZATION_FILE = /(?:^|\/)kustomization(?:\.ya?ml)?$/i;

export const manifestsFormat: Format<null> = {
  unpack({ files }) {
    const warnings: Problem[] = [];
    const resources = readManifestFiles(
      [...files].filter(([file]) => isManifestFile(file)),
      warnings,
    );
    const withObjects = new Set(resources.map(({ source }) => source.file));
    const kustomizations = [...files.keys()].filter((file) => KUSTOMIZATION_FILE.test(file) && !withObjects.has(file));
    throwIfAny(kustomizations.map((file) => kustomizationProblem({ file })));
    if (resources.length === 0) {
      throw new InputError([
        ...warnings,
        { message: 'the bundle has no Kubernetes objects in a .yaml, .yml or .json file' },
      ]);
    }
    return { resources, data: null, warnings };
  },

  open(bundle) {
    return ({ target }) => ({ steps: referringSteps(target.bundleName, bundle), warnings: [] });
  },
};

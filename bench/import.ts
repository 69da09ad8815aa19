import { join } from 'node:path';
import { range } from './add-ons.ts';
import { cpuMs, type Files, LADING, printTable, type Row, scratchFolder } from './measure.ts';

const APPS = 30;

function objectOf(apiVersion: string, kind: string, name: string, spec: object): string {
  return `---\n${JSON.stringify({ apiVersion, kind, metadata: { name, namespace: 'flux-system' }, spec })}\n`;
}

function kustomizationOf(name: string, path: string, more: object = {}): string {
  const spec = { path, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...more };
  return objectOf('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, spec);
}

/** Every cluster has the same releases, with a variable of its own in their values. */
function fluxRepository(clusters: number): Files {
  const source = 'source.toolkit.fluxcd.io/v1';
  const files: Files = {
    'apps/charts.yaml': objectOf(source, 'HelmRepository', 'charts', { url: 'https://charts.example' }),
  };
  for (const name of range(APPS).map((index) => `app${index}`)) {
    const chart = { spec: { chart: name, version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'charts' } } };
    const spec = { chart, targetNamespace: name, values: { site: `$\{site}` } };
    files[`apps/${name}.yaml`] = objectOf('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, spec);
  }
  for (const site of range(clusters).map((index) => `c${index}`)) {
    files[`clusters/${site}/apps.yaml`] = kustomizationOf('apps', './apps', { postBuild: { substitute: { site } } });
    files[`clusters/${site}/flux-system/gotk-sync.yaml`] =
      objectOf(source, 'GitRepository', 'flux-system', { url: 'https://git.example/fleet' }) +
      kustomizationOf('flux-system', `./clusters/${site}`);
  }
  return files;
}

export function benchImport(): void {
  const rows = [40, 400].map((clusters): Row => {
    const folder = scratchFolder(fluxRepository(clusters));
    const ms = cpuMs([...LADING, 'import', 'flux', folder, '--out', join(folder, 'fleet')]);
    return { clusters, 'CPU ms': ms, 'a release': ms / clusters / APPS };
  });
  printTable(`Importing a Flux repository of ${APPS} releases for each cluster`, rows);
}

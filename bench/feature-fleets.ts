// One set on many clusters, for each feature that changes what a target costs.
import { execFileSync } from 'node:child_process';
import { generateIdentity, identityToRecipient } from 'age-encryption';
import { documentOf, range } from './add-ons.ts';
import { generatedBase } from './kustomize.ts';
import { archiveOf, type Files, scratchFolder } from './measure.ts';

export const AGE_KEY = await generateIdentity();
const recipient = await identityToRecipient(AGE_KEY);

function encrypted(text: string): Uint8Array {
  const flags = ['--age', recipient, '--filename-override', 'values.yaml'];
  return execFileSync('sops', ['encrypt', ...flags], { input: text });
}

export interface FeatureFleet {
  files: Files;
  /** Changes every member's output. */
  change: Files;
  /** The commands that do the work of one member without lading. */
  peers: string[][];
}

function fleetOf(
  bundle: string,
  clusters: number,
  spec: object,
  own = (_cluster: string): Files => ({}),
): Omit<FeatureFleet, 'peers'> {
  const setAt = (round: string): Files => {
    const template = {
      bundle: { name: 'app', version: '1.0.0' },
      namespace: 'app',
      postRender: [{ labels: { round } }],
    };
    return { 'targets/app.yaml': documentOf('TargetSet', { name: 'app' }, { template: { ...template, ...spec } }) };
  };
  const files: Files = { 'bundles/app/1.0.0.tgz': archiveOf(bundle), ...setAt('one') };
  for (const name of range(clusters).map((index) => `c${index}`)) {
    files[`clusters/${name}.yaml`] = documentOf('ClusterProfile', { name }, { kubeVersion: '1.34.0' });
    Object.assign(files, own(name));
  }
  return { files, change: setAt('two') };
}

const helmTemplate = (chart: string): string[] => ['helm', 'template', 'app', chart, '--include-crds'];

export function chartFleet(chart: string, clusters: number): FeatureFleet {
  const fleet = fleetOf(chart, clusters, { values: { global: { site: `$\{cluster}` } } });
  return { ...fleet, peers: [helmTemplate(chart)] };
}

export function kustomizeFleet(clusters: number): FeatureFleet {
  const base = generatedBase(10);
  return { ...fleetOf(base, clusters, { namespace: `app-$\{cluster}` }), peers: [['kustomize', 'build', base]] };
}

/** Each cluster has an encrypted values file of its own. */
export function sopsFleet(chart: string, clusters: number): FeatureFleet {
  const valuesOf = (name: string): Files => ({
    [`values/${name}.yaml`]: encrypted(`global: { token: token-of-${name}-0123456789 }\n`),
  });
  const decrypt = ['sops', 'decrypt', `${scratchFolder(valuesOf('one'))}/values/one.yaml`];
  return {
    ...fleetOf(chart, clusters, { valuesFrom: [`$\{cluster}`] }, valuesOf),
    peers: [decrypt, helmTemplate(chart)],
  };
}

export function registryFleet(chart: string, clusters: number, host: string): FeatureFleet {
  const folder = scratchFolder({ 'manifests.yaml': execFileSync('helm', helmTemplate(chart).slice(1)) });
  const origin = ['--source', 'bench', '--revision', 'one'];
  const push = ['flux', 'push', 'artifact', `oci://${host}/peer:latest`, '--path', folder, ...origin];
  return { ...chartFleet(chart, clusters), peers: [helmTemplate(chart), push] };
}

// Kustomizations against `kustomize build`: one cold build, and a fleet in which each target has an overlay of its own.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { archiveOf as packed } from '../shared/bundle/pack.ts';
import { HOME_FILE } from '../shared/formats/kustomize/layout.ts';
import { readBundle } from '../shared/local/read-bundle.ts';
import {
  cpuMs,
  type Files,
  LADING,
  median,
  nameOf,
  peakMb,
  printTable,
  type Row,
  scratchFolder,
  targetFiles,
} from './measure.ts';

const TARGETS = 200;

function service(index: number): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app${index}
spec:
  selector:
    matchLabels: { app: app${index} }
  template:
    metadata:
      labels: { app: app${index} }
    spec:
      containers:
        - name: app
          image: registry.example/app:1.0
          envFrom:
            - configMapRef: { name: settings }
---
apiVersion: v1
kind: Service
metadata:
  name: app${index}
spec:
  selector: { app: app${index} }
  ports:
    - port: 80
`;
}

export function generatedBase(services: number): string {
  const files = Object.fromEntries(
    Array.from({ length: services }, (_, index) => [`app${index}.yaml`, service(index)]),
  );
  const kustomization = {
    resources: Object.keys(files),
    configMapGenerator: [{ name: 'settings', literals: ['LEVEL=info'] }],
  };
  return scratchFolder({ ...files, 'kustomization.yaml': JSON.stringify(kustomization) });
}

/** No two are alike, so only the base can be shared. */
function overlay(index: number, base: string): string {
  return JSON.stringify({
    resources: [base],
    namespace: `ns${index}`,
    labels: [{ pairs: { site: `site-${index}` } }],
    images: [{ name: 'registry.example/app', newTag: `1.${index}` }],
    patches: [{ target: { kind: 'Deployment' }, patch: `- { op: add, path: /spec/replicas, value: ${index} }` }],
  });
}

async function rowFor(name: string, folder: string): Promise<Row> {
  const { files } = await readBundle(folder);
  const base = `../../base/${Buffer.from(files.get(HOME_FILE) ?? [])
    .toString()
    .trim()}`;
  const upload: Files = Object.fromEntries(
    [...files].flatMap(([path, content]) => (path === HOME_FILE ? [] : [[`base/${path}`, content]])),
  );
  for (let index = 0; index < TARGETS; index++) upload[`overlays/o${index}/kustomization.yaml`] = overlay(index, base);
  const archive = await packed(new Map(Object.entries(upload).map(([path, content]) => [path, Buffer.from(content)])));
  const fleet = (): string =>
    scratchFolder({
      'bundles/app/1.0.0.tgz': archive,
      ...targetFiles(TARGETS, (index) => ({ kustomize: { path: `overlays/o${index}` } })),
    });
  const [timed, weighed] = [fleet(), fleet()];
  const [perTarget, peak] = [cpuMs([...LADING, 'run', timed]) / TARGETS, peakMb(['run', weighed])];
  for (const each of [timed, weighed]) rmSync(each, { recursive: true });
  const overlayFolder = join(scratchFolder(upload), 'overlays/o1');
  const commands = [
    [...LADING, 'render', folder],
    ['kustomize', 'build', folder],
    ['kustomize', 'build', overlayFolder],
  ];
  const [cold = 0, peer = 0, peerOverlay = 0] = commands.map((argv) => median(() => cpuMs(argv), 3));
  return {
    bundle: name,
    'cold render': cold,
    kustomize: peer,
    'kustomize / cold': peer / cold,
    'a target': perTarget,
    'kustomize, an overlay': peerOverlay,
    'kustomize / target': peerOverlay / perTarget,
    'peak MB': peak,
  };
}

/** Takes those of the bundles that are kustomizations, or else makes two. */
export async function benchKustomize(bundles: readonly string[]): Promise<void> {
  const given = bundles.filter((folder) => existsSync(join(folder, 'kustomization.yaml')));
  const folders =
    given.length > 0
      ? given.map((folder) => [nameOf(folder), folder])
      : [20, 200].map((size) => [`${size} services`, generatedBase(size)]);
  const rows: Row[] = [];
  for (const [name = '', folder = ''] of folders) rows.push(await rowFor(name, folder));
  printTable(`CPU ms; a target's is a share of one \`lading run\` over ${TARGETS} overlays`, rows);
}

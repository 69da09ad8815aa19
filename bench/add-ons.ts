// A fleet as teams have them: a few charts, each on every cluster.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { archiveOf, elapsedMs, type Files, scratchFolder, writeFiles } from './measure.ts';

export const CLUSTERS = 40;
const ADD_ONS = 6;

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function documentOf(kind: string, metadata: object, spec: object): string {
  return JSON.stringify({ apiVersion: 'lading/v1', kind, metadata, spec });
}

/** Each member has a value of its own, so that no two renders have the same inputs. */
function setOf(index: number, version: string): Files {
  const name = `app${index}`;
  const template = { bundle: { name, version }, namespace: name, values: { global: { site: `$\{cluster}` } } };
  return { [`targets/${name}.yaml`]: documentOf('TargetSet', { name }, { template }) };
}

/** A copy of a chart with a new version and application version. */
export function nextVersionOf(chart: string): string {
  const copy = join(scratchFolder(), 'chart');
  cpSync(chart, copy, { recursive: true, dereference: true });
  execFileSync('chmod', ['-R', 'u+w', copy]);
  const metadata = readFileSync(join(copy, 'Chart.yaml'), 'utf8');
  return writeFiles(copy, { 'Chart.yaml': metadata.replace(/^(version|appVersion):.*/gm, '$1: 999.0.0') });
}

export function commitAll(folder: string): void {
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...author, 'commit', '-qm', 'Start'],
  ]) {
    execFileSync('git', args, { cwd: folder });
  }
}

/** A Git repository with a set for each chart, in whose work tree the first sets have been upgraded. */
export function upgradedFleet(charts: readonly string[], clusters: number, upgraded = 1): string {
  const folder = scratchFolder();
  for (const index of range(clusters)) {
    const profile = documentOf('ClusterProfile', { name: `c${index}` }, { kubeVersion: '1.34.0' });
    writeFiles(folder, { [`clusters/c${index}.yaml`]: profile });
  }
  for (const [index, chart] of charts.entries()) {
    writeFiles(folder, { [`bundles/app${index}/1.0.0.tgz`]: archiveOf(chart), ...setOf(index, '1.0.0') });
  }
  commitAll(folder);
  for (const [index, chart] of charts.slice(0, upgraded).entries()) {
    writeFiles(folder, {
      [`bundles/app${index}/2.0.0.tgz`]: archiveOf(nextVersionOf(chart)),
      ...setOf(index, '2.0.0'),
    });
  }
  return folder;
}

export function helmfileMs(charts: readonly string[]): number {
  const releases = charts.flatMap((chart, app) =>
    range(CLUSTERS).map((index) => {
      const values = [{ global: { site: `c${index}` } }];
      return { name: `app${app}`, namespace: `app${app}-c${index}`, chart, values, kubeVersion: '1.34.0' };
    }),
  );
  const file = join(scratchFolder({ 'helmfile.yaml': `releases: ${JSON.stringify(releases)}\n` }), 'helmfile.yaml');
  return elapsedMs(['helmfile', '--quiet', '--file', file, 'template', '--skip-deps', '--include-crds']);
}

export function hasHelmfile(): boolean {
  return spawnSync('helmfile', ['--version']).status === 0;
}

/** The charts among the bundles, repeated if there are too few. */
export function addOnsOf(bundles: readonly string[]): string[] {
  const given = bundles.filter((bundle) => existsSync(join(bundle, 'Chart.yaml')));
  return given.length === 0 ? [] : range(ADD_ONS).map((index) => given[index % given.length] as string);
}

export const diffOf = (folder: string): string[] => ['diff', '--dir', folder, '--base', 'HEAD'];

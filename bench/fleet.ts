import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  archiveOf,
  cpuMs,
  LADING,
  median,
  nameOf,
  peakMb,
  printTable,
  type Row,
  scratchFolder,
  targetFiles,
  writeFiles,
} from './measure.ts';

const TARGETS = 200;

/** The label changes the output of any format. A schema that forbids unknown values still allows global ones. */
function ownSpec(index: number): object {
  return { values: { global: { site: `site-${index}` } }, postRender: [{ labels: { round: 'two' } }] };
}

/**
 * Per target, from a cold start: a first render, a render after every Target is given values of its own, which no
 * other shares, and an idle run.
 */
function fleetMs(archive: Uint8Array): { first: number; again: number; idle: number } {
  const folder = scratchFolder({ 'bundles/app/1.0.0.tgz': archive, ...targetFiles(TARGETS) });
  const run = (): number => cpuMs([...LADING, 'run', folder]) / TARGETS;
  const first = run();
  writeFiles(folder, targetFiles(TARGETS, ownSpec));
  const times = { first, again: run(), idle: run() };
  rmSync(folder, { recursive: true });
  return times;
}

function rowFor(bundle: string, hasHelm: boolean): Row {
  const archive = archiveOf(bundle);
  const [, middle] = [0, 1, 2].map(() => fleetMs(archive)).sort((left, right) => left.first - right.first);
  const { first = 0, again = 0, idle = 0 } = middle ?? {};
  const cold = median(() => cpuMs([...LADING, 'render', bundle, '--name', 'demo', '-n', 'apps']));
  const row = {
    bundle: nameOf(bundle),
    'one cold render': cold,
    'a new target': first,
    'with values of its own': again,
    unchanged: idle,
    'peak MB': peakMb(['run', scratchFolder({ 'bundles/app/1.0.0.tgz': archive, ...targetFiles(TARGETS) })]),
  };
  if (!hasHelm || !existsSync(join(bundle, 'Chart.yaml'))) return row;
  const helm = median(() => cpuMs(['helm', 'template', 'demo', bundle, '-n', 'apps', '--include-crds']));
  return { ...row, helm, 'helm / new target': helm / first, 'cold / helm': cold / helm };
}

export function benchFleet(bundles: readonly string[]): void {
  const hasHelm = spawnSync('helm', ['version']).status === 0;
  if (!hasHelm) console.error('helm is not on PATH, so there is nothing to compare with.');
  const rows = bundles.map((bundle) => rowFor(bundle, hasHelm));
  const geometricMean = (column: string): [string, number] => {
    const ratios = rows.map((row) => row[column]).filter((cell) => typeof cell === 'number');
    return [column, Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length)];
  };
  const means = Object.fromEntries(['helm / new target', 'cold / helm'].map(geometricMean));
  const summary = rows.some((row) => 'helm' in row) ? [{ bundle: 'geometric mean', ...means }] : [];
  printTable(`CPU ms; a target's is a share of one \`lading run\` over ${TARGETS}`, [...rows, ...summary]);
}

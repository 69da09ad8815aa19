import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { addOnsOf, CLUSTERS, diffOf, hasHelmfile, helmfileMs, nextVersionOf, upgradedFleet } from './add-ons.ts';
import { GENERATORS } from './generated-bundles.ts';
import {
  archiveOf,
  cpuMs,
  cpuMsOf,
  elapsedMs,
  type Files,
  LADING,
  median,
  peakMb,
  printTable,
  type Row,
  scratchFolder,
  targetFiles,
  writeFiles,
} from './measure.ts';

const PROMOTED = 1000;

function againstHelmfile(charts: readonly string[]): Row {
  const folder = upgradedFleet(charts, CLUSTERS);
  const diff = median(() => elapsedMs([...LADING, ...diffOf(folder)]));
  const row = { targets: CLUSTERS * charts.length, changed: CLUSTERS, 'lading diff': diff };
  if (!hasHelmfile()) return row;
  const helmfile = helmfileMs(charts) + helmfileMs(charts.with(0, nextVersionOf(charts[0] as string)));
  return { ...row, 'helmfile template, twice': helmfile, 'helmfile / lading': helmfile / diff };
}

function growth(members: number): Row {
  const folder = upgradedFleet([scratchFolder(GENERATORS.helm(3, 'first'))], members);
  const [check, diff] = [['check', folder], diffOf(folder)].map((args) => cpuMs([...LADING, ...args]) / members);
  return { members, check: check ?? 0, diff: diff ?? 0, 'peak MB of diff': peakMb(diffOf(folder)) };
}

/** The command and `lading dev` together, against `lading run` after the same edit. */
async function promotion(chart: string): Promise<Row> {
  const targets = (version: string): Files => targetFiles(PROMOTED, () => ({ bundle: { name: 'app', version } }));
  const bundles = {
    'bundles/app/1.0.0.tgz': archiveOf(chart),
    'bundles/app/2.0.0.tgz': archiveOf(nextVersionOf(chart)),
  };
  const [plain, served] = [0, 1].map(() => scratchFolder({ ...bundles, ...targets('1.0.0') })) as [string, string];
  for (const folder of [plain, served]) cpuMs([...LADING, 'run', folder]);
  const run = cpuMs([...LADING, 'run', writeFiles(plain, targets('2.0.0'))]);
  const server = spawn(process.execPath, [...LADING.slice(1), 'dev', served, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const [url] = await once(createInterface(server.stdout), 'line');
    const before = cpuMsOf(server.pid);
    const command = cpuMs([...LADING, 'promote', 'app', '2.0.0', '--all', '--wait', '--url', url]);
    const service = cpuMsOf(server.pid) - before;
    return { targets: PROMOTED, run, command, service, 'promote / run': (command + service) / run };
  } finally {
    server.kill();
  }
}

export async function benchReview(bundles: readonly string[]): Promise<void> {
  const charts = addOnsOf(bundles);
  if (charts.length === 0) return console.error('The review part needs a chart.');
  printTable('Elapsed ms to see what an upgrade of the first chart changes', [againstHelmfile(charts)]);
  printTable('CPU ms a member, where every member changes', [1000, 10_000].map(growth));
  if (process.platform === 'linux') printTable('CPU ms of promote --wait', [await promotion(charts[0] as string)]);
}

// Each feature through each interface, on 40 clusters and on 400. It runs under vitest, for the tests' servers.
import { setTimeout as sleep } from 'node:timers/promises';
import { test, vi } from 'vitest';
import { run } from '../test/support/command.ts';
import { dockerRegistry } from '../test/support/docker-registry.ts';
import { serveDeployment } from '../test/support/gateway.ts';
import { startServing } from '../test/support/serving.ts';
import { commitAll } from './add-ons.ts';
import { AGE_KEY, chartFleet, type FeatureFleet, kustomizeFleet, registryFleet, sopsFleet } from './feature-fleets.ts';
import {
  cpuMs,
  cpuMsOf,
  LADING,
  median,
  printTable,
  type Row,
  scratchFolder,
  TIMED,
  timedMs,
  writeFiles,
} from './measure.ts';

const CHART = process.env.LADING_BENCH_CHART as string;
const FEATURES: Record<string, (clusters: number, host: string) => FeatureFleet> = {
  chart: (clusters) => chartFleet(CHART, clusters),
  Kustomize: kustomizeFleet,
  SOPS: (clusters) => sopsFleet(CHART, clusters),
  registry: (clusters, host) => registryFleet(CHART, clusters, host),
};

/** The servers run in this process, so the command must not block it. */
async function lading(...args: string[]): Promise<number> {
  const { code, err } = await run(['bash', '-c', TIMED, 'bash', ...LADING, ...args]);
  if (code !== 0) throw new Error(`lading ${args.join(' ')} ended with ${code}: ${err.slice(-500)}`);
  return timedMs(err);
}

function checkoutOf({ files }: FeatureFleet): string {
  const folder = scratchFolder(files);
  commitAll(folder);
  return folder;
}

async function inFolder(fleet: FeatureFleet): Promise<Row> {
  const checkout = writeFiles(checkoutOf(fleet), fleet.change);
  const folder = scratchFolder(fleet.files);
  return {
    check: await lading('check', checkout),
    diff: await lading('diff', '--dir', checkout, '--base', 'HEAD'),
    run: await lading('run', folder),
    'run, changed': await lading('run', writeFiles(folder, fleet.change)),
  };
}

/** Pushes and the bucket's events go on after the command has ended. */
async function onceQuiet(usedMs: () => Promise<number>): Promise<number> {
  const before = await usedMs();
  await sleep(1000);
  return (await usedMs()) - before < 50 ? before : onceQuiet(usedMs);
}

/** A first sync, a preview of the change and its sync. Each figure is the command's and the service's together. */
async function throughApi(
  name: string,
  fleet: FeatureFleet,
  url: string,
  serviceMs: () => Promise<number>,
): Promise<Row> {
  const checkout = checkoutOf(fleet);
  const both = async (...args: string[]): Promise<number> => {
    const before = await serviceMs();
    return (await lading(...args, '--url', url)) + (await onceQuiet(serviceMs)) - before;
  };
  return {
    [`${name}: sync`]: await both('sync', checkout, '--wait'),
    [`${name}: diff`]: await both('diff', '--dir', writeFiles(checkout, fleet.change)),
    [`${name}: sync, changed`]: await both('sync', checkout, '--wait'),
  };
}

async function throughDev(fleet: FeatureFleet): Promise<Row> {
  const { url, child, stop } = await startServing(['dev', scratchFolder()]);
  return throughApi('dev', fleet, url, async () => cpuMsOf(child.pid)).finally(stop);
}

async function throughFunctions(fleet: FeatureFleet): Promise<Row> {
  const { url, functions } = await serveDeployment();
  return throughApi('functions', fleet, url, async () => {
    const pids = await Promise.all(Object.values(functions).map(({ pid }) => pid()));
    return pids.reduce((sum, pid) => sum + (pid ? cpuMsOf(pid) : 0), 0);
  });
}

const rows: Row[] = [];
const cases = Object.keys(FEATURES).flatMap((feature) => [40, 400].map((clusters) => ({ feature, clusters })));

test.each(cases)('$feature on $clusters clusters', { timeout: 0 }, async ({ feature, clusters }) => {
  const host = feature === 'registry' ? await dockerRegistry(false) : '';
  const fleet = FEATURES[feature](clusters, host);
  vi.stubEnv('SOPS_AGE_KEY', AGE_KEY);
  const times: Row = {};
  for (const through of [inFolder, throughDev, throughFunctions]) {
    vi.stubEnv('LADING_REGISTRY', host ? `oci://${host}/${through.name.toLowerCase()}` : '');
    Object.assign(times, await through(fleet));
  }
  const each = Object.entries(times).map(([column, ms]) => [column, Number(ms) / clusters]);
  const peers = fleet.peers.reduce((sum, argv) => sum + median(() => cpuMs(argv)), 0);
  rows.push({ feature, clusters, peers, ...Object.fromEntries(each) });
});

test('the table', () => printTable('CPU ms a member', rows));

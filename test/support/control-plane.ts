import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { referenceRoot, run } from './command.ts';

/** One real etcd, API server and garbage collector on loopback, for all the tests of a file. No Pod ever runs. */
export function useControlPlane() {
  const tool = join(referenceRoot, 'tools/control-plane');
  const folder = mkdtempSync(join(tmpdir(), 'lading-cluster-'));
  const kubeconfig = join(folder, 'kubeconfig');
  beforeAll(async () => {
    const { code, err } = await run([tool, 'start', folder]);
    if (code !== 0) throw new Error(`the control plane did not start: ${err}`);
  }, 400_000);
  afterAll(async () => {
    await run([tool, 'stop', folder]);
    rmSync(folder, { recursive: true, force: true });
  });
  /** Gives what kubectl printed, and throws if it failed. */
  const kubectl = async (args, input = '') => {
    const argv = ['kubectl', '--kubeconfig', kubeconfig, '--cache-dir', join(folder, 'cache'), ...args];
    const { code, out, err } = await run(argv, { input });
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${err}`);
    return out;
  };
  return { kubeconfig, kubectl };
}

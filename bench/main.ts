// npm run bench -- [--only PART] [BUNDLE...]. docs/performance.md explains each part.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchApply } from './apply.ts';
import { benchFleet } from './fleet.ts';
import { benchGrowth } from './growth.ts';
import { benchHandlers } from './handlers.ts';
import { benchImport } from './import.ts';
import { benchKustomize } from './kustomize.ts';
import { benchMemory } from './memory.ts';
import { benchPull } from './pull.ts';
import { benchReview } from './review.ts';
import { benchScale } from './scale.ts';
import { benchThreads } from './threads.ts';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const bundles = (positionals.length > 0 ? positionals : ['examples/bundles/shop/1.0.0']).map((path) => resolve(path));

function benchFeatures(): void {
  const env = { ...process.env, LADING_BENCH_CHART: bundles[0] };
  execFileSync('vitest', ['run', '--project', 'bench'], { stdio: 'inherit', env });
}

const parts: Record<string, () => void | Promise<void>> = {
  fleet: () => benchFleet(bundles),
  handlers: () => benchHandlers(bundles),
  kustomize: () => benchKustomize(bundles),
  features: benchFeatures,
  growth: benchGrowth,
  memory: benchMemory,
  scale: benchScale,
  threads: () => benchThreads(bundles),
  pull: () => benchPull(bundles[0] as string),
  import: benchImport,
  review: () => benchReview(bundles),
  apply: () => benchApply(bundles[0] as string),
};

const names = values.only ?? Object.keys(parts);
for (const name of names) {
  const part = parts[name];
  if (!part) throw new Error(`--only takes one of ${Object.keys(parts).join(', ')}`);
  // Each part gets a process of its own, or it would be charged for what the one before left in memory.
  if (names.length === 1) await part();
  else execFileSync(process.execPath, [import.meta.filename, '--only', name, ...bundles], { stdio: 'inherit' });
}

// V8 compiles a function when it is first called. So run commands on the examples, then save what was compiled.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { main as Main } from '../../cli/main.ts';
import { bytecodeFile, ScriptLoader } from '../../cli/script-loader.ts';
import { tuneEngine, type Workload } from '../../shared/base/engine.ts';

const BUNDLES = ['infra/build/warm-up', 'examples/bundles/shop/1.0.0', 'examples/bundles/greeter-operator/0.1.0'];

const [folder = '', set = ''] = process.argv.slice(2);
if (!set.endsWith('-untuned')) tuneEngine(set as Workload);
const loader = new ScriptLoader(resolve(folder), set);
const { main } = loader.require('./main.js') as { main: typeof Main };
const scratch = mkdtempSync(join(tmpdir(), 'lading-build-'));
cpSync('examples', scratch, { recursive: true });
const fleets = set.startsWith('fleet') ? ['check', 'run'].map((command) => [command, scratch]) : [];
for (const args of [...fleets, ...BUNDLES.map((bundle) => ['render', bundle])]) {
  if ((await main(args)) !== 0) throw new Error(`lading ${args.join(' ')} fails`);
}
for (const [id, script] of loader.scripts) {
  const file = bytecodeFile(folder, set, id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, script.createCachedData());
}
rmSync(scratch, { recursive: true });

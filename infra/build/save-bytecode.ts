// V8 compiles a function when it is first called. So run a command on the examples, then save what was compiled.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeCacheFor, compileMain } from '../../cli/compile-main.ts';

const BUNDLES = ['infra/build/warm-up', 'examples/bundles/shop/1.0.0', 'examples/bundles/greeter-operator/0.1.0'];

const [folder = '', command] = process.argv.slice(2);
const { main, script } = compileMain(resolve(folder), command);
const scratch = mkdtempSync(join(tmpdir(), 'lading-build-'));
cpSync('examples', scratch, { recursive: true });
if (command === 'run') await main(['run', scratch]);
for (const bundle of BUNDLES) if ((await main(['render', bundle])) !== 0) throw new Error(`${bundle} does not render`);
writeFileSync(join(folder, codeCacheFor(command)), script.createCachedData());
rmSync(scratch, { recursive: true });

// V8 compiles a function when it is first called. So run a command on the examples, then save what was compiled.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeCacheFor, compileMain } from '../../cli/compile-main.ts';

const [folder = '', command] = process.argv.slice(2);
const { main, script } = compileMain(resolve(folder), command);
const scratch = mkdtempSync(join(tmpdir(), 'lading-build-'));
cpSync('examples', scratch, { recursive: true });
if (command === 'run') await main(['run', scratch]);
for (const bundle of ['shop/1.0.0', 'greeter-operator/0.1.0']) await main(['render', join(scratch, 'bundles', bundle)]);
writeFileSync(join(folder, codeCacheFor(command)), script.createCachedData());
rmSync(scratch, { recursive: true });

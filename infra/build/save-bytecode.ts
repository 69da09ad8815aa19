// V8 compiles a function when it is first called. So run the command on the examples, then save what was compiled.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CODE_CACHE, compileMain } from '../../cli/compile-main.ts';

const built = resolve(process.argv[2] ?? '');
const { main, script } = compileMain(built);
const scratch = mkdtempSync(join(tmpdir(), 'lading-build-'));
cpSync('examples', scratch, { recursive: true });
await main(['run', scratch]);
await main(['render', join(scratch, 'bundles/shop/1.0.0')]);
writeFileSync(join(built, CODE_CACHE), script.createCachedData());
rmSync(scratch, { recursive: true });

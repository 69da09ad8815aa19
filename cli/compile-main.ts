import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type { main } from './main.ts';

export interface CompiledMain {
  main: typeof main;
  script: Script;
}

export const CODE_CACHE = 'main.cache';

/**
 * Loads the built command from the bytecode that the build saved, so that even a first run compiles next to nothing.
 * V8 passes over a cache that another version made.
 */
export function compileMain(folder: string): CompiledMain {
  const [filename, cache] = [join(folder, 'main.js'), join(folder, CODE_CACHE)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const module = { exports: {} as Pick<CompiledMain, 'main'> };
  script.runInThisContext()(module, createRequire(filename), filename, folder);
  return { main: module.exports.main, script };
}

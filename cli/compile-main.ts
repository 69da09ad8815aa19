import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type { main } from './main.ts';

export interface CompiledMain {
  main: typeof main;
  script: Script;
}

/** Loading bytecode takes time too, so `render` has a file of its own, without the pipeline's. */
export function codeCacheFor(command: string | undefined): string {
  return command === 'render' ? 'render.cache' : 'main.cache';
}

/**
 * Loads the built command from the bytecode that the build saved, so that even a first run compiles next to nothing.
 * V8 passes over a cache that another version made.
 */
export function compileMain(folder: string, command: string | undefined): CompiledMain {
  const [filename, cache] = [join(folder, 'main.js'), join(folder, codeCacheFor(command))];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const module = { exports: {} as Pick<CompiledMain, 'main'> };
  script.runInThisContext()(module, createRequire(filename), filename, folder);
  return { main: module.exports.main, script };
}

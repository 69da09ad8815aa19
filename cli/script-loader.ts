import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** The file with a script's bytecode. V8 takes it only under the flags that it was saved with, so there are several sets. */
export function bytecodeFile(folder: string, set: string, script: string): string {
  return join(folder, 'bytecode', set, `${script}.bin`);
}

/**
 * Loads the scripts of the built command from the bytecode that the build saved, so that even a first run compiles next to
 * nothing. V8 passes over bytecode that another version made.
 */
export class ScriptLoader {
  readonly scripts = new Map<string, Script>();
  /** The set of bytecode for the scripts that are still to be loaded. */
  bytecode: string;
  readonly #folder: string;
  readonly #modules = new Map<string, { exports: unknown }>();
  readonly #require: NodeJS.Require;

  constructor(folder: string, bytecode: string) {
    this.#folder = folder;
    this.bytecode = bytecode;
    this.#require = createRequire(join(folder, 'main.js'));
  }

  readonly require = (id: string): unknown =>
    id.endsWith('.js') ? (this.#modules.get(id) ?? this.#load(id)).exports : this.#require(id);

  #load(id: string): { exports: unknown } {
    const [filename, saved] = [join(this.#folder, id), bytecodeFile(this.#folder, this.bytecode, id)];
    const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
    // The build writes nothing but ASCII, which is quicker to take in than UTF-8.
    const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
    const module = { exports: {} };
    this.scripts.set(id, script);
    this.#modules.set(id, module);
    script.runInThisContext()(module, module.exports, this.require, filename, this.#folder);
    return module;
  }
}

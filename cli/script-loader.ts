import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** The file with a script's bytecode. V8 takes it only under the flags that it was saved with, so there are several sets. */
export function bytecodeFile(folder: string, set: string, script: string): string {
  return `${folder}/bytecode/${set}/${script}.bin`;
}

interface Module {
  exports: unknown;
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
  readonly #modules = new Map<string, Module>();

  constructor(folder: string, bytecode: string) {
    this.#folder = folder;
    this.bytecode = bytecode;
  }

  /** Takes `./` and a file of the folder, or one of Node's own modules. */
  readonly require = (id: string): unknown => {
    if (id.startsWith('./')) return (this.#modules.get(id) ?? this.#load(id)).exports;
    const builtIn = process.getBuiltinModule(id);
    if (builtIn === undefined)
      throw Object.assign(new Error(`${id} is not in the build`), { code: 'MODULE_NOT_FOUND' });
    return builtIn;
  };

  #load(id: string): Module {
    const filename = this.#folder + id.slice(1);
    const module: Module = { exports: {} };
    this.#modules.set(id, module);
    if (id.endsWith('.json')) {
      module.exports = JSON.parse(readFileSync(filename, 'utf8'));
      return module;
    }
    const saved = bytecodeFile(this.#folder, this.bytecode, id);
    const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
    // The build writes nothing but ASCII, which is quicker to take in than UTF-8.
    const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
    this.scripts.set(id, script);
    script.runInThisContext()(module, module.exports, this.require, filename, this.#folder);
    return module;
  }
}

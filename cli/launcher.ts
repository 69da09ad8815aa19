#!/usr/bin/env node
import { tuneEngine } from '../shared/base/engine.ts';
import type { main } from './main.ts';
import { ScriptLoader } from './script-loader.ts';

const args = process.argv.slice(2);
const workload = ['render', 'plan', 'post-render'].includes(args[0] ?? '') ? 'once' : 'fleet';
// V8's flags belong to the process, so a thread starts with them set.
const loader = new ScriptLoader(import.meta.dirname, args[0] === '__thread' ? workload : `${workload}-untuned`);

function onLoaded(): void {
  tuneEngine(workload);
  loader.bytecode = workload;
}

void (loader.require('./main.js') as { main: typeof main }).main(args, onLoaded).then((code) => {
  // Once all is written, leave without the milliseconds that Node would spend taking its heap apart.
  process.once('beforeExit', () => process.exit(code));
});

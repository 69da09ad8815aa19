import { isAscii } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { cpSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/command.ts';

test('the scripts hold only ASCII, since they are read as Latin-1', () => {
  const scripts = globSync('dist/cli/*.js');
  expect(scripts.length).toBeGreaterThan(5);
  expect(scripts.filter((file) => !isAscii(readFileSync(file)))).toEqual([]);
});

test('the scripts use no `import()`, which a script that is not a module cannot', () => {
  expect(globSync('dist/cli/*.js').filter((file) => /(?<![\w.$])import\(/.test(readFileSync(file, 'utf8')))).toEqual(
    [],
  );
});

const WATCH = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(text, options) {
    super(text, options);
    require('node:fs').appendFileSync(process.env.LOADED, this.cachedDataRejected + '\\n');
  }
};`;

test.each([
  ['render', 'bundles/shop/1.0.0'],
  ['run', '.'],
  ['check', '.'],
])('V8 takes the saved bytecode of every script that %s loads for the examples', (command, operand) => {
  const folder = scratchFolder({ 'watch.cjs': WATCH });
  cpSync('examples', join(folder, 'fleet'), { recursive: true });
  const args = ['-r', join(folder, 'watch.cjs'), 'dist/cli/lading.cjs', command, join(folder, 'fleet', operand)];
  execFileSync(process.execPath, args, { env: { ...process.env, LOADED: join(folder, 'loaded') }, stdio: 'pipe' });
  expect(new Set(readFileSync(join(folder, 'loaded'), 'utf8').trim().split('\n'))).toEqual(new Set(['false']));
});

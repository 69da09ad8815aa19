import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configMap, fleet, target } from '../functions/inputs.ts';
import { builtCommand, lading, run, scratchFolder, writeFiles } from '../support/command.ts';

const OUTPUT = 'rendered/shop-0/manifests.yaml';
const read = (folder, path) => readFileSync(join(folder, path), 'utf8');

/** What a finished run must leave, less the times and ids that differ from one run to another. */
function resultIn(folder) {
  const names = readdirSync(join(folder, 'rendered'));
  return names.map((name) => {
    const { state, revision, history, uses } = JSON.parse(read(folder, `status/${name}.json`));
    const isStored = history.every(({ id }) => existsSync(join(folder, 'revisions', name, id)));
    const files = readdirSync(join(folder, 'rendered', name));
    return { name, state, revision, uses, isStored, files, output: read(folder, `rendered/${name}/manifests.yaml`) };
  });
}

function copyOf(folder) {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** A folder with one published target whose inputs have since changed, and what an undisturbed run makes of it. */
async function pendingChange() {
  const folder = scratchFolder({ ...fleet(1, { valuesFrom: ['old'] }), 'values/old.yaml': 'size: small' });
  await lading(['run', folder]);
  writeFiles(folder, {
    'bundles/shop/1.1.0.yaml': configMap('settings', 'blue'.repeat(5000)),
    'targets/shop-0.yaml': target('shop-0'),
  });
  const finished = copyOf(folder);
  await lading(['run', finished]);
  return { folder, wholeOutputs: [read(folder, OUTPUT), read(finished, OUTPUT)], expected: resultIn(finished) };
}

async function expectRecovery(folder, { wholeOutputs, expected }) {
  expect(wholeOutputs).toContain(read(folder, OUTPUT));
  expect(JSON.parse(read(folder, 'status/shop-0.json')).state).toBe('ready');
  expect(await lading(['run', folder])).toMatchObject({ code: 0 });
  expect(resultIn(folder)).toEqual(expected);
}

/** Runs with the fault at the first call that changes the disk, then at the second, until a run gets through. */
async function atEveryPoint(fault, check) {
  const change = await pendingChange();
  for (let point = 1; ; point++) {
    const folder = copyOf(change.folder);
    const preload = ['--require', join(import.meta.dirname, 'disk-fault.cjs')];
    const env = { FAULT: fault, FAULT_AT: String(point) };
    const result = await run([process.execPath, ...preload, builtCommand, 'run', folder], { env });
    if (result.code === 0) return expect(point).toBeGreaterThan(10);
    check(result);
    await expectRecovery(folder, change);
  }
}

test('a run killed at any point leaves whole files, and the next finishes the job', () =>
  atEveryPoint('kill', ({ code }) => expect(code).toBeNull()));

test('a disk that fills up at any point is a clear error, and the next run finishes the job', () =>
  atEveryPoint('full', ({ code, err }) => {
    expect(code).toBe(1);
    expect(err).toMatch(/^.*cannot write .*: the disk is full\n$/);
  }));

test('a write that the kernel cuts short is an error, and nothing half written is published', async () => {
  const change = await pendingChange();
  const limited = ['sh', '-c', 'ulimit -f 16; exec "$@"', 'sh'];
  const { code, err } = await run([...limited, process.execPath, builtCommand, 'run', change.folder]);
  expect([code, err]).toEqual([1, expect.stringContaining('the file would pass the size limit')]);
  await expectRecovery(change.folder, change);
});

test('runs that share a folder publish each target once, as one run alone would', async () => {
  const [alone, shared] = [scratchFolder(fleet(150)), scratchFolder(fleet(150))];
  await lading(['run', alone]);
  const runs = await Promise.all([1, 2, 3].map(() => lading(['run', shared])));
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }]);
  const written = runs.flatMap(({ out }) => out.split('\n')).filter((line) => line.includes('shop-'));
  expect(written).toHaveLength(150);
  const real = (folder) => resultIn(folder).filter(({ name }) => name !== 'shop.default');
  expect(real(shared)).toEqual(real(alone));
});

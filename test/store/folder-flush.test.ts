import fs from 'node:fs';
import { relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inGroups } from '../../shared/local/threads/groups.ts';
import { FolderStore } from '../../shared/store/folder-store.ts';
import { scratchFolder } from '../support/command.ts';

vi.mock('node:fs', async (original) => {
  const { default: real } = await original();
  const names = ['fsync', 'openSync', 'renameSync'];
  return {
    ...real,
    default: real,
    ...Object.fromEntries(names.map((name) => [name, (...args) => real[name](...args)])),
  };
});

/** A store on a disk that keeps, in a loss of power, only what a finished flush had seen when it started. */
function forgetfulDisk() {
  const store = new FolderStore(scratchFolder());
  const { openSync, renameSync } = fs;
  const [paths, lasting, flushes] = [new Map(), new Set(), []];
  vi.spyOn(fs, 'openSync').mockImplementation((path, ...rest) => {
    const file = openSync(path, ...rest);
    paths.set(file, path);
    return file;
  });
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (lasting.has(`content of ${from}`)) lasting.add(`content of ${to}`);
    renameSync(from, to);
  });
  vi.spyOn(fs, 'fsync').mockImplementation((file, done) => {
    const path = paths.get(file).replace(/\/\.$/, '');
    const seen = fs.fstatSync(file).isFile()
      ? [`content of ${path}`]
      : fs.readdirSync(path).map((name) => `${path}/${name}`);
    setTimeout(
      () => {
        for (const each of seen) lasting.add(each);
        done(null);
      },
      flushes.push(relative(store.root, path)) % 5,
    );
  });
  onTestFinished(() => vi.restoreAllMocks());
  const survives = (key) =>
    lasting.has(`content of ${store.root}/${key}`) &&
    key.split('/').every((_, depth, parts) => lasting.has([store.root, ...parts.slice(0, depth + 1)].join('/')));
  return { store, flushes, survives };
}

test('writes that wait together share the flushes of their folders, and each has lasted when it returns', async () => {
  const { store, flushes, survives } = forgetfulDisk();
  const names = Array.from({ length: 100 }, (_, index) => `t${index}`);
  const lasted = [];
  const write = async (name) => {
    for (const key of [`revisions/${name}/1`, `status/${name}`]) {
      await store.put(key, Buffer.from(name), { durable: true, expect: null });
      lasted.push(survives(key));
    }
  };
  await inGroups(names, write);
  expect(lasted).toEqual(Array(200).fill(true));
  expect(flushes.filter((path) => path === 'status').length).toBeLessThan(50);
  await store.put('status/plain', Buffer.from(''));
  expect(survives('status/plain')).toBe(false);
});

test('a flush that fails is an error, and no more work is started', async () => {
  const { store } = forgetfulDisk();
  fs.fsync.mockImplementation((_, done) => done(Object.assign(new Error(), { code: 'ENOSPC' })));
  let started = 0;
  const write = () => store.put(`status/${started++}`, Buffer.from('x'), { durable: true });
  await expect(inGroups(Array(100).fill(), write)).rejects.toThrow('the disk is full');
  expect([started, (await store.list('status/')).entries]).toEqual([16, []]);
});

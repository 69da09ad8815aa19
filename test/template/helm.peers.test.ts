import fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtins } from '../../shared/template/builtins.ts';
import { sprig } from '../../shared/template/index.ts';
import { casesOf } from './cases.ts';
import { GENERATORS, soup } from './generators.ts';
import { disagreements } from './helm-oracle.ts';

const seed = Number(process.env.SEED ?? 1);

test.each(['language', 'functions'])('the %s cases give what helm gives, and fail where it fails', async (name) => {
  expect(await disagreements(casesOf(name))).toEqual([]);
});

test('the cases call every function', () => {
  const words = new Set([...casesOf('language'), ...casesOf('functions')].join(' ').match(/\w+/g));
  expect(Object.keys({ ...builtins, ...sprig }).filter((name) => !words.has(name))).toEqual([]);
});

test.each(Object.entries(GENERATORS))('generated %s give what helm gives', async (_name, generator) => {
  expect(await disagreements(fc.sample(generator, { seed, numRuns: 1500 }), 20)).toEqual([]);
});

test('scraps of syntax parse only where they parse in helm', async () => {
  const actions = soup.map((text) => `{{ $x := 1 }}{{ ${text} }}`);
  expect(await disagreements(fc.sample(actions, { seed, numRuns: 5000 }), 100)).toEqual([]);
});

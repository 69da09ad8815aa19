import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOfText, textOfBytes } from '../../shared/template/index.ts';
import { fuzzing } from '../support/fuzzing.ts';
import { casesOf, DATA } from './cases.ts';
import { GENERATORS, soup } from './generators.ts';
import { outputOf } from './render.ts';

// helm.peers.test.ts holds the same cases to live helm, so the stored results are helm's too.
test.each(['language', 'functions'])('the %s cases give their stored results', async (name) => {
  let report = '';
  for (const template of casesOf(name))
    report += `${template}\n  ${JSON.stringify(await outputOf(template, DATA)) ?? 'fails'}\n`;
  await expect(report).toMatchFileSnapshot(`fixtures/${name}.results.txt`);
});

test.each(Object.entries({ ...GENERATORS, soup }))(
  'generated %s render or are refused, and leave their data alone',
  async (_name, generator) => {
    const before = structuredClone(DATA);
    const leavesData = fc.asyncProperty(generator, async (template) => {
      await outputOf(template, DATA);
      expect(DATA).toEqual(before);
    });
    await fc.assert(leavesData, fuzzing(200));
  },
);

test('any bytes survive being text', () => {
  const edgeByte = fc.constantFrom(
    0x41,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbf,
    0xc0,
    0xc2,
    0xe0,
    0xed,
    0xef,
    0xf0,
    0xf4,
    0xff,
  );
  const survives = fc.property(fc.array(edgeByte), (bytes) => {
    expect([...bytesOfText(textOfBytes(Uint8Array.from(bytes)))]).toEqual(bytes);
  });
  fc.assert(survives, { seed: 1, numRuns: 2000 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeValues, readValues } from '../../shared/config/values.ts';
import { run, scratchFolder } from '../support/command.ts';

const { map } = fc.letrec((tie) => ({
  map: fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), tie('value')),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1.5, '', 'text', false, [], [{ a: null }]),
    tie('map'),
    tie('map'),
  ),
}));

test('files merge as helm merges -f files', async () => {
  const CASES = 300;
  const layer = (seed) => JSON.stringify({ ...fc.sample(map, { seed, numRuns: CASES }) });
  const files = {
    'one.yaml': `${layer(1)}\n---\n${layer(2)}`,
    'two.yaml': layer(3),
    'three.yaml': 'big: 9007199254740993',
  };
  const folder = scratchFolder({
    ...files,
    'chart/Chart.yaml': 'apiVersion: v2\nname: probe\nversion: 1.0.0\n',
    'chart/templates/probe.yaml': 'kind: Probe\nvalues: {{ toJson .Values }}\n',
  });
  const { out } = await run(['helm', 'template', 'chart', ...Object.keys(files).flatMap((file) => ['-f', file])], {
    cwd: folder,
  });
  const ours = Object.entries(files)
    .map(([file, text]) => readValues(file, Buffer.from(text)))
    .reduce(mergeValues);
  expect(ours).toEqual(JSON.parse(/^values: (.*)/m.exec(out)[1]));
});

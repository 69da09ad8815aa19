import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Drawer } from '../../../shared/formats/helm/generated/draws.ts';
import { fuzzing } from '../../support/fuzzing.ts';
import { object, openChart, renderChart } from './chart.ts';

const WATCHER = `apiVersion: v1
kind: Pod
metadata:
  name: p
  annotations:
    checksum: {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum | quote }}
`;

/** Each way to use a key of so many letters: the Secret's fields, and which of them the letter at an index reaches. */
const USES = {
  once: (key) => ({ fields: { a: key }, reached: () => ['a'] }),
  twice: (key) => ({ fields: { a: key, b: `print "id:" ${key}` }, reached: () => ['a', 'b'] }),
  'with its start': (key) => ({
    fields: { a: key, b: `trunc 3 ${key}` },
    reached: (at) => (at < 3 ? ['a', 'b'] : ['a']),
  }),
  'with its end': (key, length) => ({
    fields: { a: key, b: `trunc -3 ${key}` },
    reached: (at) => (at >= length - 3 ? ['a', 'b'] : ['a']),
  }),
  'in halves': (key, length) => ({
    fields: { a: `trunc ${length >> 1} ${key}`, b: `substr ${length >> 1} ${length} ${key}` },
    reached: (at) => (at < length >> 1 ? ['a'] : ['b']),
  }),
};

function chartOf(keys, isWatched) {
  const uses = keys.map(([use, length], index) => USES[use](`$k${index}`, length));
  const loops = keys.map(
    ([, length], index) =>
      `{{ $k${index} := "" }}{{ range until ${length} }}{{ $k${index} = print $k${index} (randAlpha 1) }}{{ end }}\n`,
  );
  const fields = uses.flatMap((use, index) =>
    Object.entries(use.fields).map(([name, text]) => [name + index, `{{ ${text} | quote }}`]),
  );
  const files = {
    'templates/secret.yaml': loops.join('') + object('Secret', 's', Object.fromEntries(fields), 'stringData'),
    ...(isWatched && { 'templates/pod.yaml': WATCHER }),
  };
  const reached = keys.flatMap(([, length], index) =>
    Array.from({ length }, (_, at) => [
      ...uses[index].reached(at).map((name) => `data.${name}${index}`),
      ...(isWatched ? ['metadata.annotations.checksum'] : []),
    ]),
  );
  return { files, reached };
}

test('each letter of a key is found in just the fields that it reaches', async () => {
  const key = fc.tuple(fc.constantFrom(...Object.keys(USES)), fc.integer({ min: 4, max: 24 }));
  const agree = fc.asyncProperty(fc.array(key, { minLength: 1, maxLength: 3 }), fc.boolean(), async (...shape) => {
    const { files, reached } = chartOf(...shape);
    const { values } = (await renderChart(files)).generated.record;
    expect(values.map(({ placements }) => placements.map(({ field }) => field).sort())).toEqual(reached);
  });
  await fc.assert(agree, fuzzing(60));
});

test('long keys that are copied and have a checksum take a few passes each, and stay in a later version', async () => {
  const keys = [
    ['once', 64],
    ['twice', 200],
    ['once', 100],
  ];
  const prepare = vi.spyOn(Drawer.prototype, 'prepare');
  const first = await renderChart(chartOf(keys, true).files);
  const passes = new Set(prepare.mock.contexts).size;
  prepare.mockRestore();
  expect(passes).toBeLessThanOrEqual(12);

  const later = await openChart(chartOf([...keys, ['twice', 30]], false).files);
  expect((await later({}, { generated: first.generated })).data.s).toMatchObject(first.data.s);
});

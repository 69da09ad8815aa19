import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { CallCache } from '../../shared/template/call-cache.ts';
import { openChart, renderChart, showing } from './chart.ts';
import { chartWithRepeatedCalls } from './repeated-calls.ts';

test('a remembered call gives what running it would, for one target after another', async () => {
  const find = vi.spyOn(CallCache.prototype, 'find');
  let remembered = 0;
  const isSame = async (files) => {
    find.mockReturnValue(undefined);
    const { objects } = await renderChart(files);
    find.mockReset();
    const render = await openChart(files);
    expect((await render()).objects).toEqual(objects);
    expect((await render()).objects).toEqual(objects);
    remembered += find.mock.results.filter(({ value }) => value !== undefined).length;
  };
  await fc.assert(fc.asyncProperty(chartWithRepeatedCalls, isSame), { seed: 1, numRuns: 300 });
  find.mockRestore();
  expect(remembered).toBeGreaterThan(300);
});

test('each call of a template that draws gets a value of its own', async () => {
  const { data } = await renderChart({
    'templates/_helpers.tpl': '{{ define "password" }}{{ randAlphaNum 20 }}{{ end }}',
    'templates/show.yaml': showing('show', ['include "password" .', 'include "password" .']),
  });
  expect(data.show.k0).toHaveLength(20);
  expect(data.show.k1).not.toBe(data.show.k0);
});

test('a call that changes its dot is not taken for one that was given the result', async () => {
  const { data } = await renderChart({
    'templates/_helpers.tpl': '{{ define "step" }}{{ .at }}{{ $_ := set . "at" "end" }}{{ end }}',
    'templates/show.yaml': showing('show', ['include "step" (dict "at" "start")', 'include "step" (dict "at" "end")']),
  });
  expect(data.show).toEqual({ k0: 'start', k1: 'end' });
});

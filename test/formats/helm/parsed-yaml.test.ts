import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '../../support/fuzzing.ts';
import { object, openChart } from './chart.ts';

const PARTS = ['$a', '$b', '$a.spec', '$b.spec', '(first $a.list)', '.Values.held'];

const part = fc.constantFrom(...PARTS);
const key = fc.constantFrom('"size"', '"extra"');
const step = fc.oneof(
  fc.tuple(part, key).map(([map, name]) => `set ${map} ${name} .Release.Name`),
  fc.tuple(part, key).map(([map, name]) => `unset ${map} ${name}`),
  part.map((map) => `mergeOverwrite ${map} (dict "spec" (dict "extra" .Release.Namespace))`),
  part.map((map) => `set .Values "held" ${map}`),
  fc.constant('set $a "seen" (include "show" $b)'),
);
const condition = fc.constantFrom('true', 'eq .Release.Name "east"', 'ne .Release.Name "west"');
const source = fc.constantFrom(
  '.Files.Get "one.yaml"',
  '.Files.Get "two.yaml"',
  '.Files.Get "one.yaml" | replace "none" .Release.Name',
);

/** A comment makes the files long enough to be kept, and changes nothing else. */
function chart({ sources, steps }, comment) {
  const document = (size) => `# ${comment}\nsize: ${size}\nspec: {size: 1, owner: none}\nlist:\n- size: 2\n`;
  const template = [
    `{{ $a := ${sources[0]} | fromYaml }}{{ $b := ${sources[1]} | fromYaml }}`,
    ...steps.map(([when, action]) => `{{ if ${when} }}{{ $_ := ${action} }}{{ end }}`),
    object('ConfigMap', 'show', { all: '{{ list (include "show" $a) (include "show" $b) .Values | toJson | quote }}' }),
  ];
  return {
    'one.yaml': document(1),
    'two.yaml': document(2),
    'values.yaml': 'held: {}',
    'templates/_helpers.tpl': '{{ define "show" }}{{ toJson . }}{{ end }}',
    'templates/show.yaml': template.join('\n'),
  };
}

test('a long text gives fromYaml what a short one gives, whatever earlier calls and targets did to theirs', async () => {
  const plans = fc.record({
    sources: fc.tuple(source, source),
    steps: fc.array(fc.tuple(condition, step), { maxLength: 5 }),
  });
  const isSame = async (plan) => {
    const [long, short] = [await openChart(chart(plan, 'x'.repeat(5000))), await openChart(chart(plan, 'x'))];
    for (const name of ['east', 'west', 'east', 'north', 'west']) {
      const target = { releaseName: name, namespace: `in-${name}` };
      expect((await long(target)).data).toEqual((await short(target)).data);
    }
  };
  await fc.assert(fc.asyncProperty(plans, isSame), fuzzing(150));
});

test('what a target changed before its render failed does not reach the next', async () => {
  const steps = [
    ['eq .Release.Name "east"', 'set $a.spec "owner" "east"'],
    ['eq .Release.Name "east"', 'fail "stopped"'],
  ];
  const sources = Array(2).fill('.Files.Get "one.yaml"');
  const render = await openChart(chart({ sources, steps }, 'x'.repeat(5000)));
  await expect(render({ releaseName: 'east' })).rejects.toThrow('stopped');
  expect((await render({ releaseName: 'west' })).data.show.all).not.toContain('east');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeValues } from '../../../shared/config/values.ts';
import { ValuesSchema } from '../../../shared/formats/helm/values/schema.ts';
import { fuzzing } from '../../support/fuzzing.ts';

const key = fc.constantFrom('a', 'b', 'c');
const mapOf = (part) => fc.dictionary(key, part, { noNullPrototype: true });
const scalar = fc.constantFrom(1, 2, 'x', null);
const values = mapOf(fc.oneof(scalar, mapOf(fc.oneof(scalar, mapOf(scalar)))));

const leaf = fc.constantFrom(true, true, false, { type: ['object', 'integer'] }, { not: { const: 2 } });

/** A schema that refers to its root only below a property, so that it has an end. */
function schemaOf(depth, here = fc.constant('#/$defs/plain')) {
  if (depth === 0) return leaf;
  const [below, beside] = [schemaOf(depth - 1, fc.constantFrom('#', '#/$defs/plain')), schemaOf(depth - 1, here)];
  const sometimes = (arbitrary) => fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(), weight: 5 });
  return fc.record({
    properties: mapOf(below),
    $ref: sometimes(here),
    allOf: sometimes(fc.tuple(beside)),
    anyOf: sometimes(fc.tuple(beside, beside)),
    required: sometimes(fc.tuple(key)),
    maxProperties: sometimes(fc.constant(2)),
    patternProperties: sometimes(fc.record({ '^c': leaf })),
    additionalProperties: sometimes(leaf),
    unevaluatedProperties: sometimes(leaf),
  });
}

const document = fc
  .tuple(schemaOf(2), mapOf(leaf), fc.constantFrom(undefined, 'http://json-schema.org/draft-07/schema#'))
  .map(([root, properties, $schema]) => JSON.stringify({ ...root, $schema, $defs: { plain: { properties } } }));

test('values that share parts with earlier ones have the problems that they have alone', () => {
  const seen = { 'passed after a pass': 0, 'failed after a pass': 0 };
  const agree = fc.property(document, values, fc.array(values, { minLength: 4 }), (text, defaults, targets) => {
    const open = () => new ValuesSchema('', new Map([['values.schema.json', Buffer.from(text)]]));
    const shared = open();
    let hasPassed = false;
    for (const merged of [{}, ...targets].map((own) => mergeValues(defaults, own))) {
      const alone = open().problemsOf(merged, [], () => {});
      expect(shared.problemsOf(merged, [], () => {})).toEqual(alone);
      if (hasPassed) seen[alone.length === 0 ? 'passed after a pass' : 'failed after a pass']++;
      hasPassed ||= alone.length === 0;
    }
  });
  fc.assert(agree, fuzzing(600));
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});

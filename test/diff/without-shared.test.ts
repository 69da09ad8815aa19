import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffObjects } from '../../shared/diff/objects.ts';
import { withoutShared } from '../../shared/diff/without-shared.ts';
import { fuzzing } from '../support/fuzzing.ts';

const SECRETS = ['first-secret-value', 'second-secret-value'];
const mask = (text) => SECRETS.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
const objectWith = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'thing' }, spec });

const word = fc.constantFrom('a', 'b', 'password', '--token', 'Secret', ...SECRETS);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, word, fc.constantFrom(null, 1), tie('map'), tie('map'), tie('list')),
  map: fc.record(
    { name: word, kind: word, value: tie('value'), data: tie('value'), password: tie('value'), other: tie('value') },
    { requiredKeys: [], noNullPrototype: true },
  ),
  list: fc.array(fc.oneof(tie('map'), tie('map'), tie('value')), { maxLength: 3 }),
}));

/** A copy in which the value at the end of a path is replaced, or reversed if it is a list and no other is given. */
function edited(tree, [turn, ...turns], replacement) {
  const keys = typeof tree === 'object' && tree !== null ? Object.keys(tree) : [];
  if (turn === undefined || keys.length === 0) return replacement ?? (Array.isArray(tree) ? tree.toReversed() : 'new');
  const key = keys[turn % keys.length];
  const isName = key === 'name' || key === 'kind';
  const inner = isName ? SECRETS[turn % 2] : edited(tree[key], turns, replacement);
  return Object.assign(structuredClone(tree), { [key]: inner });
}

test('a diff lists the same fields, masked in the same way, as one of the whole objects', () => {
  const edit = fc.tuple(fc.array(fc.nat(5), { minLength: 1, maxLength: 6 }), fc.option(value));
  const isSameDiff = (spec, editsOfTargets) => {
    const before = [objectWith(spec)];
    for (const edits of editsOfTargets) {
      const after = [objectWith(edits.reduce((tree, each) => edited(tree, ...each), structuredClone(spec)))];
      const whole = diffObjects(before, after, { mask, yaml: true });
      expect(whole).toHaveLength(isDeepStrictEqual(before, after) ? 0 : 1);
      expect(diffObjects(before, after, { mask })).toEqual(whole.map(({ yaml, ...diff }) => diff));
    }
  };
  const spec = fc.record({ items: fc.array(value, { minLength: 1, maxLength: 3 }) }, { noNullPrototype: true });
  fc.assert(fc.property(spec, fc.array(fc.array(edit, { maxLength: 2 }), { maxLength: 3 }), isSameDiff), fuzzing(500));
});

test("leaves out the unchanged parts of a CRD's schema, and keeps every version in its place", () => {
  const version = (name, type) => ({ name, schema: { size: { type }, colour: { type: 'string' } } });
  const sides = ['string', 'integer'].map((type) => ({ versions: [version('v1', 'string'), version('v2', type)] }));
  expect(withoutShared(...sides)).toEqual([
    { versions: [{ name: 'v1' }, { name: 'v2', schema: { size: { type: 'string' } } }] },
    { versions: [{ name: 'v1' }, { name: 'v2', schema: { size: { type: 'integer' } } }] },
  ]);
});

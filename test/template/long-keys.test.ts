import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withLongKeys } from '../../shared/template/long-keys.ts';
import { fuzzing } from '../support/fuzzing.ts';
import { render } from './render.ts';

const LONG = 'k'.repeat(20_000);

const key = fc.constantFrom('.one', '.two', '"a"', '"__proto__"');
const entries = fc.array(fc.tuple(key, fc.nat(9)), { maxLength: 4 }).map((pairs) => pairs.flat().join(' '));
const use = fc.oneof(
  ...['get $m', 'hasKey $m', 'index $m', 'unset $m', 'pick $m', 'omit $m'].map((call) =>
    key.map((name) => `{{ ${call} ${name} }}`),
  ),
  key.map((name) => `{{ $_ := set $m ${name} "set" }}`),
  key.map((name) => `{{ $_ := unset $m ${name} }}`),
  entries.map((more) => `{{ $_ := merge $m (dict ${more}) }}`),
  entries.map((more) => `{{ deepEqual $m (dict ${more}) }}`),
  fc.constantFrom('$m.a', 'len $m', 'empty $m', 'keys $m', 'toJson $m', 'deepCopy $m').map((each) => `{{ ${each} }}`),
);

test('a map with long keys acts as one with short keys', async () => {
  const isSame = async (first, uses) => {
    const template = `{{ $m := dict ${first} }}${uses.join(' ')} {{ $m }}`;
    const long = await render(template, { one: `${LONG}1`, two: `${LONG}2` });
    expect(long.replaceAll(LONG, 'k')).toBe(await render(template, { one: 'k1', two: 'k2' }));
  };
  await fc.assert(fc.asyncProperty(entries, fc.array(use, { maxLength: 4 }), isSame), fuzzing(300));
});

test('a long key is not stored while only short ones are used', () => {
  const stored = { a: 1 };
  const map = withLongKeys(stored, [[LONG, 2]]);
  map.b = map.a + (map.absent ?? 0);
  expect(stored).toEqual({ a: 1, b: 1 });
  expect(map[LONG]).toBe(2);
});

import { expect, test } from 'vitest';
import { mergeValues, readValues } from '../../shared/config/values.ts';
import { savedForms } from './saved-forms.ts';

const read = (text) => readValues('values.yaml', Buffer.from(text));

test('documents are merged, and an empty file sets nothing', () => {
  expect(read('a: { b: 1, c: [1] }\n---\na: { c: [2] }')).toEqual({ a: { b: 1, c: [2] } });
  expect(read('# nothing\n')).toEqual({});
});

test('a document that is no map is refused with its line', () => {
  expect(() => read('a: 1\n---\n- b')).toThrow('values.yaml:3: values must be a map');
});

test('merging changes neither side, and keeps what it does not touch', () => {
  const [base, over] = [read('a: { b: 1 }\nkept: { c: 1 }'), read('a: { __proto__: { x: 1 } }')];
  const merged = mergeValues(base, over);
  expect(JSON.stringify(merged.a)).toBe('{"b":1,"__proto__":{"x":1}}');
  expect(merged.kept).toBe(base.kept);
  expect(base.a).toEqual({ b: 1 });
});

test.each(savedForms('name: Zoë\nscript: |\n  one\n  two\n'))('a file with %s gives the same', (_, bytes) => {
  expect(readValues('values.yaml', bytes)).toEqual({ name: 'Zoë', script: 'one\ntwo\n' });
});

import { readFileSync } from 'node:fs';

/** The templates of a fixture file, one a line. */
export function casesOf(name) {
  return readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8')
    .trimEnd()
    .split('\n');
}

/** The dot of every case. */
export const DATA = {
  n: 3,
  zero: 0,
  half: 0.5,
  big: 12345678,
  tiny: 0.00001,
  s: 'hello world',
  wide: 'é😀',
  blank: '',
  yes: true,
  no: false,
  none: [],
  bare: {},
  nums: [1, 2, 3],
  mixed: ['x', null, 1.5, true, { k: 'v' }, [null]],
  m: { b: 2, a: { deep: 'er', off: false }, 10: 'ten', 9: 'nine' },
};

import fc from 'fast-check';

const FRAGMENTS = [
  ...' \n\t\r:#-?,[]{}&*!|>\'"%@`\\=~._+/0189abeEnxyZé日😀\0\x1b\x7f\x85\xa0\u2028\u2029\ufeff\ufffe',
  ...[' ', ' ', '\n', '\n', '  ', ': ', ' #', '- ', '---', '...', '<<', 'yes', 'null', '0x1F', '1e3', '.inf', '1:30'],
  ...['2024-02-29', 'T1:2:3Z', '__proto__', 'a few short words ', 'x'.repeat(37), 'word '.repeat(17)],
];

export const awkwardString = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 7 }).map((parts) => parts.join(''));

const scalar = fc.oneof(
  { weight: 8, arbitrary: awkwardString },
  fc.constantFrom(null, true, false, 1e19, 1e21, 2 ** 53, 0.1),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => !Object.is(value, -0)),
  fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n - 1n }),
  fc.bigInt({ min: -(2n ** 63n), max: -(2n ** 53n) }),
);

export const { value: awkwardValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(awkwardString, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

const KEYS = ['a', 'b', 'a', 'name', 'a b', 'x.y/z', 'on', '010', '1.50', '"q"', "'s'", 'a:b', '__proto__'];
const LEAVES = [
  ...[
    'x',
    'two words',
    '1',
    '0644',
    'yes',
    '~',
    '',
    '',
    '-1',
    '--flag',
    'a#b',
    'a # note',
    '# note',
    'http://h:1/p',
    'é😀',
  ],
  ...['"q"', '"a\\nb"', '"\\u00e9\\x41"', '"a\n b"', '"a\\\n b"', '"a\\\n\n b"', "'it''s'", "'a \n\n  b '", '"a"#c'],
  ...['[]', '{}', '[a, "b", 1]', '{a: 1, b: [x]}', '[\n a,\n]', '{\n"a": 1\n}', '[a: 1]', 'x\n more', 'x\n\n - y'],
  ...[
    '|\n x',
    '|-\n x\n\n  y\n',
    '|+\n x\n\n',
    '>\n x\n y\n\n z\n  deep\n w',
    '>-\n\n x\n  \n y',
    '|\n # no note\n  ',
    '|',
    '|2\n   x',
    '|1-\n\n   x\n # y\n   ',
    '|2+\n    \n  \tx\n\n',
    '|3',
  ],
  'a value that is long enough to be remembered by a reader',
];
const RARE_LEAVES = [
  '&x 1',
  '&x {a: 1}',
  '*x',
  '!!str 1',
  '!t x',
  '"it\\\'s"',
  '|#c\n x',
  '[-]',
  '{a:}',
  '.inf',
  '"a \u2028 b"',
  '|\n a\u2028   b',
];
const NOISE = [
  ...' \n\t#:-"\'[]{},|>?&*!\\%',
  '\n\n',
  '\n  ',
  '\n# note\n',
  ': ',
  '- ',
  '\n---\n',
  '\r\n',
  '&x ',
  '<<: *x\n',
  '\x01',
  '\u2028',
  '',
];

const indented = (text, width) => text.replaceAll('\n', `\n${' '.repeat(width)}`);

const { block } = fc.letrec((tie) => ({
  leaf: fc.oneof({ weight: 15, arbitrary: fc.constantFrom(...LEAVES) }, fc.constantFrom(...RARE_LEAVES)),
  entry: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(fc.constantFrom(...KEYS), tie('leaf')).map(([key, leaf]) => `${key}: ${leaf}`),
    fc
      .tuple(fc.constantFrom(...KEYS), fc.oneof(tie('block'), tie('list'), tie('leaf')), fc.constantFrom(2, 2, 2, 1, 4))
      .map(([key, inner, width]) => `${key}:${indented(`\n${inner}`, width)}`),
    fc.tuple(fc.constantFrom(...KEYS), tie('list')).map(([key, list]) => `${key}:\n${list}`),
  ),
  item: fc.oneof(
    { maxDepth: 3 },
    tie('leaf').map((leaf) => `- ${leaf}`),
    tie('block').map((inner) => `- ${indented(inner, 2)}`),
    tie('list').map((inner) => `- ${indented(inner, 2)}`),
  ),
  block: fc.array(tie('entry'), { minLength: 1, maxLength: 3 }).map((entries) => entries.join('\n')),
  list: fc.array(tie('item'), { minLength: 1, maxLength: 2 }).map((items) => items.join('\n')),
}));

/** A few characters put in or cut out, as a template's values or a slip of the hand would. */
export const edits = fc.array(fc.tuple(fc.nat(997), fc.nat(2), fc.constantFrom(...NOISE)), { maxLength: 2 });

export function edited(text, changes) {
  const characters = [...text];
  for (const [place, cut, noise] of changes) characters.splice(place % (characters.length + 1), cut, noise);
  return characters.join('');
}

/** Block YAML, most of it valid. */
export const yamlText = fc.tuple(block, fc.constantFrom('\n', '\n', '\n', '', '\n  ')).map((parts) => parts.join(''));
export const editedYamlText = fc.tuple(yamlText, edits).map(([text, changes]) => edited(text, changes));

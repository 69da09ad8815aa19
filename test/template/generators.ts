// Random templates. Most are well typed, so that they reach deep into a function before anything fails.
import fc from 'fast-check';

const one = (...options) => fc.constantFrom(...options);
const words = (text) => one(...text.split(' '));
const joined = (parts, maxLength) => fc.array(parts, { maxLength }).map((all) => all.join(''));
const spaced = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? words(part) : part))).map((all) => all.join(' '));
const quoted = (parts, maxLength = 8) => joined(parts, maxLength).map((text) => `"${text}"`);
const action = (expression) => expression.map((text) => `{{ ${text} }}`);

const text = quoted(one(..."aabAABZ019  __--.,/=%<'éßÉǆ字😀", '\\n', '\\t', '\\\\', '\\"', '\\u00a0', '\\x01'), 10);
const bytes = quoted(one(...'ab é', '\\xff', '\\x80', '\\xe2\\x82 ', '\\xed\\xa0\\x80'));
const small = fc.integer({ min: -2, max: 12 }).map(String);
const float = fc
  .oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer({ min: -99999, max: 99999 }).map((n) => n / 1000),
    fc.integer({ min: -99, max: 99 }).map((n) => n / 8),
  )
  .map((value) => value.toExponential());
const field = words(
  '.n .zero .half .big .tiny .s .wide .blank .yes .no .none .bare .nums .mixed .m .m.a .m.a.deep .missing $.s $x',
);
const scalar = fc.oneof(
  text,
  small,
  float,
  field,
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
  words('true false nil'),
);

function call(name, ...args) {
  if (args.length === 0) return spaced(name).map((source) => `(${source})`);
  return fc
    .tuple(spaced(name, ...args.slice(0, -1)), spaced(args.at(-1)), fc.boolean())
    .map(([head, last, piped]) => (piped && last !== 'nil' ? `(${last} | ${head})` : `(${head} ${last})`));
}

const { any, string } = fc.letrec((tie) => {
  const [any, string, list, map] = ['any', 'string', 'list', 'map'].map(tie);
  const shallow = (...options) => fc.oneof({ maxDepth: 3, depthIdentifier: 'expression' }, ...options);
  const key = words('"a" "b" "deep" "k"');
  return {
    any: shallow(
      scalar,
      string,
      list,
      map,
      call('default coalesce and or deepEqual add sub mul max min addf subf mulf divf maxf', any, any),
      call('not empty int int64 float64 ceil floor add1 toDecimal typeOf kindOf', any),
      call('first last len', list),
      call('has', any, list),
      call('get hasKey index', map, key),
      call('eq ne lt ge contains hasPrefix hasSuffix', string, string),
      call('round', any, '-1 0 1 2'),
    ),
    string: shallow(
      text,
      call(
        'upper lower title untitle swapcase camelcase trim nospace initials b64enc b64dec b32enc b32dec base dir clean ext regexQuoteMeta',
        string,
      ),
      // A computed string may not be valid UTF-8, where these two differ from Go's as docs/templates.md says.
      call('snakecase kebabcase', text),
      call('toString quote squote toJson toRawJson toPrettyJson html js urlquery', any),
      call('print println cat', any, any),
      call('join', text, list),
      call('trunc abbrev wrap', small, string),
      call('indent nindent repeat', '0 1 3', string),
      call('substr abbrevboth', small, small, string),
      call('wrapWith', small, text, string),
      call('trimAll trimPrefix trimSuffix', text, string),
      call('replace', text, text, string),
    ),
    list: shallow(
      words('.nums .mixed .none'),
      call('list', any, any),
      call('append prepend without', list, any),
      call('concat', list, list),
      call('rest initial reverse compact uniq sortAlpha toStrings', list),
      call('splitList', '"" "a" "--"', string),
      call('chunk', '1 2', list),
      call('untilStep', small, small, small),
      call('pluck', key, map, map),
    ),
    map: shallow(
      words('.m .m.a .bare'),
      call('dict', key, any, key, any),
      call('pick omit unset', map, key),
      call('deepCopy', map),
      call('set', map, key, scalar),
      call('merge mergeOverwrite', map, call('deepCopy', map)),
    ),
  };
});

const { block } = fc.letrec((tie) => {
  const tag = (inside) =>
    fc.tuple(one('{{', '{{ ', '{{- '), inside, one('}}', ' }}', '\n-}}')).map((parts) => parts.join(''));
  const all = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
  const body = tie('block');
  const otherwise = fc.oneof(one(''), all(tag(one('else')), body));
  const subject = fc.oneof(words('$.nums $.mixed $.m $.none $.missing $.zero $.s $x . 2'), words('$.nums $.m $.mixed'));
  const jump = words('break continue').map((word) => `{{ if not . }}{{ ${word} }}{{ end }}`);
  const statement = fc.oneof(
    { maxDepth: 3 },
    one(' ', 'a', '\n', ' b ', '}}', '{{/* c */}}', '{{- /* c */ -}}'),
    tag(words('. $x $.n $.missing')),
    tag(spaced('$x', ':= =', subject)),
    all(tag(spaced('if with', subject)), body, otherwise, tag(one('end'))),
    all(
      tag(spaced('range', one('', '$x :=', '$i, $x :=', '$x ='), subject)),
      body,
      jump,
      body,
      otherwise,
      tag(one('end')),
    ),
  );
  return { block: joined(statement, 4) };
});

const directive = fc
  .tuple(
    joined(one(...'+-# 0'), 2),
    one('', '', '', '', '', '[1]', '[2]', '[', '[9]'),
    one('', '', '1', '7', '12', '*'),
    one('', '', '.', '.0', '.2', '.17', '.*'),
    one(...'vvvsssdddffeEgGxXobcqtUTOFw%!é'),
  )
  .map((parts) => `%${parts.join('')}`);

const patternAtom = one(
  ...'aaabb.-{é',
  '\\\\d',
  '\\\\w',
  '\\\\W',
  '\\\\s',
  '\\\\S',
  '\\\\.',
  '\\\\b',
  '[ab]',
  '[^a]',
  '[a-c.-]',
  '[\\\\d-a]',
  '[[:upper:]]',
  '^',
  '$',
  '\\\\z',
  '|',
  ']',
  '}',
  'k',
);
const quantifier = one('', '', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{1,2}', '{0,}', '{,1}');
const { pattern } = fc.letrec((tie) => ({
  pattern: joined(
    fc
      .tuple(
        fc.oneof(
          { maxDepth: 2 },
          patternAtom,
          patternAtom,
          fc.tuple(one('(', '(?:'), tie('pattern')).map(([open, inner]) => `${open}${inner})`),
        ),
        quantifier,
      )
      .map((parts) => parts.join('')),
    3,
  ),
}));
const regex = fc
  .tuple(one('', '', '', '(?i)', '(?m)', '(?s)'), pattern)
  .map(([flags, source]) => `"${flags}${source}"`);
const haystack = quoted(one(...'aaabbA1.- é😀\u212a', '\\n', '\\r'));

const layout = quoted(
  words('2006 06 Jan January 1 01 2 02 _2 002 15 3 03 4 04 5 05 PM Mon MST Z07:00 -0700 .000 .99 - - : : T'),
  6,
);
const seconds = fc.integer({ min: -2e9, max: 2e9 }).map(String);

export const GENERATORS = {
  expressions: action(fc.oneof(any, string)).map((source) => `{{ $x := 1 }}${source}`),
  structures: block.map((source) => `{{ $x := 0 }}${source}`),
  printf: action(
    spaced(
      'printf',
      quoted(fc.oneof(directive, directive, one('|', '%')), 3),
      fc
        .array(fc.oneof(scalar, float, small, bytes), { maxLength: 3 })
        .map((args) => args.join(' ').replaceAll('$x', '1')),
    ),
  ),
  bytes: action(
    fc.oneof(
      spaced('quote toJson upper title len b64enc sha1sum urlquery js trim nospace', bytes),
      spaced('trunc wrap', small, bytes),
      spaced('splitList lt', bytes, bytes).filter((source) => !/^splitList "[^"]/.test(source)),
    ),
  ),
  regexes: action(
    fc.oneof(
      spaced('regexMatch regexFind', regex, haystack),
      spaced('regexReplaceAll', regex, haystack, '"<$0|$1|$2>"'),
      spaced('regexSplit regexFindAll', regex, haystack, '-1 2', '|', 'toJson'),
    ),
  ),
  urls: action(
    spaced(
      'urlParse',
      fc
        .tuple(one('', 'http://', 'x:', '//'), joined(one(...'aab1::/@?#.é +', '%41', '%2f'), 8))
        .map((parts) => `"${parts.join('')}"`),
      one('| toJson', '| urlJoin'),
    ),
  ),
  times: fc
    .tuple(layout, seconds)
    .map(([format, time]) => `{{ date ${format} ${time} }} {{ date ${format} ${time} | toDate ${format} }}`),
};

/** Scraps of template syntax in any order. */
export const soup = joined(
  one(
    ...'{{ {{ {{ }} }} }} {{- -}} /* */ ( ) | . .s .m.a $ $x := = , " ` \' \\ 1 - 0x e _ if else end range with define template block break nil print len "a" é'.split(
      ' ',
    ),
    ' ',
    ' ',
    ' ',
    ' ',
    '\n',
  ),
  14,
);

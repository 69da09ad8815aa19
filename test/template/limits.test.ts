import { expect, test } from 'vitest';
import { translate } from '../../shared/template/regex/translate.ts';
import { render } from './render.ts';

const CYCLE = '{{ $m := dict }}{{ $_ := set $m "m" $m }}';
const DOUBLED_LISTS =
  '{{ $a := list }}{{ $b := list }}{{ range 99 }}{{ $a = list $a $a }}{{ $b = list $b $b }}{{ end }}';

test.each([
  '{{ until 1000000000 }}',
  '{{ seq 1000000000 }}',
  '{{ printf (repeat 2000000 "%[d") }}',
  '{{ repeat 1000000000 "a" }}',
  '{{ indent 1000000000 "a" }}',
  '{{ repeat 1000000 "\\n" | indent 1000 }}',
  '{{ printf "%999999d" (until 1000) }}',
  '{{ range 1000 }}{{ printf "%999999d" 1 }}{{ end }}',
  '{{ $s := "a" }}{{ range 99 }}{{ $s = printf "%s%s" $s $s }}{{ end }}',
  '{{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}',
])('%s is too large', async (template) => {
  await expect(render(template)).rejects.toThrow(/^main:1: .*limit of 64 MiB/);
});

test.each([
  '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
  '{{ $text := "{{ tpl . . }}" }}{{ tpl $text $text }}',
  `${CYCLE}{{ $m }}`,
  `${CYCLE}{{ toJson $m }}`,
  `${CYCLE}{{ deepCopy $m }}`,
  '{{ tpl (repeat 100000 "{{ if 1 }}") . }}',
  '{{ tpl (print "{{" (repeat 100000 "(")) . }}',
  '{{ tpl (print "{{ 1" (repeat 50000 " | not") "}}") . }}',
])('%s is too deep', async (template) => {
  await expect(render(template)).rejects.toThrow(/^main:1: .*nested/);
});

test.each([
  '{{ range 1000000000000 }}{{ end }}',
  '{{ define "a" }}{{ if lt . 60 }}{{ template "a" (add1 .) }}{{ template "a" (add1 .) }}{{ end }}{{ end }}{{ template "a" 0 }}',
  `${DOUBLED_LISTS}{{ deepEqual $a $b }}`,
  `${DOUBLED_LISTS}{{ deepCopy $a }}`,
  '{{ has "a" (repeat 100000 "b" | splitList "") }}',
  '{{ regexFindAll "a*b|a" (repeat 20000 "a") -1 }}',
])('%s runs out of time', async (template) => {
  let milliseconds = 0;
  const hastyClock = () => (milliseconds += 100);
  await expect(render(template, {}, hastyClock)).rejects.toThrow(/^main:1: .*limit of 20 seconds/);
});

test('a text of too many operands is refused while it is parsed', async () => {
  await expect(render(`{{ list${' .'.repeat(1_000_000)} }}`)).rejects.toThrow('more than 1000000 operands');
});

test('hoarding values runs out of memory', async () => {
  const template = '{{ $l := list }}{{ range 999 }}{{ $l = append $l (repeat 20000000 "a" | upper) }}{{ end }}';
  await expect(render(template)).rejects.toThrow('MiB of memory');
});

test.each(['^(a+)+$', '^(a|a)*$', '^(a?){40}a{40}$', 'a*a*a*a*a*a*a*a*c', '^(a[ab]*)*c', '(?i)^(A?a)*c', '^(a+b?)*c'])(
  '%s does not backtrack',
  async (pattern) => {
    expect(await render('{{ regexMatch . (print (repeat 5000 "a") "b") }}', pattern)).toBe('false');
  },
);

test.each([
  '[^a-z0-9]+',
  '^v?(\\d+)\\.(\\d+)(-[a-z]+(\\.[a-z]+)*)?$',
  '(?i)^(true|yes)$',
  '(-?[^a-z\\d-])+-?',
  '{[^}]+}',
])('%s needs no library for a name', (pattern) => {
  expect(translate(pattern)?.maxTextLength).toBeGreaterThan(63);
});

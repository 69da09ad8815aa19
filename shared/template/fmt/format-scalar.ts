// How one verb of Go's fmt treats one scalar. Each function gives undefined for a verb that does not apply.
import { checkSize } from '../budget.ts';
import { inSlices } from '../replace.ts';
import { bytesOfText, runeCount, textOfRune } from '../utf8.ts';
import { formatMagnitude, isNegative } from './format-float.ts';
import { goQuote, isPrintable } from './quote.ts';

/** One `%` directive. */
export interface Directive {
  verb: string;
  width?: number;
  precision?: number;
  minus?: boolean;
  plus?: boolean;
  sharp?: boolean;
  space?: boolean;
  zero?: boolean;
  /** `%#v`, which does not count as `sharp`. */
  goSyntax?: boolean;
  /** `%+v`, which does not count as `plus`. */
  fieldNames?: boolean;
}

const BASES = new Map(Object.entries({ v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 }));

export function pad(text: string, { width, minus, zero }: Directive, mayUseZeros = true): string {
  const missing = width ? width - runeCount(text) : 0;
  if (missing <= 0) return text;
  return minus ? text + ' '.repeat(missing) : (zero && mayUseZeros ? '0' : ' ').repeat(missing) + text;
}

function signOf(negative: boolean, { plus, space }: Directive): string {
  if (negative) return '-';
  return plus ? '+' : space ? ' ' : '';
}

export function formatInteger(value: bigint, isUnsigned: boolean, directive: Directive): string | undefined {
  if (directive.goSyntax && isUnsigned) return formatInteger(value, false, { ...directive, verb: 'x', sharp: true });
  const { verb, width, precision, sharp } = directive;
  const base = BASES.get(verb);
  if (base === undefined) return formatRune(value, directive);
  if (precision === 0 && value === 0n) return pad('', directive, false);
  const sign = signOf(value < 0n, directive);
  const zeroFilled = directive.zero && !directive.minus && width ? width - sign.length : 0;
  let digits = (value < 0n ? -value : value).toString(base).padStart(precision ?? zeroFilled, '0');
  if (sharp && base === 8 && !digits.startsWith('0')) digits = `0${digits}`;
  if (sharp && (base === 2 || base === 16)) digits = `0${base === 2 ? 'b' : 'x'}${digits}`;
  if (verb === 'O') digits = `0o${digits}`;
  return pad(sign + (verb === 'X' ? digits.toUpperCase() : digits), directive, false);
}

function formatRune(value: bigint, directive: Directive): string | undefined {
  const character = textOfRune(Number(value));
  if (directive.verb === 'c') return pad(character, directive);
  if (directive.verb === 'q') return pad(goQuote(character, directive.plus, "'"), directive);
  if (directive.verb !== 'U') return undefined;
  const digits = BigInt.asUintN(64, value).toString(16).toUpperCase();
  const isShown = directive.sharp && character.codePointAt(0) === Number(value) && isPrintable(character);
  const code = `U+${digits.padStart(Math.max(directive.precision ?? 0, 4), '0')}`;
  return pad(isShown ? `${code} '${character}'` : code, directive, false);
}

export function formatFloat(value: number, directive: Directive): string | undefined {
  const { verb, width } = directive;
  if (!'vbgGxXfFeE'.includes(verb)) return undefined;
  const sign = signOf(isNegative(value), directive);
  if (Number.isNaN(value)) return pad(`${sign}NaN`, directive, false);
  if (!Number.isFinite(value)) return pad(`${sign || '+'}Inf`, directive, false);
  const format = verb === 'v' ? 'g' : verb.toLowerCase();
  const precision = directive.precision ?? (format === 'e' || format === 'f' ? 6 : undefined);
  let digits = formatMagnitude(Math.abs(value), format, precision);
  if (directive.sharp && verb !== 'b')
    digits = keepingZeros(digits, format, 'vgGx'.includes(verb) ? (precision ?? 6) : 0);
  if (verb !== verb.toLowerCase()) digits = digits.toUpperCase();
  if (directive.zero && !directive.minus && width) return sign + digits.padStart(width - sign.length, '0');
  return pad(sign + digits, directive);
}

/** The `#` flag keeps the point, and zeros up to a number of significant characters. */
function keepingZeros(text: string, format: string, wanted: number): string {
  const exponentAt = text.indexOf(format === 'x' ? 'p' : 'e');
  const mantissa = exponentAt < 0 ? text : text.slice(0, exponentAt);
  const significant = mantissa === '0' ? 1 : mantissa.replace('.', '').replace(/^0+/, '').length;
  const zeros = '0'.repeat(Math.max(wanted - significant, 0));
  return `${mantissa}${mantissa.includes('.') ? '' : '.'}${zeros}${text.slice(mantissa.length)}`;
}

export function formatString(text: string, directive: Directive): string | undefined {
  const { verb, precision } = directive;
  if (verb === 'x' || verb === 'X')
    return pad(formatHexBytes(bytesOfText(text).subarray(0, precision), directive), directive);
  if (verb !== 's' && verb !== 'v' && verb !== 'q') return undefined;
  const kept = precision === undefined ? text : [...text.slice(0, 2 * precision)].slice(0, precision).join('');
  if (verb !== 'q' && !directive.goSyntax) return pad(kept, directive);
  return pad(directive.sharp && canBackquote(kept) ? `\`${kept}\`` : goQuote(kept, directive.plus), directive);
}

function canBackquote(text: string): boolean {
  return text.isWellFormed() && !/[^\t -_a-~\x80-\ufefe\uff00-\uffff]/.test(text);
}

function formatHexBytes(bytes: Buffer, { verb, sharp, space }: Directive): string {
  if (bytes.length === 0) return '';
  checkSize(bytes.length * 2);
  const prefix = sharp ? '0x' : '';
  const digits = bytes.toString('hex');
  const text = space ? inSlices(digits, (slice) => slice.replace(/../g, ` ${prefix}$&`)).slice(1) : prefix + digits;
  return verb === 'X' ? text.toUpperCase() : text;
}

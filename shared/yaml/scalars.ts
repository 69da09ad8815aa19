// What an unquoted scalar means to Kubernetes, which follows neither YAML 1.1 nor 1.2. Readers and writers share it.
import { exactInteger } from '../base/exact-json.ts';

export type Scalar = null | boolean | number | bigint | string;

function spellings(words: string, value: Scalar): [string, Scalar][] {
  return words.split(' ').map((word) => [word, value]);
}

const WORDS = new Map([
  ...spellings('y Y yes Yes YES on On ON true True TRUE', true),
  ...spellings('n N no No NO off Off OFF false False FALSE', false),
  ...spellings('~ null Null NULL', null),
  ...spellings('.inf .Inf .INF +.inf +.Inf +.INF', Number.POSITIVE_INFINITY),
  ...spellings('-.inf -.Inf -.INF', Number.NEGATIVE_INFINITY),
  ...spellings('.nan .NaN .NAN', Number.NaN),
  ['', null],
]);

const NINE = 57;
/** A quick test that lets most versions, addresses, quantities and flags skip the slower patterns. */
const NOT_A_NUMBER = /^[^-+.\d]|[^-+.\d_a-fox]|\.[^.]*\./i;
const SHORT_DECIMAL = /^(?:0|-?[1-9]\d{0,14})$/;
const INTEGER = /^([-+]?)(?:(0x[\da-f]+|0b[01]+|0o[0-7]+|[1-9]\d*)|0([0-7]*))$/i;
const BINARY_WITH_INNER_SIGN = /^0b([-+])([01]+)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const STRAY_UNDERSCORE = /(?<!\d)_|_(?!\d)/;

function integerOf(text: string): number | bigint | undefined {
  const match = INTEGER.exec(text.replace(BINARY_WITH_INNER_SIGN, '$10b$2'));
  if (match === null) return undefined;
  const [, sign, digits = `0o0${match[3]}`] = match;
  if (Number(digits) > 2 ** 64) return undefined;
  const size = BigInt(digits);
  // Only an integer without a sign may use the 64th bit.
  if (sign === '+' && size >= 2n ** 63n) return undefined;
  return exactInteger(sign === '-' ? -size : size);
}

function floatOf(text: string): number | undefined {
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** The value of an unquoted scalar. `.inf` and `.nan` give numbers that JSON cannot hold, for the caller to refuse. */
export function resolvePlain(text: string): Scalar {
  if (text.length <= 5) {
    const word = WORDS.get(text);
    if (word !== undefined) return word;
  }
  if (text.charCodeAt(0) > NINE || NOT_A_NUMBER.test(text)) return text;
  if (SHORT_DECIMAL.test(text)) return Number(text);
  if (text[0] === '.' && STRAY_UNDERSCORE.test(text)) return text;
  const digits = text.replaceAll('_', '');
  return integerOf(digits) ?? floatOf(digits) ?? text;
}

/** Whether an unquoted scalar that resolves to a number is an integer by its spelling, as `1` is and `1.0` is not. */
function isSpelledAsInteger(text: string): boolean {
  return integerOf(text.replaceAll('_', '')) !== undefined;
}

/** Go's shortest `%g`: an exponent of at least two digits, used below 0.0001 and from a million. */
export function formatFloat(value: number): string {
  if (Object.is(value, -0)) return '-0';
  if (Number.isNaN(value)) return '.nan';
  if (!Number.isFinite(value)) return value > 0 ? '.inf' : '-.inf';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(value);
  return value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}

/** Go names a float key by the fewest digits that give the same 32-bit float. */
function floatKey(value: number): string {
  const single = Math.fround(value);
  for (let digits = 1; digits <= 9 && single !== 0; digits++) {
    const short = Number(single.toPrecision(digits));
    if (Math.fround(short) === single) return formatFloat(short);
  }
  return formatFloat(single);
}

/** The JSON key that an unquoted key becomes (`on` is "true", `010` is "8"), or undefined if it cannot be a key. */
export function resolvePlainKey(text: string): string | undefined {
  const value = resolvePlain(text);
  if (typeof value === 'string') return value;
  if (value === null || (typeof value === 'bigint' && value >= 2n ** 63n)) return undefined;
  return typeof value === 'number' && !isSpelledAsInteger(text) ? floatKey(value) : String(value);
}

const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const TIME = /(?:[01]?\d|2[0-3])(?::[0-5]?\d){2}(?:[.,]\d+)?/.source;
const ZONE = /(?:Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))/.source;
const TIMESTAMP = new RegExp(`^(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[Tt]${TIME}${ZONE}| +${TIME})?$`);

export function isTimestamp(text: string): boolean {
  const match = TIMESTAMP.exec(text);
  if (match === null) return false;
  const month = Number(match[2]) - 1;
  // The calendar repeats every 400 years, and Date reads a year below 100 as 19xx.
  const date = new Date(Date.UTC(Number(match[1]) + 400, month, Number(match[3])));
  return date.getUTCMonth() === month;
}

/** Whether a string needs quotes to stay one. Dates and base-60 numbers count, since other readers convert them. */
export function looksLikeAnotherType(text: string): boolean {
  if (typeof resolvePlain(text) !== 'string') return true;
  return text.charCodeAt(0) <= NINE && (SEXAGESIMAL.test(text) || isTimestamp(text));
}

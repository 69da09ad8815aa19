const SMALL_DECIMAL = /^(?:0|-?[1-9]\d{0,17})$/;
const INTEGER = /^([+-]?)(0[xX](?:_?[\da-fA-F])+|0[bB](?:_?[01])+|0[oO](?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/;
const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEX_FLOAT = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;
const MAX_INTEGER_LENGTH = 200;

/** An integer in Go's syntax, of any size: `-12`, `0x1f`, `0644`, `1_000`. */
export function parseGoInteger(text: string): bigint | undefined {
  if (SMALL_DECIMAL.test(text)) return BigInt(text);
  const [, sign, digits] = (text.length <= MAX_INTEGER_LENGTH && INTEGER.exec(text)) || [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? -magnitude : magnitude;
}

/** Go's `strconv.ParseFloat`, for which a number past the range of float64 is an error. */
export function parseGoFloat(written: string): number | undefined {
  if (/^[+-]?inf(?:inity)?$/i.test(written)) return written.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(written)) return Number.NaN;
  const separator = /^[+-]?0x/i.test(written) ? /(?<=[\da-fx])_(?=[\da-f])/gi : /(?<=\d)_(?=\d)/g;
  const text = written.replace(separator, '');
  const value = DECIMAL_FLOAT.test(text) ? Number(text) : parseHexFloat(text);
  return Number.isFinite(value) ? value : undefined;
}

function parseHexFloat(text: string): number {
  const [, sign, whole, fraction = '', exponent] = HEX_FLOAT.exec(text) ?? [];
  const magnitude = Number.parseInt(`${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return sign === '-' ? -magnitude : magnitude;
}

/** The number 0.digits × 10^point. Zero has no digits. */
interface Decimal {
  digits: string;
  point: number;
}

/** A float64 as `%v` prints it. */
export function floatText(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e-4 && size < 1e6) return String(value);
  if (Number.isNaN(value)) return 'NaN';
  const sign = isNegative(value) ? '-' : '';
  return size === Infinity ? `${sign || '+'}Inf` : sign + formatMagnitude(size, 'g', undefined);
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/**
 * Go's `strconv.FormatFloat` for a finite number without its sign, in the format b, e, f, g or x. Without a precision
 * it gives the fewest digits that read back exactly. JavaScript's own methods round ties up, where Go rounds to even.
 */
export function formatMagnitude(size: number, format: string, precision: number | undefined): string {
  if (format === 'b') return formatBinary(size);
  if (format === 'x') return formatHex(size, precision);
  if (precision === undefined) {
    const decimal = shortestDecimal(size);
    if (format === 'e') return exponentForm(decimal, Math.max(decimal.digits.length - 1, 0));
    return format === 'f'
      ? fixedForm(decimal, Math.max(decimal.digits.length - decimal.point, 0))
      : generalForm(decimal, 6);
  }
  const exact = exactDecimal(size);
  if (format === 'e') return exponentForm(rounded(exact, precision + 1), precision);
  if (format === 'f') return fixedForm(rounded(exact, exact.point + precision), precision);
  return generalForm(rounded(exact, precision || 1), precision || 1);
}

function decimalOf(digits: string, point: number): Decimal {
  let length = digits.length;
  while (digits[length - 1] === '0') length--;
  return length === 0 ? { digits: '', point: 1 } : { digits: digits.slice(0, length), point };
}

function shortestDecimal(size: number): Decimal {
  const [mantissa = '', exponent] = size.toExponential().split('e');
  return decimalOf(mantissa.replace('.', ''), Number(exponent) + 1);
}

/** The number as mantissa × 2^exponent. */
function binaryParts(size: number): { mantissa: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(size).buffer)[0] as bigint;
  const biased = Number(bits >> 52n);
  const fraction = BigInt.asUintN(52, bits);
  return { mantissa: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

function exactDecimal(size: number): Decimal {
  const { mantissa, exponent } = binaryParts(size);
  const digits = String(exponent >= 0 ? mantissa << BigInt(exponent) : mantissa * 5n ** BigInt(-exponent));
  return decimalOf(digits, digits.length + Math.min(exponent, 0));
}

function rounded(decimal: Decimal, length: number): Decimal {
  const { digits, point } = decimal;
  if (length >= digits.length) return decimal;
  if (length < 0) return decimalOf('', 0);
  const kept = BigInt(digits.slice(0, length));
  const dropped = digits.slice(length);
  const result = String(dropped > '5' || (dropped === '5' && kept % 2n === 1n) ? kept + 1n : kept);
  return decimalOf(result, point + result.length - length);
}

function exponentText(exponent: number): string {
  return `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function exponentForm({ digits, point }: Decimal, places: number): string {
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, '0')}` : '';
  return `${digits[0] ?? '0'}${fraction}e${exponentText(point - 1)}`;
}

function fixedForm({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point > 0 ? digits.slice(point) : '0'.repeat(-point) + digits;
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : whole;
}

function generalForm(decimal: Decimal, exponentFrom: number): string {
  const { digits, point } = decimal;
  if (point - 1 < -4 || point - 1 >= exponentFrom) return exponentForm(decimal, digits.length - 1);
  return fixedForm(decimal, Math.max(digits.length - point, 0));
}

function formatBinary(size: number): string {
  const { mantissa, exponent } = binaryParts(size);
  return `${mantissa}p${exponent < 0 ? '' : '+'}${exponent}`;
}

function formatHex(size: number, precision: number | undefined): string {
  const parts = binaryParts(size);
  const shift = 53 - parts.mantissa.toString(2).length;
  let mantissa = parts.mantissa << BigInt(shift);
  let exponent = size === 0 ? 0 : parts.exponent - shift + 52;
  if (precision !== undefined && precision < 13) {
    const dropped = BigInt(52 - 4 * precision);
    const towardsEven = (1n << (dropped - 1n)) - 1n + ((mantissa >> dropped) & 1n);
    mantissa = ((mantissa + towardsEven) >> dropped) << dropped;
    if (mantissa >> 53n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  }
  const digits = mantissa.toString(16);
  const fraction = digits
    .slice(1)
    .replace(/0+$/, '')
    .padEnd(precision ?? 0, '0');
  return `0x${digits[0]}${fraction && '.'}${fraction}p${exponentText(exponent)}`;
}

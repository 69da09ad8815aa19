import { parseGoFloat, parseGoInteger } from '../fmt/parse-number.ts';
import { bytesOfText, textOfBytes } from '../utf8.ts';
import { int } from '../value.ts';
import { BACKTICK, type Cursor, QUOTE } from './cursor.ts';
import type { Expression } from './syntax.ts';

const PLAIN_STRING = /"[^"\\\n]*"/y;
const QUOTED = /"(?:[^"\\\n]|\\[^\n])*"|'(?:[^'\\\n]|\\[^\n])*'/y;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))/gs;
const NUMBER =
  /[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oObB][\d_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)/y;
const ESCAPED = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\' }),
);

/** Reads a string in double quotes or backticks. */
export function readString(cursor: Cursor): string {
  const start = cursor.at;
  if (cursor.peek() === BACKTICK) {
    const end = cursor.text.indexOf('`', start + 1);
    if (end < 0) cursor.fail('unterminated raw quoted string');
    cursor.at = end + 1;
    return cursor.text.slice(start + 1, end).replaceAll('\r', '');
  }
  if (cursor.peek() !== QUOTE) cursor.unexpected();
  const plain = cursor.match(PLAIN_STRING);
  if (plain !== undefined) return plain.slice(1, -1);
  const text = readQuoted(cursor, (byte) => textOfBytes(Uint8Array.of(byte)));
  // Escaped bytes may add up to characters.
  return text.isWellFormed() ? text : textOfBytes(bytesOfText(text));
}

export function readCharacter(cursor: Cursor): Expression {
  const [character, ...others] = readQuoted(cursor, String.fromCharCode);
  if (character === undefined || others.length > 0) cursor.fail('malformed character constant');
  return { kind: 'literal', value: int(character.codePointAt(0) as number) };
}

function readQuoted(cursor: Cursor, textOfByte: (byte: number) => string): string {
  const quoted = cursor.match(QUOTED) ?? cursor.fail('unterminated quoted string');
  return quoted.slice(1, -1).replace(ESCAPE, (_escape, hex, octal, short, long, letter) => {
    if (hex ?? octal) return textOfByte(Number.parseInt(hex ?? octal, hex ? 16 : 8));
    if (letter)
      return letter === quoted[0] ? letter : (ESCAPED.get(letter) ?? cursor.fail('invalid escape in a string'));
    const point = Number.parseInt(short ?? long, 16);
    if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) cursor.fail('invalid escape in a string');
    return String.fromCodePoint(point);
  });
}

/** A number with a point or an exponent is a float64, and any other an int. */
export function readNumber(cursor: Cursor): Expression {
  const start = cursor.at;
  const text = cursor.match(NUMBER) ?? '';
  const suffix = cursor.word();
  if (suffix !== '') cursor.fail(suffix === 'i' ? 'complex numbers are not supported' : 'bad number syntax');
  const integer = parseGoInteger(text);
  if (integer !== undefined && BigInt.asIntN(64, integer) === integer) return { kind: 'literal', value: int(integer) };
  if (integer !== undefined && BigInt.asUintN(64, integer) === integer) {
    return { kind: 'mistake', message: 'the number overflows int', start, end: cursor.at };
  }
  const float = /[.eEpP]/.test(text) ? parseGoFloat(text) : undefined;
  if (float === undefined) cursor.fail(integer === undefined ? 'illegal number syntax' : 'integer overflow');
  return { kind: 'literal', value: float };
}

import { replaceEach } from '../replace.ts';
import { toByteText } from '../utf8.ts';
import { hexDigits, isPrintable } from './quote.ts';

const HTML_ENTITIES: Record<string, string> = { '"': '&#34;', "'": '&#39;', '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeHtml(text: string): string {
  return replaceEach(text, /["'&<>\0]/g, (character) => HTML_ENTITIES[character] ?? '\ufffd');
}

export function escapeJs(text: string): string {
  return replaceEach(text, /[\\'"<>&=]|[^ -\x7f]/gu, (character) => {
    if ('\\\'"'.includes(character)) return `\\${character}`;
    if (character > '~' && isPrintable(character.toWellFormed())) return character;
    return `\\u${hexDigits(character.codePointAt(0) as number, 4).toUpperCase()}`;
  });
}

/** Writes each byte that the global pattern matches as `%XX`. */
export function escapePercent(text: string, unsafe: RegExp): string {
  return replaceEach(toByteText(text), unsafe, (byte) => `%${hexDigits(byte.charCodeAt(0), 2).toUpperCase()}`);
}

export function escapeQuery(text: string): string {
  return replaceEach(escapePercent(text, /[^\w.~ -]/gu), / /g, () => '+');
}

// Most patterns in charts mean the same to RE2 and to JavaScript, which is faster and needs no library. JavaScript
// backtracks, though, so each translation comes with the length of text up to which its worst case is still short.

export interface Translation {
  regExp: RegExp;
  /** The number of each named group. */
  groupNames: Map<string, number>;
  maxTextLength: number;
}

/** A translated part of a pattern, with what bounds its backtracking. */
interface Part {
  source: string;
  /** How many alternative paths it has, not counting where its loops stop. */
  branches: number;
  loops: number;
  canBeEmpty: boolean;
  /** For a single character or class, repeated or not. */
  characters?: string;
  /** For a group without alternatives. */
  parts?: Part[];
}

const MAX_STEPS = 2e9;
const MAX_PATTERN_LENGTH = 500;
const SPACES = String.raw`\t\n\f\r `;
const POSIX_CLASSES = new Map(
  Object.entries({
    alpha: 'A-Za-z',
    digit: '0-9',
    alnum: '0-9A-Za-z',
    upper: 'A-Z',
    lower: 'a-z',
    space: `${SPACES}\\v`,
    xdigit: '0-9A-Fa-f',
  }),
);
const QUANTIFIER = /(?:[*+?]|\{(0|[1-9]\d?)(,(0|[1-9]\d{0,2})?)?\})\??/y;
const GROUP_OPENING = /\((?:\?:|\?P?<(\w+)>|(?!\?))/y;
const CLASS = /\[(\^?)((?:\[:[a-z]+:\]|\\.|[^\\[\]])+)\]/y;
const CLASS_ITEM = /\[:([a-z]+):\]|\\([dws])|(\\.|[^\\])(?:-(\\.|[^\\]))?/gs;
const CHARACTER = /\\.|\{(?!\d)|[^\\*+?{[(]/sy;

class Untranslatable extends Error {}

/** Undefined for a pattern that is invalid, or whose meaning or cost in JavaScript is not certain. */
export function translate(pattern: string): Translation | undefined {
  // To a pattern in ASCII, all other characters are alike, so one of them can stand for the rest.
  if (pattern.length > MAX_PATTERN_LENGTH || /[\x80-\uffff]/.test(pattern)) return undefined;
  try {
    return new Translator(pattern).translation();
  } catch (error) {
    if (error instanceof Untranslatable || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function giveUp(): never {
  throw new Untranslatable();
}

class Translator {
  private readonly pattern: string;
  private readonly flags: string;
  private readonly nativeFlags: string;
  private readonly groupNames = new Map<string, number>();
  private at = 0;
  private groupCount = 0;
  private atomCount = 1;

  constructor(pattern: string) {
    this.pattern = pattern;
    this.flags = this.read(/\(\?([ims]+)\)/y)?.[1] ?? '';
    this.nativeFlags = this.flags.includes('i') ? 'giu' : 'gu';
  }

  translation(): Translation {
    const whole = this.alternatives();
    if (this.at < this.pattern.length) giveUp();
    const loops = whole.loops + (whole.parts?.[0]?.source === '^' ? 0 : 1);
    return {
      regExp: new RegExp(whole.source, this.nativeFlags),
      groupNames: this.groupNames,
      maxTextLength: longestText(loops, MAX_STEPS / (whole.branches * this.atomCount)),
    };
  }

  private read(syntax: RegExp): RegExpExecArray | null {
    syntax.lastIndex = this.at;
    const match = syntax.exec(this.pattern);
    if (match) this.at = syntax.lastIndex;
    return match;
  }

  private alternatives(): Part {
    const options = [this.sequence()];
    while (this.read(/\|/y)) options.push(this.sequence());
    if (options.length === 1) return options[0] as Part;
    return {
      source: options.map((option) => option.source).join('|'),
      branches: options.reduce((sum, option) => sum + option.branches, 0),
      loops: Math.max(...options.map((option) => option.loops)),
      canBeEmpty: options.some((option) => option.canBeEmpty),
    };
  }

  private sequence(): Part {
    const parts: Part[] = [];
    while (!'|)'.includes(this.pattern.charAt(this.at))) parts.push(this.repeated());
    return {
      source: parts.map((part) => part.source).join(''),
      branches: parts.reduce((product, part) => product * part.branches, 1),
      loops: parts.reduce((sum, part) => sum + part.loops, 0),
      canBeEmpty: parts.every((part) => part.canBeEmpty),
      parts,
    };
  }

  private repeated(): Part {
    const atom = this.atom();
    const [quantifier, least, range, most] = this.read(QUANTIFIER) ?? [];
    if (quantifier === undefined) return atom;
    // The two engines differ on rounds that match nothing, and on groups that a later round leaves unset.
    if (atom.canBeEmpty) giveUp();
    const source = atom.source + quantifier;
    if (quantifier[0] === '?') return { ...atom, source, branches: atom.branches + 1, canBeEmpty: true };
    if (!atom.characters && (least !== undefined || !isUnambiguous(atom, this.nativeFlags))) giveUp();
    this.atomCount += Number(most ?? least ?? 0);
    const loops = least !== undefined && range === undefined ? 0 : 1;
    return { ...atom, source, loops, canBeEmpty: quantifier[0] === '*' || least === '0' };
  }

  private atom(): Part {
    this.atomCount++;
    const opening = this.read(GROUP_OPENING);
    if (opening) return this.group(opening[0] !== '(?:', opening[1]);
    const anchor = this.read(/[$^]|\\[Azb]/y)?.[0];
    const source = anchor ? this.anchor(anchor) : this.characters();
    const characters = anchor ? undefined : source;
    return { source, branches: 1, loops: 0, canBeEmpty: !characters, characters };
  }

  private group(captures: boolean, name: string | undefined): Part {
    if (captures) this.groupCount++;
    if (name !== undefined) this.groupNames.has(name) ? giveUp() : this.groupNames.set(name, this.groupCount);
    const inner = this.alternatives();
    if (!this.read(/\)/y)) giveUp();
    return { ...inner, source: `(${captures ? '' : '?:'}${inner.source})` };
  }

  private anchor(anchor: string): string {
    if (anchor === '\\b') return this.flags.includes('i') ? giveUp() : anchor;
    if (anchor.length > 1) return anchor === '\\A' ? '^' : '$';
    if (!this.flags.includes('m')) return anchor;
    return anchor === '^' ? String.raw`(?<=^|\n)` : String.raw`(?=\n|$)`;
  }

  private characters(): string {
    const [, negation, items] = this.read(CLASS) ?? [];
    if (items !== undefined) return `[${negation}${items.replace(CLASS_ITEM, classItem)}]`;
    const character = this.read(CHARACTER)?.[0] ?? giveUp();
    if (character === '.') return this.flags.includes('s') ? '[^]' : String.raw`[^\n]`;
    if (/^\\[sS]/.test(character)) return `[${character === '\\S' ? '^' : ''}${SPACES}]`;
    return /^\\[dDwW]/.test(character) ? character : literal(character);
  }
}

function classItem(_item: string, posix?: string, perl?: string, low = '', high?: string): string {
  if (posix) return POSIX_CLASSES.get(posix) ?? giveUp();
  if (perl) return perl === 's' ? SPACES : `\\${perl}`;
  return high === undefined ? literal(low) : `${literal(low)}-${literal(high)}`;
}

function literal(written: string): string {
  if (/^\\[fnrtv]$/.test(written)) return written;
  if (/^\\[^ -/:-@[-`{-~]/.test(written)) giveUp();
  return `\\u{${written.codePointAt(written[0] === '\\' ? 1 : 0)?.toString(16)}}`;
}

/**
 * Whether rounds of this group can cover a text in one way only, so that they cost no more than one loop. That holds
 * if all rounds have one length, or if each has one character that delimits it and no two of its parts match the same
 * character: `(\.[a-z]+)*`.
 */
function isUnambiguous({ parts }: Part, flags: string): boolean {
  const isSingle = (part: Part): boolean => part.source === part.characters;
  if (!parts?.every((part) => part.characters) || !parts.some(isSingle)) return false;
  if (parts.every(isSingle)) return true;
  const samples = String.fromCharCode(...Array(0x81).keys());
  const matched = parts.flatMap((part) => samples.match(new RegExp(part.characters as string, flags)) ?? []);
  return new Set(matched).size === matched.length;
}

/** Loops share out a text in C(length + loops, loops) ways, which is at most (length + (loops + 1) / 2)^loops / loops!. */
function longestText(loops: number, ways: number): number {
  if (loops === 0) return ways >= 1 ? Infinity : -1;
  let factorial = 1;
  for (let factor = 2; factor <= loops; factor++) factorial *= factor;
  return Number.isFinite(factorial * ways) ? (factorial * ways) ** (1 / loops) - (loops + 1) / 2 : -1;
}

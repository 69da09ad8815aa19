import { compileRegex } from '../../../template/index.ts';

export type PathTest = (path: string) => boolean;

/** Go's `filepath.Match`, which .helmignore uses, and the richer patterns of `.Files.Glob`. */
const SYNTAXES = {
  match: { tokens: /\\.|\[\^?(?:\\.|[^\]\\])+\]|./gsu, negation: '^' },
  glob: { tokens: /\\.|\[!?(?:\\.|[^\]\\])+\]|\*\*+|./gsu, negation: '!' },
} as const;

/** JavaScript's own matcher backtracks, so it is trusted only with a few choices. */
const MOST_NATIVE_CHOICES = 2;

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function classSource(token: string, negation: string): string | undefined {
  const negated = token[1] === negation;
  let source = '';
  for (const [, low = '', high = low] of token.slice(negated ? 2 : 1, -1).matchAll(/\\?(.)(?:-\\?(.))?/gsu)) {
    if (low > high) return undefined;
    source += [low, high].map((end) => (end === '-' ? '\\-' : escapeRegex(end))).join('-');
  }
  return `[${negated ? '^' : ''}${source}]`;
}

/** Undefined for a malformed pattern. `*` and `?` stop at a slash, and `**` does not. */
export function compileGlob(pattern: string, syntax: keyof typeof SYNTAXES): PathTest | undefined {
  const { tokens, negation } = SYNTAXES[syntax];
  let source = '';
  let openBraces = 0;
  for (const [token] of pattern.matchAll(tokens)) {
    let part: string | undefined;
    if (token === '[' || token === '\\') return undefined;
    if (token[0] === '*') part = token === '*' ? '[^/]*' : '.*';
    else if (token === '?') part = '[^/]';
    else if (token[0] === '[') part = classSource(token, negation);
    else if (token === '{' && syntax === 'glob') [part, openBraces] = ['(?:', openBraces + 1];
    else if (token === '}' && openBraces > 0) [part, openBraces] = [')', openBraces - 1];
    else if (token === ',' && openBraces > 0) part = '|';
    else part = escapeRegex(token.replace(/^\\/, ''));
    if (part === undefined) return undefined;
    source += part;
  }
  source = `^${source}${')'.repeat(openBraces)}$`;
  const choices = pattern.match(/\*+|\{/g)?.length ?? 0;
  const regex = choices > MOST_NATIVE_CHOICES ? compileRegex(source) : new RegExp(source, 'u');
  return (path) => regex.test(path);
}

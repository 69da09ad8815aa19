/** A program and its arguments, or a line for the shell in which all of the user's text is already quoted. */
export type Command = string[] | string;

/** Cluster API passes commands through Jinja, so its three openers are split by an empty pair of quotes. */
export function quote(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''").replace(/\{(?=[{%#])/g, "{''")}'`;
}

export function lineOf(command: Command): string {
  return typeof command === 'string' ? command : command.map(quote).join(' ');
}

export function unlessPresent(path: string, commands: readonly Command[]): Command {
  return `if [ ! -e ${quote(path)} ] && [ ! -L ${quote(path)} ]; then ${commands.map(lineOf).join('; ')}; fi`;
}

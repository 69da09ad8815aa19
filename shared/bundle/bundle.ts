import { type Problem, throwIfAny } from '../base/problem.ts';
import { CONTROL_CHARACTER } from '../base/text.ts';
import { UnpackBudget } from './budget.ts';

/** File contents by relative path with forward slashes, in byte order of path. */
export type BundleFiles = ReadonlyMap<string, Uint8Array>;

export interface Bundle {
  files: BundleFiles;
  /** Helm applies .helmignore to a folder and not to an archive. A single file counts as an archive. */
  origin: 'folder' | 'archive';
  /** What reading the files has left of the limits. Absent from a bundle that was put together by hand. */
  budget?: UnpackBudget;
}

/** What a format may spend on the archives that it finds inside a bundle. */
export function budgetLeftBy({ budget }: Bundle): UnpackBudget {
  return budget?.copy() ?? new UnpackBudget();
}

/** Whether a path is, or is inside, something that macOS or Git left behind. */
export function isJunk(path: string): boolean {
  return /(?:^|\/)(?:\._|(?:__MACOSX|\.git|\.DS_Store|Icon\r)(?:\/|$))/.test(path);
}

/** Forward slashes, and no `.` or empty parts. Archives made on Windows use backslashes. */
export function cleanPath(name: string): string {
  return name
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '.')
    .join('/');
}

function pathFault(name: string): string | undefined {
  if (/^(?:[/\\]|[A-Za-z]:[/\\])/.test(name)) return 'is an absolute path; paths in a bundle must be relative';
  if (/(?:^|[/\\])\.\.(?:[/\\]|$)/.test(name)) return 'has ".." in its path, which could lead outside the bundle';
  if (CONTROL_CHARACTER.test(name)) return 'has a control character in its name';
  return cleanPath(name) === '' ? 'is not a name for a file' : undefined;
}

/** A path that is safe to show in a message. */
export function printablePath(name: string): string {
  return name.split(CONTROL_CHARACTER).join('?');
}

function inByteOrder(files: Map<string, Uint8Array>): BundleFiles {
  const keyed = [...files].map((entry) => ({ entry, key: Buffer.from(entry[0]) }));
  return new Map(keyed.sort((left, right) => left.key.compare(right.key)).map(({ entry }) => entry));
}

/**
 * Skips junk, checks paths and limits, and sorts. Entries are drawn one at a time, so a lazy source stops at a limit.
 * A reader that has spent the files' number and size as it went passes its budget on.
 */
export function bundleOf(
  entries: Iterable<[string, Uint8Array]>,
  origin: Bundle['origin'],
  started?: UnpackBudget,
): Bundle {
  const files = new Map<string, Uint8Array>();
  const problems: Problem[] = [];
  const budget = started ?? new UnpackBudget();
  for (const [name, bytes] of entries) {
    const path = cleanPath(name);
    if (isJunk(path)) continue;
    if (!started) budget.spend(path, bytes.length);
    budget.spendContent(printablePath(path), bytes);
    const earlier = files.get(path);
    const differs = earlier !== undefined && Buffer.compare(earlier, bytes) !== 0;
    const message = pathFault(name) ?? (differs ? 'appears twice, with different contents' : undefined);
    if (message === undefined) files.set(path, bytes);
    else problems.push({ file: printablePath(name), message });
  }
  throwIfAny(problems);
  return { files: inByteOrder(files), origin, budget };
}

import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { type Zippable, zipSync } from 'fflate';

const UNIX = 3;
/** Lambda runs as another user, who must be able to read every file. A zip keeps the mode in the upper 16 bits. */
const READABLE_FILE = 0o100644 * 2 ** 16;

/** Writes `<folder>.zip` for serverless.yml. The same files give the same bytes, so osls can skip an unchanged one. */
export async function zipFunction(folder: string): Promise<void> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const files: Zippable = {};
  for (const path of paths.sort()) files[relative(folder, path).replaceAll(sep, '/')] = await readFile(path);
  await writeFile(`${folder}.zip`, zipSync(files, { mtime: new Date(2000, 0), os: UNIX, attrs: READABLE_FILE }));
}

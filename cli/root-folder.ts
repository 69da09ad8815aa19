import { statSync } from 'node:fs';
import type { RenderContext } from '../shared/formats/format.ts';
import { InputError } from '../shared/kube/problem.ts';
import { readReferenced } from '../shared/pipeline/documents.ts';
import { readRevision } from '../shared/pipeline/revision.ts';
import { readStatus } from '../shared/pipeline/status.ts';
import { FolderStore } from '../shared/store/folder-store.ts';
import { fromDisk } from './read-input.ts';

export function requireFolder(path: string): string {
  if (!fromDisk(path, () => statSync(path)).isDirectory())
    throw new InputError({ file: path, message: 'is not a folder' });
  return path;
}

export async function readFromRoot(root: string, key: string): Promise<Uint8Array | undefined> {
  return (await readReferenced(new FolderStore(requireFolder(root)), key))?.body;
}

/** The generated values and the time that the pipeline last rendered a target with. */
export async function storedContext(root: string, target: string): Promise<Partial<RenderContext>> {
  const store = new FolderStore(requireFolder(root));
  const { generatedIn, evaluation } = (await readStatus(store, target))?.status ?? {};
  const holder = generatedIn === undefined ? undefined : await readRevision(store, target, generatedIn);
  return { generated: holder?.generated, ...(evaluation && { now: new Date(evaluation.changedAt) }) };
}

// A preview of a whole fleet folder. It is rendered beside the records, so that no secret has to leave the bucket.
import pMap from 'p-map';
import type { TargetChange } from '../../diff/changes.ts';
import { prefixedStore } from '../../store/prefixed-store.ts';
import { CONCURRENT_READS } from '../inputs/documents.ts';
import { type ListedTarget, lookUpTarget } from '../inputs/list-targets.ts';
import { openInputs } from '../inputs/port.ts';
import { implicitTarget } from '../inputs/targets.ts';
import { readUploadedFiles } from '../inputs/uploads.ts';
import { bundleOfImplicit } from '../keys.ts';
import { type Pipeline, withInputs } from '../pipeline.ts';
import { type PreviewRecord, previewKeys, statusOrBlank, uploadOf, writeResult } from './preview.ts';
import { targetsToCompare } from './scope.ts';
import { bareChange, changeOf, inputsOfListed } from './target-change.ts';

/** The deployed records with the previewed inputs. Bundles that it unpacks are kept with the preview, and expire. */
function previewed(pipeline: Pipeline, id: string): Pipeline {
  const inputs = openInputs(prefixedStore(pipeline.store, previewKeys.inputs(id)), pipeline);
  const store = prefixedStore(pipeline.store, previewKeys.caches(id));
  return { ...withInputs({ ...pipeline, store }, inputs), store: pipeline.store };
}

async function changeOfListed(
  pipeline: Pipeline,
  { yaml = true }: PreviewRecord,
  name: string,
  listed?: ListedTarget,
): Promise<TargetChange> {
  if (!listed) return bareChange(name, 'removed');
  const status = await statusOrBlank(pipeline.store, name);
  if (status.pinned && listed.found) {
    return bareChange(name, 'skipped', [{ code: 'preview-skipped', message: 'is pinned by a rollback' }]);
  }
  const isNew = status.generation === 0 || status.state === 'orphaned';
  return changeOf(pipeline, { status, isNew }, () => inputsOfListed(pipeline, listed), { yaml });
}

/**
 * Lays the uploaded files out as in the bucket, so that each job reads only its own. Writes the results that need no
 * render, and gives their number and the targets that do need one.
 */
export async function startFleetPreview(
  pipeline: Pipeline,
  preview: PreviewRecord,
): Promise<{ settled: number; targets: string[] }> {
  const { store } = pipeline;
  const { files } = await readUploadedFiles(store, uploadOf(preview));
  const concurrently = { concurrency: CONCURRENT_READS };
  await pMap(files, ([key, body]) => store.put(previewKeys.inputs(preview.id) + key, body), concurrently);
  const after = previewed(pipeline, preview.id);
  const affected = await targetsToCompare(openInputs(pipeline.inputs, pipeline), after, preview);
  const settled = affected.filter((pair) => !pair.after?.found);
  await pMap(
    settled,
    async (pair) => writeResult(store, preview.id, await changeOfListed(after, preview, pair.name, pair.after)),
    concurrently,
  );
  return { settled: settled.length, targets: affected.flatMap((pair) => (pair.after?.found ? [pair.name] : [])) };
}

export async function previewFleetTarget(
  pipeline: Pipeline,
  preview: PreviewRecord,
  name: string,
): Promise<TargetChange> {
  const after = previewed(pipeline, preview.id);
  const bundle = bundleOfImplicit(name);
  return changeOfListed(
    after,
    preview,
    name,
    bundle ? { name, found: implicitTarget(bundle) } : await lookUpTarget(after, name),
  );
}

import { isoNow } from '../../fleet/pipeline.ts';
import {
  PREVIEW_LIFE_MS,
  type PreviewRecord,
  previewKeys,
  readGroups,
  readPreview,
  readResult,
  writePreview,
} from '../../fleet/preview/preview.ts';
import { targetSelector } from '../../fleet/selector.ts';
import { type Api, type Handlers, LINK_SECONDS } from '../context.ts';
import { found, HttpError } from '../errors.ts';
import { requireExtension } from '../request.ts';
import type { previewRoutes } from '../routes/previews.ts';
import type { Preview } from '../schemas.ts';

async function previewOf({ pipeline }: Api, id: string): Promise<PreviewRecord> {
  const preview = found(await readPreview(pipeline.store, id), `preview ${id}`);
  if (preview.expiresAt < isoNow(pipeline)) throw new HttpError(404, `preview ${id} has expired`);
  return preview;
}

async function progressOf({ pipeline }: Api, preview: PreviewRecord): Promise<Preview> {
  const { id, phase, total } = preview;
  const groups = phase === 'running' ? await readGroups(pipeline.store, id) : [];
  const finished = groups.reduce((sum, { targets }) => sum + targets.length, 0);
  const state = phase === 'running' && finished >= total ? 'done' : phase === 'started' ? 'running' : phase;
  return { ...preview, state, finished, groups, warnings: preview.warnings ?? [] };
}

/** Refuses an upload unless the preview is of it, is done, and still says what the upload would do. */
export async function confirmPreview(api: Api, id: string, upload: { bundle: string; version: string }): Promise<void> {
  const preview = await previewOf(api, id);
  const { state, bundle, version } = await progressOf(api, preview);
  if (state !== 'done' || bundle !== upload.bundle || version !== upload.version) {
    throw new HttpError(409, `${id} is not a finished preview of ${upload.bundle} ${upload.version}`);
  }
  // Loaded on demand, since it brings the renderer.
  const { basisOf } = await import('../../fleet/preview/bundle-preview.ts');
  if (preview.basis === (await basisOf(api.pipeline, bundle))) return;
  const problem = { code: 'preview-outdated', message: 'the fleet has changed since the preview; preview it again' };
  throw new HttpError(409, problem.message, [problem]);
}

/** Short and plain enough to end a key. */
function safeName(fileName: string): string {
  return fileName
    .slice(fileName.lastIndexOf('/') + 1)
    .slice(-100)
    .replace(/[^\w.+-]|^\./g, '-');
}

export const previewHandlers: Handlers<typeof previewRoutes> = {
  async createPreview({ pipeline, links }, { body: { size, ...wanted } }) {
    const fileName = safeName(wanted.fileName);
    requireExtension(fileName);
    targetSelector(wanted.selector);
    const id = Buffer.from(pipeline.entropy.bytes(16)).toString('hex');
    const expiresAt = new Date(pipeline.clock() + PREVIEW_LIFE_MS).toISOString();
    await writePreview(pipeline.store, { ...wanted, id, phase: 'created', total: 0, problems: [], expiresAt });
    return { id, uploadUrl: await links.put(previewKeys.uploads(id) + fileName, LINK_SECONDS, size) };
  },

  async startPreview(api, { params: { id } }) {
    const { store, queue } = api.pipeline;
    let preview = await previewOf(api, id);
    if (preview.phase === 'created') {
      const [upload] = (await store.list(previewKeys.uploads(id))).entries;
      if (!upload) throw new HttpError(409, `the file of preview ${id} has not been uploaded`);
      preview = { ...preview, phase: 'started', upload };
      await writePreview(store, preview);
    }
    if (preview.phase === 'started') await queue.send([{ type: 'preview', id }]);
    return progressOf(api, preview);
  },

  getPreview: async (api, { params: { id } }) => progressOf(api, await previewOf(api, id)),

  async getPreviewResult(api, { params: { id, target, yaml } }) {
    const preview = await previewOf(api, id);
    if (yaml && preview.yaml === false) throw new HttpError(409, `preview ${id} was made without YAML`);
    const result = found(await readResult(api.pipeline.store, id, target), `a result for ${target} in preview ${id}`);
    return yaml ? result : { ...result, objects: result.objects.map((object) => ({ ...object, yaml: undefined })) };
  },
};

// A preview of one bundle on the targets that use it.
import pMap from 'p-map';
import { InputError, type Problem } from '../../base/problem.ts';
import type { TargetChange } from '../../diff/changes.ts';
import type { UnpackedBundle } from '../../formats/unpacked-bundle.ts';
import { verifyBundle } from '../../render/unpack.ts';
import { listAll } from '../../store/listing.ts';
import { type BundleIdentity, identifyBundle } from '../inputs/bundle-identity.ts';
import { orInputError } from '../inputs/declarations.ts';
import { CONCURRENT_READS } from '../inputs/documents.ts';
import { type Inputs, readInputs, versionFor } from '../inputs/inputs.ts';
import type { Upload } from '../inputs/port.ts';
import { type FoundTarget, findTarget, implicitTarget } from '../inputs/targets.ts';
import { listUploads } from '../inputs/uploads.ts';
import { bundleOfImplicit, implicitTargetOf, keys, PREFIX } from '../keys.ts';
import type { Pipeline } from '../pipeline.ts';
import { abridged } from '../records/problems.ts';
import { digestOfParts } from '../records/record.ts';
import type { Status } from '../records/status.ts';
import { isBundleNamed, usersOf } from '../records/uses.ts';
import { targetSelector } from '../selector.ts';
import { type PreviewRecord, statusOrBlank, uploadOf } from './preview.ts';
import { bareChange, changeOf } from './target-change.ts';

async function targetsOf(pipeline: Pipeline, bundle: string, selector?: string): Promise<string[]> {
  const named = await isBundleNamed(pipeline.store, bundle);
  const targets = named ? [] : [implicitTargetOf(bundle)];
  if (named) for await (const page of usersOf(pipeline.store, `bundles/${bundle}`)) targets.push(...page);
  if (!selector) return targets;
  const matches = targetSelector(selector);
  const isSelected = async (target: string): Promise<boolean> =>
    matches((await statusOrBlank(pipeline.store, target)).labels);
  const selected = await pMap(targets, isSelected, { concurrency: CONCURRENT_READS });
  return targets.filter((_, index) => selected[index]);
}

/** The formats that a bundle's targets name, and so need not be detected. */
async function namedFormats(pipeline: Pipeline, bundle: string): Promise<Set<string>> {
  const formatOf = async (target: string): Promise<string[]> => {
    const found = await orInputError(findTarget(pipeline, target));
    return found instanceof InputError || !found?.target.spec.format ? [] : [found.target.spec.format];
  };
  return new Set((await pMap(await targetsOf(pipeline, bundle), formatOf, { concurrency: CONCURRENT_READS })).flat());
}

/** Refuses a file that no target could render: one that unpacks neither by itself nor in a format that a target names. */
async function unpackPreviewed(pipeline: Pipeline, preview: PreviewRecord): Promise<UnpackedBundle<unknown>> {
  const { bundles } = pipeline;
  const upload = uploadOf(preview);
  const detected = await orInputError(bundles.source(upload));
  if (!(detected instanceof InputError)) return bundles.load(upload, detected);
  for (const format of preview.bundle === undefined ? [] : await namedFormats(pipeline, preview.bundle)) {
    const source = await orInputError(bundles.source(upload, format));
    if (!(source instanceof InputError)) return bundles.load(upload, source);
  }
  throw detected;
}

/** Where the upload is to go by another name or version than the one that it gives itself. */
function mismatches(own: BundleIdentity, given: BundleIdentity, file: string): Problem[] {
  const bare = (text: string): string => text.replace(/^v(?=\d)/, '');
  return (['name', 'version'] as const).flatMap((part) => {
    const [has, gets] = [own[part], given[part]];
    if (!has || !gets || bare(has) === bare(gets)) return [];
    return {
      code: part === 'name' ? 'bundle-name-differs' : 'bundle-version-differs',
      file,
      message: `has the ${part} ${has}, but would be published as ${gets}`,
    };
  });
}

/**
 * A digest of all that a bundle's preview rests on: the fleet's documents, the bundle's other versions, and the
 * statuses of its targets. It takes listings alone.
 */
export async function basisOf(pipeline: Pipeline, bundle: string): Promise<string> {
  const [targets, statuses, ...inputs] = await Promise.all([
    targetsOf(pipeline, bundle),
    listAll(pipeline.store, PREFIX.status),
    listUploads(pipeline, bundle),
    ...['targets/', 'values/', 'clusters/'].map((folder) => listAll(pipeline.inputs, folder)),
  ]);
  const own = new Set(targets.map(keys.status));
  const entries = [...statuses.filter(({ key }) => own.has(key)), ...inputs.flat()];
  return digestOfParts(entries.map(({ key, etag }) => [key, etag]));
}

/** Finds out what the uploaded bundle is called, and which targets use it. */
export async function startBundlePreview(
  pipeline: Pipeline,
  preview: PreviewRecord,
): Promise<Pick<PreviewRecord, 'bundle' | 'version' | 'warnings' | 'basis'> & { targets: string[] }> {
  const unpacked = await unpackPreviewed(pipeline, preview);
  await verifyBundle(unpacked);
  const own = identifyBundle(unpacked, preview.fileName);
  const { bundle = own.name, version = own.version, fileName, target, selector } = preview;
  if (bundle === undefined) throw new InputError({ file: fileName, message: 'has no name of its own; give it one' });
  const warnings = mismatches(identifyBundle(unpacked, ''), { name: bundle, version }, fileName);
  // A job that runs again keeps the first basis, since some results may date from then.
  const basis = preview.basis ?? (await basisOf(pipeline, bundle));
  return { bundle, version, warnings, basis, targets: target ? [target] : await targetsOf(pipeline, bundle, selector) };
}

/** An implicit target is previewed even before its bundle's first upload. */
async function findPreviewed(pipeline: Pipeline, target: string): Promise<FoundTarget | undefined> {
  const name = bundleOfImplicit(target);
  return name ? implicitTarget(name) : findTarget(pipeline, target);
}

async function reasonToSkip(
  pipeline: Pipeline,
  preview: PreviewRecord,
  status: Status,
  found: FoundTarget,
): Promise<string | undefined> {
  const upload = uploadOf(preview);
  if (found.bundle.name !== upload.bundle) return `does not use bundle ${upload.bundle}`;
  if (status.pinned) return 'is pinned by a rollback';
  const versions = await versionsWith(pipeline, upload);
  const isTaken = preview.promoted || preview.version === undefined || versionFor(found, versions) === upload.version;
  return isTaken ? undefined : `asks for ${found.bundle.version ?? 'the highest version'}`;
}

async function versionsWith(pipeline: Pipeline, upload: Upload): Promise<string[]> {
  return [...(await listUploads(pipeline, upload.bundle)), upload].map(({ version }) => version);
}

export async function previewBundleTarget(
  pipeline: Pipeline,
  preview: PreviewRecord,
  target: string,
): Promise<TargetChange> {
  const status = await statusOrBlank(pipeline.store, target);
  const skipped = (message: string): TargetChange =>
    bareChange(target, 'skipped', [{ code: 'preview-skipped', message }]);
  const found = await orInputError(findPreviewed(pipeline, target));
  if (found instanceof InputError) return bareChange(target, 'failing', abridged(found.problems, 'invalid-target'));
  if (!found) return skipped('does not exist');
  const reason = await reasonToSkip(pipeline, preview, status, found);
  if (reason) return skipped(reason);
  const upload = uploadOf(preview);
  const read = async (): Promise<Inputs> => ({
    ...(await readInputs(pipeline, found, upload)),
    versions: await versionsWith(pipeline, upload),
  });
  return changeOf(pipeline, { status }, read, { yaml: preview.yaml ?? true });
}

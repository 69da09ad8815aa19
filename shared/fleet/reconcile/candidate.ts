import { stringifyExactJson } from '../../base/exact-json.ts';
import { once } from '../../base/once.ts';
import { InputError, type Problem } from '../../base/problem.ts';
import type { Generated, RenderContext } from '../../formats/format.ts';
import type { UnpackedBundle } from '../../formats/unpacked-bundle.ts';
import { hidingSecrets } from '../../render/failure.ts';
import { type Rendered, renderBundle } from '../../render/render.ts';
import { secretsOf } from '../../secrets/secrets.ts';
import { reasonsToHold } from '../guards/guards.ts';
import { outlineOf } from '../guards/outline.ts';
import type { Inputs } from '../inputs/inputs.ts';
import { atTheirValues } from '../inputs/value-places.ts';
import { isoNow, LARGE_OUTPUT_BYTES, type Pipeline } from '../pipeline.ts';
import { digestOfParts } from '../records/record.ts';
import type { Revision } from '../records/revision.ts';
import { objectsOfRevision } from '../records/revision-objects.ts';
import { type Status, servedRevision } from '../records/status.ts';
import { leftCluster } from '../registry/served-cluster.ts';
import { storedValues } from './generated-values.ts';
import { reasonsToHoldFirst, withDoubts } from './holds.ts';
import { previousObjects, readServed } from './previous.ts';
import { predecessorOf } from './rename.ts';
import { UnreadRevision } from './served-outline.ts';

/** All that a render of a target needs, read but not yet used. */
export interface Prepared {
  bundle: UnpackedBundle<unknown>;
  context: RenderContext;
  /** The revision being served, if there is one and it can be read. */
  served?: Revision;
}

/** A render that has not been stored, beside what it would replace. */
export interface Candidate {
  rendered: Rendered;
  revision: Revision;
  served?: Revision;
  /** The generated values that it started from. */
  stored?: Generated;
  reasonsToHold: Problem[];
}

/** When the inputs last changed, which is now unless the status has seen them. */
export function inputsChangedAt(pipeline: Pipeline, { evaluation }: Status, inputs: Inputs): string {
  return evaluation?.inputs === inputs.digest ? evaluation.changedAt : isoNow(pipeline);
}

/** `standIn` takes the place of the served revision. */
export async function prepare(
  pipeline: Pipeline,
  status: Status,
  inputs: Inputs,
  now = new Date(inputsChangedAt(pipeline, status, inputs)),
  standIn?: Revision,
): Promise<Prepared> {
  const { store, bundles, clock, entropy, decryptor } = pipeline;
  const [bundle, served] = await Promise.all([
    bundles.load(inputs.upload, inputs.provenance.bundle),
    standIn ?? readServed(store, status),
  ]);
  const generated = await storedValues(store, status, { inputs: inputs.digest, atHand: served });
  const previous = await previousObjects(store, status, served, inputs.resolved.namespace);
  return { bundle, served, context: { target: inputs.resolved, generated, previous, now, clock, entropy, decryptor } };
}

/** Points a failed render at the values that caused it, and also hides what the served revision knows to be secret. */
export async function explainFailure(
  pipeline: Pipeline,
  inputs: Inputs,
  error: unknown,
  served?: Revision,
): Promise<unknown> {
  if (!(error instanceof InputError)) return error;
  const placed = new InputError(await atTheirValues(pipeline, inputs, error.problems), { cause: error.cause });
  return served ? hidingSecrets(placed, secretsOf(objectsOfRevision(served), served.supplied)) : placed;
}

function revisionOf(
  pipeline: Pipeline,
  status: Status,
  inputs: Inputs,
  rendered: Rendered,
  served?: Revision,
): Revision {
  const { provenance } = inputs;
  const { objects, output, generated } = rendered;
  const revision = (status.history[0]?.revision ?? 0) + 1;
  const createdAt = isoNow(pipeline);
  const id = `${revision}-${digestOfParts(output.sha256, provenance, generated, createdAt).slice(0, 16)}`;
  const { size, sha256, pieces } = output;
  const hasGenerated = generated !== undefined;
  const replaces = status.revision ?? undefined;
  const summary = {
    revision,
    id,
    replaces,
    createdAt,
    objects: objects.length,
    size,
    sha256,
    provenance,
    hasGenerated,
  };
  return {
    summary,
    outline: outlineOf(rendered, served?.outline),
    postRender: digestOfParts(stringifyExactJson(inputs.resolved.postRender)),
    generated,
    supplied: rendered.secrets.supplied(),
    pieces,
  };
}

type Attempt = Pick<Candidate, 'rendered' | 'served' | 'stored'>;

async function attempt(
  pipeline: Pipeline,
  status: Status,
  inputs: Inputs,
  now: Date,
  standIn?: Revision,
): Promise<Attempt> {
  const preparing = once(() => prepare(pipeline, status, inputs, now, standIn));
  // A large revision is read in the job's turn, so that a batch does not hold many in memory.
  if ((servedRevision(status)?.size ?? 0) <= LARGE_OUTPUT_BYTES) await preparing();
  const rendered = await pipeline
    .admit((giveWay) => preparing().then(({ bundle, context }) => renderBundle(bundle, { ...context, giveWay })))
    .catch(async (error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      const served = standIn ? await readServed(pipeline.store, status) : (await preparing()).served;
      throw await explainFailure(pipeline, inputs, error, served);
    });
  const { served, context } = await preparing();
  return { rendered, served, stored: context.generated };
}

/** Reads the served revision only if it turns out to matter. A render that wanted its objects is made again. */
async function attemptUnread(pipeline: Pipeline, status: Status, inputs: Inputs, now: Date): Promise<Attempt> {
  const unread = UnreadRevision.of(status);
  if (!unread) return attempt(pipeline, status, inputs, now);
  const first = await attempt(pipeline, status, inputs, now, unread).catch((error: unknown) => {
    if (!unread.isWanted) throw error;
  });
  if (!first || unread.isWanted) return attempt(pipeline, status, inputs, now);
  // The same bytes are stored again if their revision is lost.
  const isChange = first.rendered.output.sha256 !== unread.summary.sha256;
  const alike = isChange ? unread.withOutline(outlineOf(first.rendered)) : undefined;
  return { ...first, served: alike ?? (await readServed(pipeline.store, status)) };
}

/**
 * Renders a target and asks the guards about the result. A renamed target that has yet to take over is compared with
 * its predecessor. Changes nothing that is served. Throws InputError. Without `withServedObjects`, the candidate's
 * `served` may be no more than a summary and an outline.
 */
export async function renderCandidate(
  pipeline: Pipeline,
  own: Status,
  inputs: Inputs,
  now = new Date(inputsChangedAt(pipeline, own, inputs)),
  { withServedObjects = true } = {},
): Promise<Candidate> {
  const status = (await predecessorOf(pipeline, own, inputs))?.status ?? own;
  const { rendered, served, stored } = await (withServedObjects ? attempt : attemptUnread)(
    pipeline,
    status,
    inputs,
    now,
  );
  const revision = revisionOf(pipeline, status, inputs, rendered, served);
  const summary = servedRevision(status);
  const candidate = { rendered, revision, served, stored };
  if (!summary) return { ...candidate, reasonsToHold: await reasonsToHoldFirst(pipeline, status, inputs, rendered) };
  const moved = leftCluster(pipeline, status, inputs.provenance);
  if (summary.sha256 === revision.summary.sha256) return { ...candidate, reasonsToHold: moved };
  const before = { summary, revision: served };
  const reasons = reasonsToHold({
    before,
    served: status.served ?? summary.provenance,
    after: revision,
    rendered,
    inputs,
  });
  return {
    ...candidate,
    reasonsToHold: withDoubts([...moved, ...rendered.secrets.mask(reasons)], status, inputs, rendered),
  };
}

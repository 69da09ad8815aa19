import { createHash } from 'node:crypto';
import { once } from '../base/once.ts';
import type { Problem } from '../base/problem.ts';
import { timeLimit } from '../base/time-limit.ts';
import type { Generated, Plan, Planner, RenderContext } from '../formats/format.ts';
import type { ResolvedStep } from '../formats/step.ts';
import type { UnpackedBundle } from '../formats/unpacked-bundle.ts';
import type { KubeObject } from '../kube/object.ts';
import { withOriginalIdentity } from '../kube/original-identity.ts';
import { type OutputNotes, writeOutputFile } from '../kube/output-file.ts';
import { refuseCiphertext } from './ciphertext.ts';
import { formatNamed } from './detect.ts';
import { possibleSecrets } from './failure.ts';
import { finish } from './post-render/finish.ts';
import { quotingBadOutput } from './quote-output.ts';
import { RenderSecrets } from './render-secrets.ts';
import { resolveSteps } from './resolver.ts';
import { inTurn, outOfTurn } from './turns.ts';
import { checkValuesTaken } from './unused-values.ts';

/** Paths in the bundle: those that objects or values came from, and those that hold nothing. */
export interface FileUse {
  used: string[];
  empty: string[];
}

export interface ResolvedPlan extends Plan {
  format: string;
  steps: ResolvedStep[];
  files: FileUse;
  /** How much of the render's time limit planning took. */
  spentMs: number;
  secrets: RenderSecrets;
}

export interface Output {
  /** The file, in pieces. */
  pieces: Uint8Array[];
  size: number;
  readonly sha256: string;
}

export interface Rendered {
  format: string;
  objects: KubeObject[];
  originalIdentities: Record<string, string>;
  files: FileUse;
  output: Output;
  warnings: Problem[];
  generated?: Generated;
  drewFresh: boolean;
  /** Why the render may change a secret value that `context.previous` holds. */
  doubts: Problem[];
  secrets: RenderSecrets;
}

/** A planner lives as long as its bundle is cached. */
const planners = new WeakMap<UnpackedBundle<unknown>, Promise<Planner>>();

function plannerFor(bundle: UnpackedBundle<unknown>): Promise<Planner> {
  const planner =
    planners.get(bundle) ??
    formatNamed(bundle.format)
      .load()
      .then((format) => format.open(bundle));
  planners.set(bundle, planner);
  return planner;
}

/**
 * A target's steps, with every manifest resolved to an object. Throws InputError, or the passing fault of a service
 * that holds a SOPS key.
 */
export async function planBundle(bundle: UnpackedBundle<unknown>, context: RenderContext): Promise<ResolvedPlan> {
  const { target, giveWay } = context;
  const secrets = new RenderSecrets(context);
  try {
    const unused = checkValuesTaken(formatNamed(bundle.format), target);
    const planner = await plannerFor(bundle);
    const plan = await inTurn(context.clock, async (clock) => {
      const startedAt = clock();
      const { decrypt, noteValues } = secrets;
      const own = { clock, giveWay: giveWay && (() => outOfTurn(giveWay())), decrypt, noteValues };
      return { ...(await planner({ ...context, ...own })), spentMs: clock() - startedAt };
    });
    const steps = resolveSteps(plan.steps, (digest) => (digest === bundle.digest ? bundle : undefined));
    refuseCiphertext(steps, target.keepsEncrypted);
    const { generated, secretValues } = plan;
    secrets.learn({ objects: steps.map(({ resource }) => resource.manifest), generated, secretValues });
    const warnings = secrets.mask([...bundle.warnings, ...unused, ...plan.warnings]);
    const used = new Set([...(plan.usedFiles ?? bundle.valuesFiles), ...steps.map(({ source }) => source.file)]);
    const files = { used: [...used], empty: bundle.emptyFiles };
    return {
      ...plan,
      format: bundle.format,
      steps,
      files,
      secrets,
      warnings: [...secrets.standInWarnings(), ...warnings],
    };
  } catch (error) {
    const hidden = possibleSecrets(target, bundle, error);
    const mask = (message: string): string => secrets.mask([{ message }], hidden)[0]?.message ?? '';
    throw secrets.failure(quotingBadOutput(error, { bundle, target, mask }), hidden);
  }
}

function outputOf(objects: readonly KubeObject[], notes: OutputNotes): Output {
  const pieces = writeOutputFile(objects, notes);
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const digest = once(() => pieces.reduce((hash, piece) => hash.update(piece), createHash('sha256')).digest('hex'));
  return {
    pieces,
    size,
    // An output that is only printed needs none.
    get sha256(): string {
      return digest();
    },
  };
}

/** Takes a plan through the post-render chain and the checks, and writes it. Throws only InputError. */
export async function finishPlan(plan: ResolvedPlan, context: RenderContext): Promise<Rendered> {
  const { format, steps, files, secrets, generated, drewFresh = false } = plan;
  const planned = steps.map(({ resource, source }) =>
    withOriginalIdentity({ object: resource.manifest, source }, context.target.namespace),
  );
  try {
    const installed = plan.install?.(planned) ?? { objects: planned, warnings: [], waivers: [] };
    const target = { ...context.target, waivers: [...context.target.waivers, ...installed.waivers] };
    const { objects, originalIdentities, deleteHooks, ...finished } = await inTurn(context.clock, (clock) =>
      finish(installed.objects, target, timeLimit(clock, plan.spentMs)),
    );
    await context.giveWay?.();
    secrets.learn({ objects });
    const warnings = [...plan.warnings, ...secrets.mask([...installed.warnings, ...finished.warnings])];
    const output = outputOf(objects, { deleteHooks, renamedFrom: target.renamedFrom });
    return {
      format,
      objects,
      originalIdentities,
      files,
      output,
      warnings,
      generated,
      drewFresh,
      doubts: secrets.mask(plan.doubts ?? []),
      secrets,
    };
  } catch (error) {
    throw secrets.failure(error);
  }
}

/** The file that would be published for a target. Throws as `planBundle` does. */
export async function renderBundle(bundle: UnpackedBundle<unknown>, context: RenderContext): Promise<Rendered> {
  const plan = await planBundle(bundle, context);
  await context.giveWay?.();
  return finishPlan(plan, context);
}

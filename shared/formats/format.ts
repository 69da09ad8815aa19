import type { KeyObject } from 'node:crypto';
import type { Json } from '../base/json.ts';
import type { Problem } from '../base/problem.ts';
import type { Bundle, BundleFiles } from '../bundle/bundle.ts';
import type { TargetFormat } from '../config/format-options.ts';
import type { ResolvedTarget, Waiver } from '../config/resolved-target.ts';
import type { KubeObject, SourcedObject } from '../kube/object.ts';
import type { Decrypt, Decryptor } from '../secrets/sops/decryptor.ts';
import type { Step } from './step.ts';
import type { BundleContents, UnpackedBundle } from './unpacked-bundle.ts';

export type KeyType = 'rsa-2048' | 'rsa-4096' | 'dsa' | 'ecdsa' | 'ed25519';

/** The only randomness that a render may use. */
export interface Entropy {
  bytes(count: number): Uint8Array;
  privateKey(type: KeyType): KeyObject;
}

/** Passwords, keys and certificates drawn for one target. They are stored before the output that uses them. */
export interface Generated {
  /** The format's own record, handed back at the target's next render. Plain JSON without bigints. */
  record: Json;
  /** Every generated text that must stay out of messages and diffs. */
  secrets: string[];
  /** When a render with the same inputs will reissue a certificate, as an ISO time. */
  renewAt?: string;
}

/** The objects that a render is to replace. Where they hold a value in a place that is now generated, it is kept. */
export interface PreviousObjects {
  /** The namespace of the target that they were made for. */
  namespace: string;
  /** Called only if a generated value is new or its field has changed. */
  objects(): readonly KubeObject[];
  /** They were read from a cluster, to be adopted, so their values win over the stored ones. */
  isLive?: boolean;
}

/** A field of an object, as `Kind.group/namespace/name` and a path. */
export interface ObjectField {
  object: string;
  field: string;
}

export interface RenderContext {
  target: ResolvedTarget;
  /** What the target's last render generated. */
  generated?: Generated;
  previous?: PreviousObjects;
  /** When the inputs last changed: the time that templates see. */
  now: Date;
  /** The real time in milliseconds, for the time limit and for certificates' lifetimes. */
  clock(): number;
  entropy: Entropy;
  /** Holds the keys for a bundle's encrypted files. Without it, such a file fails the render. */
  decryptor?: Decryptor;
  /** Is awaited between the stages of a render, so that other renders can go through the same stage first. */
  giveWay?(): Promise<void>;
}

export interface Installed {
  objects: SourcedObject[];
  warnings: Problem[];
  /** For what the format has warned of itself, and the checks are to let pass. */
  waivers: Waiver[];
}

export interface Plan {
  steps: Step[];
  warnings: Problem[];
  /** Left out when the target has no generated values. */
  generated?: Generated;
  /** Whether the steps hold a value that `context.generated` did not supply. */
  drewFresh?: boolean;
  /** Each secret value of `context.previous` that may be changed here, or passed to another holder, unasked. */
  doubts?: Problem[];
  /** The fields with a generated value that hold what they do in `context.previous`. Only for live objects. */
  adopted?: ObjectField[];
  /** Values that the format knows to be secret, whatever they are called. */
  secretValues?: string[];
  /** The bundle's files, not empty, that shape the objects without being their source. Default: its `values.yaml` files. */
  usedFiles?: readonly string[];
  /** Printed beside the steps by `lading plan`. */
  tasks?: Json;
  /** Where steps cannot be applied as they are: takes their manifests, in order, and gives what is post-rendered. */
  install?(objects: readonly SourcedObject[]): Installed;
}

export interface PlanContext extends RenderContext {
  /** Gives a bundle's file in the clear, unless the target keeps it encrypted, and makes its values secret. */
  decrypt: Decrypt;
  /** Takes values that the format has read from the bundle, so that those which are credentials are hidden. */
  noteValues(values: Json): void;
}

export type Planner = (context: PlanContext) => Plan | Promise<Plan>;

/** Both methods, and the planner, throw InputError for bad input. */
export interface Format<Data = unknown> {
  /** Runs once per upload, and does all the work that does not depend on a target. */
  unpack(bundle: Bundle): BundleContents<Data> | Promise<BundleContents<Data>>;
  /** Runs once per worker. The planner then serves many targets and must carry nothing from one to the next. */
  open(bundle: UnpackedBundle<Data>): Planner | Promise<Planner>;
  /** Runs before an upload, and finds faults that unpacking leaves for the renders. */
  verify?(bundle: UnpackedBundle<Data>): Promise<void>;
}

/** The part of a format that is always loaded, so it imports next to nothing. */
export interface FormatEntry extends TargetFormat {
  /** Whether a target's values have any effect on it. Default: false. */
  takesValues?: boolean;
  /** Whether it is to be handed the files with any wrapping folders, which a Target's path may start at. */
  findsOwnRoot?: boolean;
  recognises(files: BundleFiles): boolean;
  /** Asked only when no format recognises the bundle. */
  recognisesLoosely?(files: BundleFiles): boolean;
  load(): Promise<Format>;
}

/** A template printed something that cannot be read. Behind a function, the unmasked text cannot be stored by mistake. */
export interface OutputProblem extends Problem {
  /** The document at fault, the number of its first line in the output, and that of the bad one. */
  output(): { text: string; firstLine: number; badLine: number };
}

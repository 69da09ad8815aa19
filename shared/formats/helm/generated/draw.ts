import type { Loop } from '../../../template/index.ts';
import type { Entropy } from '../../format.ts';
import type { Material } from './record.ts';

/** What a function is given to make its value with. */
export interface Making {
  entropy: Entropy;
  /** The value that this one replaces, whose key may serve again. */
  previous: Material | undefined;
  /** False until the value is known to reach an object. Until then, what is slow to make may be a stand-in. */
  isWanted: boolean;
  /** Counts the probes of this draw, from 0. Undefined outside a probe. */
  probe: number | undefined;
}

/** A draw is one call of a function that generates a random value, such as `randAlphaNum` or `genCA`. */
export interface DrawRequest {
  /** A kept value can serve any request of its family that it `fits`. */
  family: string;
  /** The function and those arguments that are not secret, such as `randAlphaNum 16`. */
  recipe: string;
  /** Whether a template could well give the same output for two values, as it can with a small number. */
  isCoarse?: boolean;
  /** Whether it is too small to be a password by itself. */
  isPiece?: boolean;
  /** What the value is computed from. When that changes, it is made again. */
  input?(): string;
  fits?(material: Material): boolean;
  /** Checks a value that was found in the previous objects, and completes it. By default any text will do. */
  accept?(found: Material): Material | undefined;
  /** The certificate of the CA that signs this one. */
  issuer?(): string;
  make(making: Making): Material;
}

export interface Draw {
  /** Names the call within one version of a chart. It is only ever a hint of which kept value belongs here. */
  call: string;
  holder: string;
  /** The innermost loop that it was drawn in. Each run of a `range` is another. */
  loop: Loop | undefined;
  request: DrawRequest;
  material: Material;
}

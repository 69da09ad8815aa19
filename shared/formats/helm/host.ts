import type { ResolvedTarget } from '../../config/resolved-target.ts';
import type { ValueMap } from '../../template/index.ts';
import type { Drawer } from './generated/draws.ts';

/** What Helm's functions know of the render that calls them. */
export interface Host {
  target: ResolvedTarget;
  drawer: Drawer;
  /** The real time at which the render began, in milliseconds. */
  startedAt: number;
  /** How often the target's `lookup` list has been asked. */
  lookups: number;
  /** The `$` that a template file runs with. Undefined for any other template. */
  scopeOf(name: string): ValueMap | undefined;
}

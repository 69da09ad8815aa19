import type { ResolvedTarget } from '../../config/resolved-target.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { ValueMap } from '../../template/index.ts';
import type { YamlParser } from './functions/parsed-yaml.ts';
import type { Drawer } from './generated/draws.ts';

/** What Helm's functions know of the render that calls them. */
export interface Host {
  target: ResolvedTarget;
  drawer: Drawer;
  /** The real time at which the render began, in milliseconds. */
  startedAt: number;
  /** Set while the chart is rendered as an upgrade, to find its upgrade hooks. */
  upgrade?: {
    /** What the install gave, which `lookup` finds as it would in a cluster. */
    installed: readonly KubeObject[];
    /**
     * Counts the calls of `fail` and `required` that were ignored. On upgrade, charts demand passwords that lading
     * keeps itself.
     */
    unmetDemands: number;
  };
  /** The `$` that a template file runs with. Undefined for any other template. */
  scopeOf(name: string): ValueMap | undefined;
  parseYaml: YamlParser;
}

import { LRUCache } from 'lru-cache';
import { stringifyExactJson } from '../../base/exact-json.ts';
import { type JsonMap, valueAt } from '../../base/json.ts';
import { MIB } from '../../base/limits.ts';
import { type Problem, throwIfAny } from '../../base/problem.ts';
import type { BundleFiles } from '../../bundle/bundle.ts';
import type { ResolvedTarget } from '../../config/resolved-target.ts';
import { applyValueFlags } from '../../config/set-flags.ts';
import { lazyModule, withLazyModules } from '../../template/index.ts';
import type { Chart } from './chart/chart.ts';
import { CompiledChart } from './compiled-chart.ts';
import { ParsedYaml } from './functions/parsed-yaml.ts';
import { coalesce, unshared } from './values/coalesce.ts';
import { Dependencies, withImports, withOwnValues } from './values/dependencies.ts';
import { missingDependencies } from './values/missing-dependencies.ts';
import type { ValuesSchema } from './values/schema.ts';

/** All that follows from a target's values: the enabled charts, and what they see as `.Values`. */
export interface Configuration {
  compiled: CompiledChart;
  values: JsonMap;
  warnings: Problem[];
}

const MOST_SUBCHART_CHOICES = 16;
const MOST_VALUE_SETS = 32;

const schemaModule = lazyModule(() => import('./values/schema.ts'));

function choiceOf({ metadata, subcharts }: Chart): unknown {
  return [metadata.name, metadata.dependencies?.map(({ name }) => name), subcharts.map(choiceOf)];
}

/** Configures one chart for many targets, sharing the work between those with the same values or subcharts. */
export class Configurer {
  readonly #chart: Chart;
  readonly #files: BundleFiles;
  readonly #dependencies = new Dependencies();
  readonly #parsedYaml = new ParsedYaml();
  readonly #schemas = new Map<string, ValuesSchema>();
  readonly #compiled = new LRUCache<string, CompiledChart>({ max: MOST_SUBCHART_CHOICES });
  readonly #configurations = new LRUCache<string, Configuration>({
    max: MOST_VALUE_SETS,
    maxSize: 4 * MIB,
    sizeCalculation: (_configuration, key) => key.length,
  });

  constructor(chart: Chart, files: BundleFiles) {
    this.#chart = withOwnValues(chart);
    this.#files = files;
  }

  async configure({ values, valueFlags }: ResolvedTarget, checkTime: () => void): Promise<Configuration> {
    if (valueFlags.length > 0) return this.#configure(applyValueFlags(values, valueFlags), checkTime);
    const key = stringifyExactJson(values);
    const configuration = this.#configurations.get(key) ?? (await this.#configure(values, checkTime));
    this.#configurations.set(key, configuration);
    return configuration;
  }

  async #configure(given: JsonMap, checkTime: () => void): Promise<Configuration> {
    throwIfAny(missingDependencies(this.#chart, given));
    const enabled = this.#dependencies.enabled(this.#chart, given);
    const choice = JSON.stringify(choiceOf(enabled));
    const compiled =
      this.#compiled.get(choice) ?? new CompiledChart(withImports(enabled), this.#files, this.#parsedYaml);
    this.#compiled.set(choice, compiled);
    const values = coalesce(compiled.chart, unshared(given));
    const warnings = await withLazyModules(() => this.#checkValues(compiled, values, checkTime));
    return { compiled, values, warnings };
  }

  /** Throws with every violation of a schema. Gives warnings about what could not be checked. */
  #checkValues({ members }: CompiledChart, values: JsonMap, checkTime: () => void): Problem[] {
    const [problems, warnings]: [Problem[], Set<Problem>] = [[], new Set()];
    for (const { chart, valuesPath } of members) {
      if (!chart.hasSchema) continue;
      const schema = this.#schemas.get(chart.folder) ?? new (schemaModule().ValuesSchema)(chart.folder, this.#files);
      this.#schemas.set(chart.folder, schema);
      problems.push(...schema.problemsOf(valueAt(values, ...valuesPath) as JsonMap, valuesPath, checkTime));
      for (const warning of schema.warnings) warnings.add(warning);
    }
    throwIfAny(problems);
    return [...warnings];
  }
}

import { decodeText } from '../../base/decode.ts';
import type { JsonMap } from '../../base/json.ts';
import { InputError, type Problem, throwIfAny } from '../../base/problem.ts';
import { compareText } from '../../base/text.ts';
import type { BundleFiles } from '../../bundle/bundle.ts';
import { HOOK_ANNOTATION } from '../../kube/metadata.ts';
import { Run, type Struct, TemplateSet, typed, type ValueMap } from '../../template/index.ts';
import type { RenderContext } from '../format.ts';
import type { Chart } from './chart/chart.ts';
import { helmFunctions } from './functions/index.ts';
import { ParsedYaml } from './functions/parsed-yaml.ts';
import type { Host } from './host.ts';
import type { Member } from './member.ts';
import { chartObject } from './objects/chart-object.ts';
import { filesObject } from './objects/files.ts';
import { VALUES } from './objects/values-type.ts';
import { Scopes } from './scopes.ts';

interface TemplateFile {
  name: string;
  member: Member;
  /** `.Template` */
  template: ValueMap;
  mentionsHook: boolean;
}

export interface RenderInputs extends Pick<RenderContext, 'clock'> {
  now(): Date;
  host: Omit<Host, 'scopeOf' | 'parseYaml'>;
  /** Coalesced, so that each subchart has a map of its own in them. */
  values: JsonMap;
  capabilities: Struct;
}

/** One run of a template file. */
export interface Printed {
  name: string;
  text: string;
  /** How many random values it asked for. */
  draws: number;
  /** Whether it read `.Release.IsInstall` or `.Release.IsUpgrade`. */
  readsAction: boolean;
  changesValues: boolean;
  /** Whether it called `fail`, or `required` without a value, as an upgrade. */
  hasUnmetDemand: boolean;
}

const isPartial = (path: string): boolean => /(?:^|\/)_[^/]*$/.test(path);
const depthOf = (path: string): number => path.split('/').length;

/** A chart with one choice of subcharts, parsed once and then run for any number of targets. */
export class CompiledChart {
  /** With its imports applied. */
  readonly chart: Chart;
  /** Parents before their subcharts. */
  readonly members: Member[] = [];
  readonly #templates = new TemplateSet(helmFunctions);
  readonly #parsedYaml: ParsedYaml;
  /** In the order in which they run. */
  readonly #files = new Map<string, TemplateFile>();
  /** Indexes into the files. */
  readonly #outputOrder: number[];
  #partialsMentionHook = false;

  constructor(chart: Chart, files: BundleFiles, parsedYaml = new ParsedYaml()) {
    this.chart = chart;
    this.#parsedYaml = parsedYaml;
    const read = (path: string): Uint8Array => files.get(path) as Uint8Array;
    this.#addMember(chart, chart.metadata.name, [], read);
    const sources = this.members.flatMap((member) =>
      member.chart.templates
        .filter((path) => member.chart.metadata.type !== 'library' || isPartial(path))
        .map((path) => ({ member, name: `${member.path}/${path}`, stored: member.chart.folder + path })),
    );
    // The last definition of a name wins, so a parent's beats its subchart's.
    sources.sort(({ name: left }, { name: right }) => depthOf(right) - depthOf(left) || compareText(right, left));
    const problems: Problem[] = [];
    for (const { member, name, stored } of sources) {
      try {
        const source = decodeText(read(stored), name);
        this.#templates.add(name, source);
        const mentionsHook = source.includes(HOOK_ANNOTATION);
        const template = typed({ Name: name, BasePath: `${member.path}/templates` }, VALUES);
        if (isPartial(name)) this.#partialsMentionHook ||= mentionsHook;
        else this.#files.set(name, { name, member, template, mentionsHook });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(...error.problems);
      }
    }
    throwIfAny(problems);
    this.#outputOrder = [...[...this.#files.keys()].entries()]
      .filter(([, name]) => !name.endsWith('NOTES.txt'))
      .sort(([, left], [, right]) => compareText(left, right))
      .map(([index]) => index);
  }

  /** Runs every template, as for an install. Gives the manifests in order of path. Call it inside withLazyModules. */
  render(inputs: RenderInputs): Printed[] {
    const printed = this.#running(inputs, (print) => [...this.#files.values()].map((file) => print(file)));
    return this.#outputOrder.map((index) => printed[index] as Printed);
  }

  /**
   * Runs again, with `host.upgrade` set, the templates that asked for the action during the install and may give a
   * hook. Those that changed the values run too, since later ones see the change. Undefined stands for a failure.
   */
  renderAsUpgrade(inputs: RenderInputs, install: readonly Printed[]): Map<string, Printed | undefined> {
    const byName = new Map(install.map((printed) => [printed.name, printed]));
    return this.#running(inputs, (print) => {
      const upgrade = new Map<string, Printed | undefined>();
      for (const file of this.#files.values()) {
        const before = byName.get(file.name);
        if (!before?.readsAction && !before?.changesValues) continue;
        try {
          const again = print(file);
          // Random calls are identified by their order, so with more or fewer of them a hook could get a Secret's
          // value.
          const isShifted = again.draws > 0 && again.draws !== before.draws;
          if (before.readsAction) upgrade.set(file.name, isShifted ? print(file, `${file.name} (upgrade)`) : again);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          if (before.readsAction) upgrade.set(file.name, undefined);
        }
      }
      return upgrade;
    });
  }

  /** Whether the template, or one that it may include, has the hook annotation in its source. */
  mentionsHook(name: string): boolean {
    return this.#partialsMentionHook || this.#files.get(name)?.mentionsHook === true;
  }

  #running<Result>(
    { host, values, capabilities, ...options }: RenderInputs,
    work: (print: (file: TemplateFile, drawsAs?: string) => Printed) => Result,
  ): Result {
    const { drawer, upgrade } = host;
    const scopes = new Scopes(this.members[0] as Member, values, capabilities, host);
    const scopeOf = (name: string): ValueMap | undefined => {
      const file = this.#files.get(name);
      return file && scopes.of(file.member);
    };
    const run = new Run<Host>(this.#templates, {
      ...options,
      host: { ...host, scopeOf, parseYaml: this.#parsedYaml.parserForRun() },
      countSideEffects: () =>
        drawer.requests + scopes.templateReads + scopes.actionReads + (upgrade?.unmetDemands ?? 0),
    });
    try {
      return work(({ name, member, template }, drawsAs = name) => {
        const scope = scopes.startFile(member, template, run);
        const { requests } = drawer;
        const { actionReads } = scopes;
        const changes = run.changes.toTracked;
        const demands = upgrade?.unmetDemands;
        const text = drawer.inFile(drawsAs, () => run.execute(name, scope));
        return {
          name,
          text,
          draws: drawer.requests - requests,
          readsAction: scopes.actionReads > actionReads,
          changesValues: run.changes.toTracked > changes,
          hasUnmetDemand: upgrade?.unmetDemands !== demands,
        };
      });
    } finally {
      run.changes.undo();
    }
  }

  #addMember(chart: Chart, path: string, valuesPath: string[], read: (path: string) => Uint8Array): Member {
    const Files = filesObject(chart.files.map((file) => [file, read(chart.folder + file)]));
    const builtIns = { Chart: chartObject(chart.metadata, valuesPath.length === 0), Files };
    const member: Member = { chart, path, valuesPath, children: [], builtIns };
    this.members.push(member);
    for (const subchart of chart.subcharts) {
      const { name } = subchart.metadata;
      member.children.push(this.#addMember(subchart, `${path}/charts/${name}`, [...valuesPath, name], read));
    }
    return member;
  }
}

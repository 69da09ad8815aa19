import type { BundleFiles } from '../../bundle/bundle.ts';
import { decodeText } from '../../kube/decode.ts';
import { getKey, type JsonMap, setKey } from '../../kube/json.ts';
import { InputError, type Problem, throwIfAny } from '../../kube/problem.ts';
import { compareText } from '../../kube/text.ts';
import { int, Run, type Struct, TemplateSet, typed, type Value, type ValueMap, watch } from '../../template/index.ts';
import type { RenderContext } from '../format.ts';
import type { Chart } from './chart/chart.ts';
import { helmFunctions } from './functions/index.ts';
import type { Host } from './host.ts';
import { chartObject } from './objects/chart-object.ts';
import { filesObject } from './objects/files.ts';
import { NESTED_VALUES, VALUES } from './objects/values-type.ts';

/** One enabled chart of the tree. */
export interface Member {
  chart: Chart;
  /** The keys that lead from the root's values to this chart's. */
  valuesPath: string[];
  /** Such as `shop/charts/db`. */
  path: string;
  children: Member[];
  builtIns: { Chart: ValueMap; Files: ValueMap };
}

interface TemplateFile {
  name: string;
  member: Member;
  /** `.Template` */
  template: ValueMap;
}

export interface RenderInputs extends Pick<RenderContext, 'clock'> {
  now(): Date;
  host: Omit<Host, 'scopeOf'>;
  /** Coalesced, so that each subchart has a map of its own in them. */
  values: JsonMap;
  capabilities: Struct;
}

const isPartial = (path: string): boolean => /(?:^|\/)_[^/]*$/.test(path);
const depthOf = (path: string): number => path.split('/').length;

/** `.Template` is all that differs from file to file, so only a call that reads it must be repeated for each. */
function setTemplate(scope: ValueMap, template: Value, reads: { count: number }): void {
  let current = template;
  Object.defineProperty(scope, 'Template', {
    enumerable: true,
    configurable: true,
    get(): Value {
      reads.count++;
      return current;
    },
    set(value: Value): void {
      current = value;
    },
  });
}

/** A chart with one choice of subcharts, parsed once and then run for any number of targets. */
export class CompiledChart {
  /** With its imports applied. */
  readonly chart: Chart;
  /** Parents before their subcharts. */
  readonly members: Member[] = [];
  readonly #templates = new TemplateSet(helmFunctions);
  /** In the order in which they run. */
  readonly #files = new Map<string, TemplateFile>();
  readonly #outputOrder: string[];

  constructor(chart: Chart, files: BundleFiles) {
    this.chart = chart;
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
        this.#templates.add(name, decodeText(read(stored), name));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(...error.problems);
      }
      const template = typed({ Name: name, BasePath: `${member.path}/templates` }, VALUES);
      if (!isPartial(name)) this.#files.set(name, { name, member, template });
    }
    throwIfAny(problems);
    this.#outputOrder = [...this.#files.keys()].filter((name) => !name.endsWith('NOTES.txt')).sort(compareText);
  }

  /** The text of every manifest template, in order of path. Call it inside withLazyModules. */
  render({ host, values, capabilities, ...options }: RenderInputs): [name: string, text: string][] {
    const scopes = this.#scopes(values, capabilities, host);
    const scopeOf = (name: string): ValueMap | undefined => {
      const file = this.#files.get(name);
      return file && scopes.get(file.member);
    };
    const templateReads = { count: 0 };
    const hostEffects = (): number => host.drawer.requests + templateReads.count;
    const run = new Run<Host>(this.#templates, { ...options, host: { ...host, scopeOf }, hostEffects });
    // A template may put anything in place of `.Values`, and that keeps its own type.
    const givenValues = new Map([...scopes].map(([member, { Values }]) => [member, Values as ValueMap]));
    const texts = new Map<string, string>();
    let previous: Member | undefined;
    try {
      for (const { name, member, template } of this.#files.values()) {
        const scope = scopes.get(member) as ValueMap;
        const own = [scope, givenValues.get(member) as ValueMap];
        setTemplate(scope, template, templateReads);
        // The types of a subchart's maps depend on whose templates are running.
        if (member !== previous) run.calls?.forget();
        previous = member;
        for (const map of own) typed(map, VALUES);
        texts.set(
          name,
          host.drawer.inFile(name, () => run.execute(name, scope)),
        );
        if (member.valuesPath.length > 0) for (const map of own) typed(map, NESTED_VALUES);
      }
    } finally {
      run.changes.undo();
    }
    return this.#outputOrder.map((name) => [name, texts.get(name) as string]);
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

  /** The `$` of each chart's templates. */
  #scopes(rootValues: JsonMap, Capabilities: Struct, { target }: RenderInputs['host']): Map<Member, ValueMap> {
    const Release = {
      Name: target.releaseName,
      Namespace: target.namespace,
      Service: 'Helm',
      Revision: int(1),
      IsInstall: true,
      IsUpgrade: false,
    };
    const scopes = new Map<Member, ValueMap>();
    const addScope = (member: Member, values: JsonMap): ValueMap => {
      const Subcharts: ValueMap = {};
      for (const child of member.children) {
        const { name } = child.chart.metadata;
        setKey(Subcharts, name, addScope(child, getKey(values, name) as JsonMap));
      }
      const Values = typed(values, values === rootValues ? VALUES : NESTED_VALUES);
      const { Chart, Files } = member.builtIns;
      const scope = { Chart, Files, Release, Capabilities, Values, Subcharts, Template: null };
      scopes.set(member, scope);
      return scope;
    };
    watch(addScope(this.members[0] as Member, rootValues));
    return scopes;
  }
}

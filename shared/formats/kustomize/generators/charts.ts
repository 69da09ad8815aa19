// helmCharts, rendered by the helm format. This file is loaded only for a build that has one.
import { isMap, type JsonMap } from '../../../base/json.ts';
import { InputError } from '../../../base/problem.ts';
import { mergeValues, readValues, withFloats } from '../../../config/values.ts';
import { hookEventsOf } from '../../../kube/metadata.ts';
import type { SourcedObject } from '../../../kube/object.ts';
import { withOriginalIdentity } from '../../../kube/original-identity.ts';
import type { Generated, Plan, PlanContext, Planner } from '../../format.ts';
import { helmFormat } from '../../helm/format.ts';
import { type Kept, type KeptValue, keptIn, toGenerated } from '../../helm/generated/record.ts';
import { isReference } from '../../step.ts';
import { pathIn } from '../layout.ts';
import { invalid } from '../read/decoders.ts';
import type { ChartEntry } from '../read/fields.ts';
import { at, below, refuse } from '../read/place.ts';
import { notPulled, type Reader } from '../read/reader.ts';
import { chartFolderOf } from './chart-folder.ts';

export interface OpenedChart {
  planner: Planner;
  crds: readonly SourcedObject[];
}

/** Ties a generated value to its entry of `helmCharts`. */
type Tagged<Item> = Item & { release?: string };

async function openChart({ tree }: Reader, folder: string): Promise<OpenedChart> {
  const files = new Map(
    tree.filesUnder(folder).map((path) => [path.slice(folder ? folder.length + 1 : 0), tree.read(path) as Uint8Array]),
  );
  const contents = await helmFormat.unpack({ files, origin: 'folder' });
  return {
    planner: await helmFormat.open({ ...contents, digest: folder, format: 'helm', emptyFiles: [], valuesFiles: [] }),
    crds: contents.resources,
  };
}

/** Kustomize's merge: a null removes the key, and so leaves the chart's own default in force. */
function overlaid(base: JsonMap, over: JsonMap): JsonMap {
  const kept = Object.entries(base).filter(([key]) => !Object.hasOwn(over, key));
  const changed = Object.entries(over).flatMap(([key, value]) => {
    const under = base[key];
    return value === null ? [] : [[key, isMap(value) ? overlaid(isMap(under) ? under : {}, value) : value]];
  });
  return Object.fromEntries([...kept, ...changed]);
}

/** The items with this tag or, if the entry has moved, those of the same release. Untagged ones come from the helm format. */
function ownedBy<Item>(items: readonly Tagged<Item>[], tag: string): Tagged<Item>[] {
  const release = tag.slice(0, tag.indexOf('@') + 1);
  const tags = items.map((item) => item.release);
  const own = tags.includes(tag) ? tag : tags.find((other) => other?.startsWith(release));
  return items.filter((item) => item.release === own);
}

/** Renders the charts of one build, and keeps all their generated values in one record. */
export class ChartRenders {
  readonly #reader: Reader;
  readonly #opened: Map<string, Promise<OpenedChart>>;
  readonly #context: PlanContext;
  readonly #before: Kept;
  readonly #newcomers: ReadonlySet<string>;
  readonly #plans = new Map<string, Plan>();

  /** `opened` belongs to the bundle. The entries that `newcomers` names start with no values. */
  constructor(
    reader: Reader,
    opened: Map<string, Promise<OpenedChart>>,
    context: PlanContext,
    newcomers: ReadonlySet<string>,
  ) {
    this.#newcomers = newcomers;
    this.#reader = reader;
    this.#opened = opened;
    this.#context = context;
    this.#before = keptIn(context.generated);
  }

  async render(chart: ChartEntry, folder: string): Promise<SourcedObject[]> {
    const { path, remote } = chartFolderOf(this.#reader, folder, chart);
    if (!this.#reader.tree.isFolder(path))
      return remote
        ? notPulled(remote)
        : refuse('missing-file', `there is no chart at ${path}, and no repo to pull it from`);
    const context = await this.#contextFor(chart, folder, path);
    try {
      const opening = this.#opened.get(path) ?? openChart(this.#reader, path);
      this.#opened.set(path, opening);
      const { planner, crds } = await opening;
      const plan = await planner(context);
      this.#plans.set(context.tag, plan);
      return plan.steps.flatMap(({ resource: { manifest }, source }) => {
        if (isReference(manifest)) return chart.includeCRDs ? (crds[manifest.index] ?? []) : [];
        const events = hookEventsOf(manifest);
        const isSkipped = chart.skipHooks
          ? events.length > 0
          : chart.skipTests && events.some((event) => event.startsWith('test'));
        return isSkipped ? [] : withOriginalIdentity({ object: manifest, source }, context.target.namespace);
      });
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      // Templates are named by their chart already, and files such as Chart.yaml are not.
      const inChart = (file: string | undefined): string | undefined =>
        file && this.#reader.exists(pathIn(path, file)) ? pathIn(path, file) : file;
      throw new InputError(
        cause.problems.map((problem) => ({ ...problem, file: inChart(problem.file) })),
        { cause },
      );
    }
  }

  /** The entries that were taken for one that had moved, and so took its values, though it is still there. */
  sharingEntries(): Set<string> {
    const inUse = [...this.#plans].flatMap(([tag, { generated }]) =>
      keptIn(generated).values.flatMap(({ call, material }) =>
        call === undefined ? [] : { tag, text: material.text },
      ),
    );
    const stored: readonly Tagged<KeptValue>[] = this.#before.values;
    const [known, owners] = [new Set(stored.map(({ release }) => release)), Map.groupBy(inUse, ({ text }) => text)];
    const storedTexts = new Set(stored.map(({ material }) => material.text));
    const sharing = [...owners].flatMap(([text, uses]) => {
      const tags = [...new Set(uses.map(({ tag }) => tag))];
      const keeper = tags.find((tag) => known.has(tag)) ?? tags[0];
      return storedTexts.has(text) ? tags.filter((tag) => tag !== keeper && !known.has(tag)) : [];
    });
    return new Set(sharing);
  }

  /** What the charts add to the build's plan. */
  outcome(): Omit<Plan, 'steps'> {
    const plans = [...this.#plans.values()];
    const kept = [...this.#plans].map(([release, plan]) => ({ release, ...keptIn(plan.generated) }));
    const values = kept.flatMap(({ release, values: own }) => own.map((value) => ({ ...value, release })));
    const adoptedFields = kept.flatMap(({ release, adoptedFields: own = [] }) =>
      own.map((field) => ({ ...field, release })),
    );
    const texts = new Set(values.map(({ material }) => material.text));
    const unused = [
      ...values.filter(({ call }) => call === undefined),
      ...this.#before.values.filter(({ material }) => !texts.has(material.text)),
    ];
    const used = values.filter(({ call }) => call !== undefined);
    return {
      warnings: plans.flatMap(({ warnings }) => warnings),
      generated: toGenerated(
        { values: used, ...(adoptedFields.length > 0 && { adoptedFields }) },
        unused,
        this.#context.generated,
      ),
      drewFresh: plans.some(({ drewFresh }) => drewFresh),
      doubts: plans.flatMap(({ doubts = [] }) => doubts),
      adopted: plans.flatMap(({ adopted = [] }) => adopted),
    };
  }

  async #contextFor(chart: ChartEntry, folder: string, path: string): Promise<PlanContext & { tag: string }> {
    const { target, previous } = this.#context;
    if (chart.nameTemplate?.includes('{{'))
      invalid(below(chart.place, 'nameTemplate'), 'is a template, which may differ at each render; set releaseName');
    const releaseName = chart.releaseName || chart.nameTemplate || 'release-name';
    const namespace = chart.namespace || target.namespace;
    let tag = `${chart.namespace ?? ''}/${releaseName}/${chart.name}@${folder}`;
    while (this.#plans.has(tag)) tag += '+';
    const cluster = {
      ...target.cluster,
      kubeVersion: chart.kubeVersion || target.cluster.kubeVersion,
      apiVersions: [...target.cluster.apiVersions, ...(chart.apiVersions ?? [])],
    };
    const values = await this.#valuesOf(chart, folder, path);
    this.#context.noteValues(values);
    return {
      ...this.#context,
      // Another build must not find this one's caches half filled.
      giveWay: undefined,
      tag,
      target: { ...target, file: undefined, releaseName, namespace, cluster, values, valueFlags: [] },
      generated: this.#generatedFor(tag),
      previous: previous && chart.namespace ? { ...previous, namespace } : previous,
      ...(this.#newcomers.has(tag) && { generated: undefined, previous: undefined }),
    };
  }

  #generatedFor(tag: string): Generated | undefined {
    const { generated } = this.#context;
    const { values, adoptedFields = [] } = this.#before;
    const own = { values: ownedBy(values, tag), adoptedFields: ownedBy(adoptedFields, tag) };
    return generated && toGenerated(own, []);
  }

  async #valuesOf(chart: ChartEntry, folder: string, path: string): Promise<JsonMap> {
    const read = async (file: string, content: Uint8Array): Promise<JsonMap> =>
      readValues(file, await this.#context.decrypt(file, content));
    const named = await Promise.all(
      [chart.valuesFile, ...(chart.additionalValuesFiles ?? [])].map(async (entry) => {
        if (!entry?.text) return undefined;
        const { file, content } = await at(entry.place, () => this.#reader.file(folder, entry.text));
        return read(file, content);
      }),
    );
    const defaults = this.#reader.tree.read(pathIn(path, 'values.yaml'));
    const [first = defaults ? await read(pathIn(path, 'values.yaml'), defaults) : {}, ...additional] = named;
    const inline = withFloats(chart.valuesInline ?? {});
    const merge = {
      override: (): JsonMap => overlaid(first, inline),
      merge: (): JsonMap => overlaid(inline, first),
      replace: (): JsonMap => inline,
    }[chart.valuesMerge ?? 'override'];
    return additional.reduce<JsonMap>(
      (all, more) => mergeValues(all, more ?? {}),
      Object.keys(inline).length > 0 ? merge() : first,
    );
  }
}

import { Budget, checkSize } from './budget.ts';
import { CallCache, type Dependence } from './call-cache.ts';
import { Changes } from './changes.ts';
import type { Operand } from './exec/context.ts';
import { Failure, reported } from './failure.ts';
import type { StatementCache } from './statement-cache.ts';
import type { Template, TemplateSet } from './template-set.ts';
import type { Value } from './value.ts';

const MAX_DEPTH = 1000;

export interface RunOptions<Host> {
  /** State for the host's own functions. */
  host: Host;
  /** The time that templates see. It is asked for only when one looks. */
  now(): Date;
  /** Real milliseconds, for the time limit. */
  clock(): number;
  /** Lets a repeated call be answered without running it, if the values in its dot were given to `watch`. */
  dependence?: Dependence;
}

/** One render: any number of executions that share a budget and see each other's changes to values. */
export class Run<Host = unknown> {
  readonly host: Host;
  readonly now: () => Date;
  readonly budget: Budget;
  readonly changes = new Changes();
  readonly calls: CallCache | undefined;
  /** A host that gives `dependence` may set this, to one that has only seen runs with the same watched values. */
  statements: StatementCache | undefined = undefined;
  /** Set by `break` or `continue` until its loop has seen it. */
  jump: 'break' | 'continue' | undefined = undefined;
  private readonly templates: TemplateSet;
  /** What the texts that are being executed have defined. */
  private shadows: ReadonlyMap<string, Template> | undefined = undefined;
  private depth = 0;
  private outputLength = 0;

  constructor(templates: TemplateSet, { host, now, clock, dependence }: RunOptions<Host>) {
    this.templates = templates;
    this.host = host;
    this.now = () => {
      this.calls?.countRead();
      return now();
    };
    this.budget = new Budget(clock);
    this.calls = dependence && new CallCache(this.changes, dependence);
  }

  /** Runs a named template. A function may call this too; the outermost call throws InputError. */
  execute(name: string, dot: Value): string {
    if (this.depth > 0) return this.enter(this.find(name), dot);
    try {
      const output = this.enter(this.find(name), dot);
      this.outputLength += output.length;
      checkSize(this.outputLength);
      return output;
    } catch (error) {
      throw reported(error, name);
    }
  }

  /** For functions: runs text as a template. What it defines shadows other templates until it ends. */
  executeText(text: string, dot: Value): string {
    if (!text.includes('{{')) return text;
    const { main, defined } = this.templates.parseText(text);
    const outer = this.shadows;
    if (defined.size > 0) {
      const visible = [...defined].filter(([name, template]) => !template.definition.isBlank || !this.lookUp(name));
      this.shadows = new Map([...(outer ?? []), ...visible]);
    }
    try {
      return this.enter(main, dot);
    } finally {
      this.shadows = outer;
    }
  }

  /** Whether the watched values and the set of templates are as they were when the run began. */
  isUndisturbed(): boolean {
    return this.changes.toWatched === 0 && this.shadows === undefined;
  }

  /** A count that stands still while templates depend on nothing but the watched values. */
  dependence(): number {
    return this.calls ? this.calls.effects() + this.calls.reads() : Number.NaN;
  }

  private lookUp(name: string): Template | undefined {
    return this.shadows?.get(name) ?? this.templates.get(name);
  }

  private find(name: string): Template {
    const template = this.lookUp(name);
    if (template) return template;
    throw new Failure(`no template ${JSON.stringify(name.slice(0, 200))} is defined`);
  }

  private enter(template: Template, dot: Value): string {
    if (this.depth > MAX_DEPTH) throw new Failure(`templates are nested too deeply, past ${MAX_DEPTH} calls`);
    this.budget.step();
    const calls = this.shadows === undefined ? this.calls : undefined;
    const known = calls?.find(template, dot);
    if (known !== undefined) return known;
    const effectsBefore = calls?.effects();
    const readsBefore = calls?.reads();
    this.depth++;
    try {
      const variables: Operand[] = new Array(template.definition.slotCount);
      variables[0] = dot ?? undefined;
      const output = template.body()(variables[0], variables, this);
      checkSize(output.length);
      if (calls && calls.effects() === effectsBefore) calls.keep(template, dot, output, calls.reads() !== readsBefore);
      return output;
    } finally {
      this.depth--;
    }
  }
}

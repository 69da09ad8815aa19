import type { Changes } from './changes.ts';
import type { Template } from './template-set.ts';
import { goTypeOf, type Value, type ValueMap } from './value.ts';
import { type Container, isContainer, isSteady } from './watched.ts';

/** Counts, kept by the host, of what makes a template's text depend on more than the watched values. */
export interface Dependence {
  /** Times that the host changed its state for a template, or gave one something that may differ at the next call. */
  effects(): number;
  /** Times that it gave one something that may differ in the next run. */
  reads(): number;
}

interface Call {
  dot: Value;
  /** Set for a dot that was made for the call, such as `dict "context" $`, and so is known by its contents. */
  entries: [key: string, value: Value][] | undefined;
  output: string;
  isOfThisRun: boolean;
}

const MOST_CALLS_OF_A_TEMPLATE = 16;
const MOST_ENTRIES = 8;
const LONGEST_OUTPUT = 64 * 1024;

function isSameCall({ dot: earlier, entries }: Call, dot: Value): boolean {
  if (entries === undefined) return Object.is(earlier, dot);
  if (!isContainer(dot)) return false;
  for (const [key, value] of entries) if (!Object.is((dot as ValueMap)[key], value)) return false;
  const isSameType = Array.isArray(dot) === Array.isArray(earlier) && goTypeOf(dot) === goTypeOf(earlier);
  return isSameType && Object.keys(dot).length === entries.length;
}

/**
 * What the calls of one run gave. A chart asks for its names and labels hundreds of times, with the same dot.
 *
 * A template can reach nothing but its dot and the host. So a call is kept if it had no effects and all that its dot
 * leads to is watched, and every call is forgotten when something watched changes.
 */
export class CallCache {
  private readonly calls = new Map<Template, Call[]>();
  private readonly changes: Changes;
  private readonly host: Dependence;
  private changesSeen = 0;
  private ownReads = 0;

  constructor(changes: Changes, host: Dependence) {
    this.changes = changes;
    this.host = host;
  }

  /** A count that only a call with effects moves. */
  effects(): number {
    return this.changes.toWatched + this.host.effects();
  }

  /** A count that moves when a template is given something that may differ in the next run. */
  reads(): number {
    return this.ownReads + this.host.reads();
  }

  countRead(): void {
    this.ownReads++;
  }

  forget(): void {
    this.calls.clear();
    this.changesSeen = this.changes.toWatched;
  }

  find(template: Template, dot: Value): string | undefined {
    if (this.changesSeen !== this.changes.toWatched) this.forget();
    const found = this.calls.get(template)?.find((call) => isSameCall(call, dot));
    if (found?.isOfThisRun) this.countRead();
    return found?.output;
  }

  /** For a call that had no effects. */
  keep(template: Template, dot: Value, output: string, isOfThisRun: boolean): void {
    if (output.length > LONGEST_OUTPUT) return;
    const entries = isSteady(dot) ? undefined : this.steadyEntries(dot as Container);
    if (entries === null) return;
    const calls = this.calls.get(template);
    const call = { dot, entries, output, isOfThisRun };
    if (calls === undefined) this.calls.set(template, [call]);
    else if (calls.length < MOST_CALLS_OF_A_TEMPLATE) calls.push(call);
  }

  /** Null if the call may have changed the dot, or if its contents could change unseen. */
  private steadyEntries(dot: Container): Call['entries'] | null {
    const entries = Object.entries(dot);
    const isUsable = entries.length > 0 && entries.length <= MOST_ENTRIES && !this.changes.has(dot);
    return isUsable && entries.every(([, value]) => isSteady(value)) ? entries : null;
  }
}

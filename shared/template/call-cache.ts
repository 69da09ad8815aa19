import type { Changes } from './changes.ts';
import type { Template } from './template-set.ts';
import { goTypeOf, type Value, type ValueMap } from './value.ts';
import { type Container, isContainer, isWatched } from './watched.ts';

interface Call {
  dot: Value;
  /** Set for a dot that was made for the call, such as `dict "context" $`, and so is known by its contents. */
  entries: [key: string, value: Value][] | undefined;
  output: string;
}

const MOST_CALLS_OF_A_TEMPLATE = 16;
const MOST_ENTRIES = 8;
const LONGEST_OUTPUT = 64 * 1024;

function isSteady(value: Value): boolean {
  return !isContainer(value) || isWatched(value);
}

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
  private readonly hostEffects: () => number;
  private changesSeen = 0;

  constructor(changes: Changes, hostEffects: () => number) {
    this.changes = changes;
    this.hostEffects = hostEffects;
  }

  /** A count that only a call with effects moves. */
  effects(): number {
    return this.changes.toWatched + this.hostEffects();
  }

  forget(): void {
    this.calls.clear();
    this.changesSeen = this.changes.toWatched;
  }

  find(template: Template, dot: Value): string | undefined {
    if (this.changesSeen !== this.changes.toWatched) this.forget();
    return this.calls.get(template)?.find((call) => isSameCall(call, dot))?.output;
  }

  /** For a call that had no effects. */
  keep(template: Template, dot: Value, output: string): void {
    if (output.length > LONGEST_OUTPUT) return;
    const entries = isSteady(dot) ? undefined : this.steadyEntries(dot as Container);
    if (entries === null) return;
    const calls = this.calls.get(template);
    if (calls === undefined) this.calls.set(template, [{ dot, entries, output }]);
    else if (calls.length < MOST_CALLS_OF_A_TEMPLATE) calls.push({ dot, entries, output });
  }

  /** Null if the call may have changed the dot, or if its contents could change unseen. */
  private steadyEntries(dot: Container): Call['entries'] | null {
    const entries = Object.entries(dot);
    const isUsable = entries.length > 0 && entries.length <= MOST_ENTRIES && !this.changes.has(dot);
    return isUsable && entries.every(([, value]) => isSteady(value)) ? entries : null;
  }
}

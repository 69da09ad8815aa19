import type { Changes } from './changes.ts';
import { hasDeferredKeys } from './long-keys.ts';
import { type Container, isContainer, isImmutableOrTracked } from './tracked.ts';
import { goTypeOf, type Value, type ValueMap } from './value.ts';

interface Contents {
  keys: string[];
  values: Value[];
}

interface Call {
  dot: Value;
  /**
   * Set for a dot that was built for the call, such as `dict "context" $`. It is compared by contents, not by identity.
   */
  contents: Contents | undefined;
  output: string;
}

const MOST_CALLS_OF_A_TEMPLATE = 16;
const MOST_ENTRIES = 8;
const LONGEST_OUTPUT = 64 * 1024;

function isSameCall({ dot: earlier, contents }: Call, dot: Value): boolean {
  if (contents === undefined) return Object.is(earlier, dot);
  if (!isContainer(dot)) return false;
  const { keys, values } = contents;
  for (let at = 0; at < keys.length; at++)
    if (!Object.is((dot as ValueMap)[keys[at] as string], values[at])) return false;
  const isSameType = Array.isArray(dot) === Array.isArray(earlier) && goTypeOf(dot) === goTypeOf(earlier);
  return isSameType && Object.keys(dot).length === keys.length;
}

/**
 * The output of the template calls of one run. A chart asks for its names and labels hundreds of times, with the same dot.
 *
 * A template can reach nothing but its dot and the host. So a call is kept if it had no side effects and its dot is
 * tracked, and every call is forgotten when a tracked value changes.
 */
export class CallCache {
  /** By template. */
  private readonly calls = new Map<object, Call[]>();
  private readonly changes: Changes;
  private readonly hostSideEffects: () => number;
  private changesSeen = 0;

  constructor(changes: Changes, hostSideEffects: () => number) {
    this.changes = changes;
    this.hostSideEffects = hostSideEffects;
  }

  /** A count that rises during any call that has side effects. */
  sideEffects(): number {
    return this.changes.toTracked + this.hostSideEffects();
  }

  forget(): void {
    this.calls.clear();
    this.changesSeen = this.changes.toTracked;
  }

  find(template: object, dot: Value): string | undefined {
    if (this.changesSeen !== this.changes.toTracked) this.forget();
    const calls = this.calls.get(template);
    if (calls) for (const call of calls) if (isSameCall(call, dot)) return call.output;
    return undefined;
  }

  /** For a call that had no side effects. */
  keep(template: object, dot: Value, output: string): void {
    const calls = this.calls.get(template);
    if (output.length > LONGEST_OUTPUT || calls?.length === MOST_CALLS_OF_A_TEMPLATE) return;
    const contents = isImmutableOrTracked(dot) ? undefined : this.comparableContents(dot as Container);
    if (contents === null) return;
    if (calls === undefined) this.calls.set(template, [{ dot, contents, output }]);
    else calls.push({ dot, contents, output });
  }

  /** Null if the call may have changed the dot, or if its contents could change without being counted. */
  private comparableContents(dot: Container): Contents | null {
    if (hasDeferredKeys(dot)) return null;
    const values = Object.values(dot);
    const isUsable = values.length > 0 && values.length <= MOST_ENTRIES && !this.changes.has(dot);
    return isUsable && values.every(isImmutableOrTracked) ? { keys: Object.keys(dot), values } : null;
  }
}

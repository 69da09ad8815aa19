const UNBOUND = -1;

/** The variables in view at a point of one template. Each declaration has a slot of its own. */
export class Scope {
  slotCount = 1;
  /** How many loops enclose this point. */
  loops = 0;
  private readonly slots = new Map<string, number | undefined>().set('$', 0);
  /** Each name that came into view, in order, with what it meant before. */
  private readonly history: { name: string; previous: number | undefined }[] = [];

  newSlot(): number {
    return this.slotCount++;
  }

  declare(name: string): number {
    this.bind(name, this.slotCount);
    return this.newSlot();
  }

  /** Go's parser accepts some names that will have no value, such as one of an `if` branch in the `else` branch. */
  mention(name: string): void {
    if (!this.isMentioned(name)) this.bind(name, UNBOUND);
  }

  isMentioned(name: string): boolean {
    return this.slots.get(name) !== undefined;
  }

  slotOf(name: string): number | undefined {
    const slot = this.slots.get(name);
    return slot === UNBOUND ? undefined : slot;
  }

  mark(): number {
    return this.history.length;
  }

  unbindSince(mark: number): void {
    const dropped = this.history.slice(mark);
    this.dropSince(mark);
    for (const { name } of dropped) this.mention(name);
  }

  dropSince(mark: number): void {
    if (mark === this.history.length) return;
    for (const { name, previous } of this.history.splice(mark).reverse()) this.slots.set(name, previous);
  }

  private bind(name: string, slot: number): void {
    this.history.push({ name, previous: this.slots.get(name) });
    this.slots.set(name, slot);
  }
}

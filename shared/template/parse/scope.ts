const UNBOUND = -1;

/** The variables in view at a point of one template. Each declaration has a slot of its own. */
export class Scope {
  slotCount = 1;
  /** How many loops enclose this point. */
  loops = 0;
  private readonly names = ['$'];
  private readonly slots = [0];

  newSlot(): number {
    return this.slotCount++;
  }

  declare(name: string): number {
    this.names.push(name);
    this.slots.push(this.slotCount);
    return this.newSlot();
  }

  /** Go's parser accepts some names that will have no value, such as one of an `if` branch in the `else` branch. */
  mention(name: string): void {
    this.names.push(name);
    this.slots.push(UNBOUND);
  }

  isMentioned(name: string): boolean {
    return this.names.includes(name);
  }

  slotOf(name: string): number | undefined {
    for (let at = this.names.length - 1; at >= 0; at--) {
      if (this.names[at] === name && this.slots[at] !== UNBOUND) return this.slots[at];
    }
    return undefined;
  }

  mark(): number {
    return this.names.length;
  }

  unbindSince(mark: number): void {
    this.slots.fill(UNBOUND, mark);
  }

  dropSince(mark: number): void {
    if (mark === this.names.length) return;
    this.names.length = mark;
    this.slots.length = mark;
  }
}

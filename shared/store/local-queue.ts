import type { Queue } from './ports.ts';

/** A queue inside one process: first in, first out, and a message that is already waiting is not added again. */
export class LocalQueue<Message> implements Queue<Message> {
  readonly #waiting = new Set<string>();
  #order: string[] = [];
  #taken = 0;
  /** Called after each send, to wake a consumer. */
  onSend?: () => void;

  get size(): number {
    return this.#waiting.size;
  }

  async send(messages: readonly Message[]): Promise<void> {
    for (const message of messages) {
      const text = JSON.stringify(message);
      if (!this.#waiting.has(text)) this.#order.push(text);
      this.#waiting.add(text);
    }
    this.onSend?.();
  }

  take(): Message | undefined {
    const text = this.#order[this.#taken++];
    if (text === undefined) {
      [this.#order, this.#taken] = [[], 0];
      return undefined;
    }
    this.#waiting.delete(text);
    return JSON.parse(text);
  }
}

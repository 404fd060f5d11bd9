import {type Channel, printable} from './channel.js';
import {NoBrowserError} from './errors.js';
import type {View} from './types.js';

/** A tab's changes, as they come. Those that come between two calls are merged. */
export class Watch {
  readonly #channel: Channel;
  readonly #handle: number;

  /** @internal */
  constructor(channel: Channel, handle: number) {
    [this.#channel, this.#handle] = [channel, handle];
  }

  /**
   * The next lines that were added, updated and removed, or a new document's outline.
   * Undefined once the watch or its tab has been closed. After `timeoutMs`, it throws a `TimedOutError`.
   */
  async next({signal, ...params}: {timeoutMs?: number; signal?: AbortSignal} = {}): Promise<View | undefined> {
    try {
      const {json, text} = await this.#channel.call<View | null>(this.#handle, 'next', params, signal);
      return json ? printable(json, text) : undefined;
    } catch (error) {
      if (error instanceof NoBrowserError && error.code === 'not_open') return undefined;
      throw error;
    }
  }

  /** Ends it, and any wait for its next change. */
  async close(): Promise<void> {
    await this.#channel.call(this.#handle, 'close', {}).catch((error: unknown) => {
      if (!(error instanceof NoBrowserError)) throw error;
    });
  }

  /** Leaving the loop closes the watch. */
  async *[Symbol.asyncIterator](): AsyncGenerator<View> {
    try {
      for (let view; (view = await this.next()); ) yield view;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

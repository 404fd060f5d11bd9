import {type Channel, errorOf, printable, type Reply} from './channel.js';
import {NoBrowserError, PageFaultError} from './errors.js';
import type {Action, Field, NodeId, Receipt, Step, Tree, View} from './types.js';
import {Watch} from './watch.js';

/** What every call to a page takes. */
export interface CallOptions {
  /** The most tokens to give. */
  budget?: number;
  /** Cancels the call: no further step starts. */
  signal?: AbortSignal;
}

export interface ReadOptions extends CallOptions {
  /** Only this node and all below it. */
  scope?: NodeId;
  /** Only these parts of each node. */
  fields?: Field[];
}

export interface FindOptions extends CallOptions {
  role?: string;
  /** An action that the node offers. */
  action?: Action;
}

export interface DoOptions extends CallOptions {
  /** Throws if a step fails. */
  check?: boolean;
  /** For steps that a model has written: forbids scripts, pictures and local files. */
  confined?: boolean;
}

/** A tab, and what has been shown of it. It takes its calls in order. */
export class Page {
  readonly targetId: string;
  readonly #channel: Channel;
  readonly #handle: number;

  /** @internal */
  constructor(channel: Channel, made: Reply<{targetId: string}>) {
    [this.#channel, this.#handle, this.targetId] = [channel, made.id, made.json.targetId];
  }

  /** The outline, once the page is ready. */
  read(options: ReadOptions = {}): Promise<View> {
    return this.#view('read', options);
  }

  /** The lines that were added, updated and removed since the last read or receipt. */
  changes(options: CallOptions = {}): Promise<View> {
    return this.#view('changes', options);
  }

  /** Begins to watch the tab, from how it is now. The page stays free for other calls. */
  async watch(): Promise<Watch> {
    return new Watch(this.#channel, (await this.#call('watch', {})).id);
  }

  /** Goes on where the latest view was cut. */
  more(options: CallOptions = {}): Promise<View> {
    return this.#view('more', options);
  }

  /** The matching nodes, each in its row or card. */
  find(text?: string, options: FindOptions = {}): Promise<View> {
    return this.#view('find', {text, ...options});
  }

  /** The page as nodes, for a program. */
  async tree(options: Omit<ReadOptions, 'budget'> = {}): Promise<Tree> {
    return (await this.#call<Tree>('tree', options)).json;
  }

  /** Runs steps in order, up to the first that fails. A string is in the words of `ace do`. A failure is in the receipt. */
  do(...steps: (string | Step)[]): Promise<Receipt>;
  do(steps: (string | Step)[], options?: DoOptions): Promise<Receipt>;
  async do(...given: unknown[]): Promise<Receipt> {
    const [steps, options = {}] = (Array.isArray(given[0]) ? given : [given]) as [(string | Step)[], DoOptions?];
    return (await this.#do(steps, options)).json;
  }

  /** What a script comes to, as JSON. A promise is awaited. Any policy forbids it. */
  async evaluate(script: string, {timeoutMs}: Pick<Step, 'timeoutMs'> = {}): Promise<unknown> {
    return (await this.#do([{action: 'eval', text: script, timeoutMs}], {check: true})).json.steps[0]?.value;
  }

  /** A PNG of the viewport or the `full` page. With `marks`, the controls' ids are on it. */
  async screenshot(options: Pick<Step, 'full' | 'marks'> = {}): Promise<Uint8Array> {
    const {pictures: [picture = '']} = await this.#do([{action: 'screenshot', ...options}], {check: true});
    return Buffer.from(picture, 'base64');
  }

  /** Closes the tab, if it is still there. */
  async close(): Promise<void> {
    await this.#call('close', {}).catch((error: unknown) => {
      if (!(error instanceof NoBrowserError || error instanceof PageFaultError)) throw error;
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #call<T>(method: string, {signal, ...params}: CallOptions & object): Promise<Reply<T>> {
    return this.#channel.call(this.#handle, method, params, signal);
  }

  async #view<Params extends CallOptions>(method: string, params: Params): Promise<View> {
    const {json, text} = await this.#call<View>(method, params);
    return printable(json, text);
  }

  async #do(steps: (string | Step)[], {check, ...options}: DoOptions): Promise<Reply<Receipt>> {
    const params = {steps, ...options};
    const reply = await this.#call<Receipt>('do', params);
    const receipt = printable(reply.json, reply.text);
    printable(receipt.view, receipt.view.text);
    if (check && !receipt.ok) throw errorOf(reply, receipt);
    return reply;
  }
}

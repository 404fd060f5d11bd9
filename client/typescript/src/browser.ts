import {Channel, type Reply} from './channel.js';
import {NoBrowserError} from './errors.js';
import {Page} from './page.js';
import type {Launch, Settings, Tab} from './types.js';

/** Tabs that share their cookies, storage and settings. */
export class Context {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly channel: Channel,
    /** @internal */
    protected readonly handle: number,
  ) {}

  /** Opens a tab at an address or a file, and waits until it is ready. */
  async open(url?: string, {signal}: {signal?: AbortSignal} = {}): Promise<Page> {
    return new Page(this.channel, await this.channel.call(this.handle, 'open', {url}, signal));
  }

  /** The open tabs. */
  async tabs(): Promise<Tab[]> {
    return (await this.channel.call<Tab[]>(this.handle, 'tabs', {})).json;
  }

  /** Works in a tab that is open already, such as a popup. */
  async attach(targetId: string): Promise<Page> {
    return new Page(this.channel, await this.channel.call(this.handle, 'attach', {targetId}));
  }

  /** Saves the logins, for the setting `state`. Only its owner can read the file. */
  async saveState(path: string): Promise<void> {
    await this.channel.call(this.handle, 'saveState', {path});
  }

  /** Ends it, with its tabs and all that they have stored. */
  async close(): Promise<void> {
    await this.channel.call(this.handle, 'close', {}).catch((error: unknown) => {
      if (!(error instanceof NoBrowserError)) throw error;
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** A browser and its first context. One that was launched ends with this process at the latest. */
export class Browser extends Context {
  /** Whether it answers the ACE commands itself, and not through the bridge. */
  readonly isPatched: boolean;

  /** @internal */
  constructor(channel: Channel, made: Reply<{isPatched: boolean}>) {
    super(channel, made.id);
    this.isPatched = made.json.isPatched;
  }

  /** Starts a browser. */
  static launch(settings: Launch & Settings = {}): Promise<Browser> {
    return start(flat(settings));
  }

  /**
   * Uses the running browser at an http(s):// or ws(s):// address, over a single socket.
   * `shared` stands for the tabs that a person has shared, and `chrome` or `edge` for their browser.
   */
  static connect(endpoint: string, settings: Settings = {}): Promise<Browser> {
    return start({...flat(settings), attach: endpoint});
  }

  /** A context with no cookies or storage. It has the browser's settings, except for these. */
  async newContext(settings: Settings = {}): Promise<Context> {
    return new Context(this.channel, (await this.channel.call(this.handle, 'newContext', flat(settings))).id);
  }

  /** Ends a browser that was launched, and leaves one that was connected to. */
  override close(): Promise<void> {
    return this.channel.close();
  }
}

async function start(settings: object): Promise<Browser> {
  const channel = new Channel();
  try {
    return new Browser(channel, await channel.call(undefined, 'start', settings));
  } catch (error) {
    await channel.close();
    throw error;
  }
}

/** With the headers as the command line writes them. */
function flat({headers, ...settings}: Settings): object {
  return {...settings, headers: headers && Object.entries(headers).map(([name, value]) => `${name}: ${value}`)};
}

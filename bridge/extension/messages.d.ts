// What the worker keeps and is told. bridge/src/shared/messages.rs has the host's side.

/** A shared tab, as the person is shown it. */
interface Card {
  tab: number;
  title: string;
  sites: string[];
  /** Where it has gone, if the person has not allowed that. It is empty for what is no site. */
  suspendedAt: string | null;
  session: string | null;
  lastStep: {words: string; at: number} | null;
}

type Task =
  | {kind: 'attach' | 'detach' | 'open' | 'close'}
  | {kind: 'send'; sessionId?: string; method: string; params: Record<string, unknown>};

type Order = {id: number; tab: number; confirms: boolean} & Task;

type Message = {order: Order} | {show: Card[]} | {part: string; isLast: boolean};

/** A press in the popup. */
type Wish = {share: {tab: number}} | {stop: {tab: number}} | {allow: {tab: number; site: string}};

/** In `chrome.storage.session`, which is memory that ends with the browser. */
interface Kept {
  instance?: string;
  cards?: Card[];
  /** Why the host cannot be reached. */
  failure?: string;
}

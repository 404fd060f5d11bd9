// Carries the host's orders to the shared tabs, and their news to the host, which has all the rules.
// The host hears nothing of any other tab.

import {Line} from './line.js';
import {carryOut, describe, giveBack, mark} from './tabs.js';

// Only an event starts a worker that has been stopped.
const WAKE = {periodInMinutes: 1 / 60};

/** @type {Card[]} */
let cards = [];
/** @type {Line} */
let line;
/** How many tabs the host has been offered, and has yet to show. */
let offers = 0;

const started = (async () => {
  /** @type {Kept} */
  const {instance = crypto.randomUUID(), cards: kept = []} = await chrome.storage.session.get();
  await chrome.storage.session.set({instance});
  cards = kept;
  line = new Line(instance, receive, (failure) => show([], failure));
  if (cards.length) line.open(cards);
  cards.forEach(({tab}) => locate(tab));
})();

/** @param {number | undefined} tab */
const isShared = (tab) => cards.some((card) => card.tab === tab);

/**
 * @param {number | undefined} tab
 * @param {() => void} work
 */
const ifShared = (tab, work) => void started.then(() => isShared(tab) && work());

/** @param {Message} message */
function receive(message) {
  if ('order' in message) obey(message.order);
  if (!('show' in message)) return;
  show(message.show);
  if (!cards.length && !offers) line.close();
}

/** @param {Order} order */
async function obey(order) {
  const {id} = order;
  try {
    if (!isShared(order.tab)) throw new Error('The tab is not shared.');
    if (order.confirms) line.tell({took: id});
    line.tell({answered: {id, result: (await carryOut(order)) ?? {}}});
  } catch (error) {
    line.tell({failed: {id, cause: String(error instanceof Error ? error.message : error).toWellFormed()}});
  }
}

/**
 * @param {Card[]} next
 * @param {string} failure
 */
function show(next, failure = '') {
  const [arrivals, earlier] = [next.filter(({tab}) => !isShared(tab)), cards];
  cards = next;
  earlier.filter(({tab}) => !isShared(tab)).forEach(({tab}) => giveBack(tab));
  cards.forEach(mark);
  arrivals.forEach(({tab}) => locate(tab));
  offers = failure ? 0 : Math.max(0, offers - arrivals.length);
  chrome.storage.session.set({cards, failure});
  if (!cards.length) chrome.alarms.clearAll();
  else if (!earlier.length) chrome.alarms.create(WAKE);
}

/** @param {number} tab */
async function locate(tab) {
  const frame = await chrome.webNavigation.getFrame({tabId: tab, frameId: 0}).catch(() => null);
  if (frame?.url) line.tell({moved: {tab, url: frame.url}});
  await chrome.tabs.get(tab).catch(() => line.tell({closed: {tab}}));
}

/** @param {Wish} wish */
async function grant(wish) {
  if ('share' in wish) {
    const tab = await describe(wish.share.tab);
    offers++;
    line.open(cards);
    return line.tell({share: tab});
  }
  line.tell(wish);
  // This waits for no host.
  if ('stop' in wish) show(cards.filter(({tab}) => tab !== wish.stop.tab));
}

chrome.runtime.onMessage.addListener((wish, sender) => {
  if (sender.url === chrome.runtime.getURL('popup.html')) started.then(() => grant(wish));
});

chrome.alarms.onAlarm.addListener(() => {});

chrome.debugger.onEvent.addListener(({tabId: tab, sessionId}, method, params = {}) =>
  ifShared(tab, () => line.tell({event: {tab, sessionId, method, params}})),
);

chrome.debugger.onDetach.addListener(({tabId: tab}, reason) =>
  ifShared(tab, () => line.tell(reason === 'canceled_by_user' ? {stop: {tab}} : {detached: {tab}})),
);

chrome.tabs.onRemoved.addListener((tab) => ifShared(tab, () => line.tell({closed: {tab}})));

chrome.tabs.onReplaced.addListener((_, tab) => ifShared(tab, () => line.tell({closed: {tab}})));

chrome.tabs.onUpdated.addListener((tab, _, {url = '', title = ''}) =>
  ifShared(tab, () => {
    line.tell({retitled: {tab, url: url.toWellFormed(), title: title.toWellFormed()}});
    // The browser wipes a tab's badge when it navigates.
    cards.forEach(mark);
  }),
);

chrome.webNavigation.onCommitted.addListener(({tabId: tab, frameId, url}) =>
  ifShared(tab, () => frameId === 0 && line.tell({moved: {tab, url}})),
);

chrome.webNavigation.onCreatedNavigationTarget.addListener(({sourceTabId: from, tabId, url}) =>
  ifShared(from, async () => {
    const tab = await describe(tabId).catch(() => null);
    if (tab) line.tell({spawned: {from, tab: {...tab, url}}});
  }),
);

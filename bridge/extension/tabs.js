// What the host may have done to a shared tab.

/** @param {number} tab */
export async function describe(tab) {
  const target = (await chrome.debugger.getTargets()).find((own) => own.tabId === tab);
  if (!target) throw new Error('The tab has been closed.');
  return {tab, targetId: target.id, url: target.url.toWellFormed(), title: target.title.toWellFormed()};
}

/**
 * Opens a tab behind the person's. The same order finds the same tab again.
 * @param {Order} order
 */
async function open({id, tab}) {
  const {windowId, index} = await chrome.tabs.get(tab);
  const url = `about:blank#${id}`;
  const earlier = (await chrome.tabs.query({windowId})).find((own) => (own.pendingUrl ?? own.url) === url);
  const made = earlier ?? (await chrome.tabs.create({url, windowId, index: index + 1, active: false}));
  return describe(made.id ?? chrome.tabs.TAB_ID_NONE);
}

/**
 * Reaches the browser before it first waits, so that orders keep their order.
 * @param {Order} order
 * @returns {Promise<unknown>}
 */
export function carryOut(order) {
  const tabId = order.tab;
  switch (order.kind) {
    case 'send':
      return chrome.debugger.sendCommand({tabId, sessionId: order.sessionId}, order.method, order.params);
    case 'attach':
      return chrome.debugger.attach({tabId}, '1.3');
    case 'detach':
      return chrome.debugger.detach({tabId});
    case 'open':
      return open(order);
    case 'close':
      return chrome.tabs.remove(tabId);
  }
}

/** @param {Card} card */
export function mark({tab: tabId, suspendedAt}) {
  const [text, color, title] =
    suspendedAt === null ? ['ON', '#137333', 'Shared with an agent'] : ['!', '#f9ab00', 'Sharing is suspended'];
  return Promise.allSettled([
    chrome.action.setBadgeText({tabId, text}),
    chrome.action.setBadgeBackgroundColor({tabId, color}),
    chrome.action.setTitle({tabId, title}),
  ]);
}

/** @param {number} tabId */
export function giveBack(tabId) {
  return Promise.allSettled([
    chrome.debugger.detach({tabId}),
    chrome.action.setBadgeText({tabId, text: ''}),
    chrome.action.setTitle({tabId, title: ''}),
  ]);
}

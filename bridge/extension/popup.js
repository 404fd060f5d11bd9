// Shows what the host has said of the shared tabs, and passes on the person's presses.

// Opening this also grants `activeTab`, without which the agent's `open` would count as cross-site.
const [current] = await chrome.tabs.query({active: true, currentWindow: true});
/** @type {Map<number, HTMLElement>} */
const sections = new Map();
const main = part(document, 'main');
const offer = part(document, '#offer');

/** @type {(within: ParentNode, selector: string) => HTMLElement} */
function part(within, selector) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @type {(within: ParentNode, selector: string, text: string) => void} */
function write(within, selector, text) {
  // A live region would announce the same words again.
  if (part(within, selector).textContent !== text) part(within, selector).textContent = text;
}

/** @type {(button: HTMLElement, wish: Wish) => void} */
function onPress(button, wish) {
  button.onclick = () => chrome.runtime.sendMessage(wish);
  // A key that is held would share, and then stop.
  button.onkeydown = (event) => !event.repeat;
}

/** @param {string} failure */
function drawOffer(failure) {
  const site = /^https?:/.test(current.url ?? '') ? new URL(current.url ?? '').origin : '';
  write(offer, '.title', current.title ?? '');
  write(offer, '.site', site);
  write(offer, 'small', failure);
  part(offer, '.terms').hidden = part(offer, '.share').hidden = !site;
  part(offer, '.unfit').hidden = Boolean(site);
  part(offer, '.failure').hidden = !site || !failure;
  onPress(part(offer, '.share'), {share: {tab: current.id ?? chrome.tabs.TAB_ID_NONE}});
}

/** @param {Card} card */
function drawCard({tab, title, sites, suspendedAt, session, lastStep}) {
  const template = /** @type {HTMLTemplateElement} */ (part(document, '#card'));
  const section = sections.get(tab) ?? document.importNode(part(template.content, 'section'), true);
  if (!section.isConnected) main[tab === current.id ? 'prepend' : 'append'](section);
  sections.set(tab, section);
  section.className = suspendedAt === null ? 'shared' : 'suspended';
  write(section, 'h1', `${tab === current.id ? 'This' : 'Another'} tab is ${section.className}`);
  write(section, '.title', title);
  write(section, '.site', suspendedAt || 'a page that cannot be shared');
  write(section, '.session', session ?? 'None yet');
  const time = lastStep && new Date(lastStep.at).toLocaleTimeString();
  write(section, '.step', lastStep ? `${lastStep.words}, at ${time}` : 'None');
  write(section, '.sites', sites.join('\n'));
  part(section, '.suspension').hidden = suspendedAt === null;
  part(section, '.allow').hidden = !suspendedAt;
  onPress(part(section, '.stop'), {stop: {tab}});
  onPress(part(section, '.allow'), {allow: {tab, site: suspendedAt ?? ''}});
}

async function draw() {
  /** @type {Kept} */
  const {cards = [], failure = ''} = await chrome.storage.session.get();
  for (const [tab, section] of sections) {
    if (cards.some((card) => card.tab === tab)) continue;
    section.remove();
    sections.delete(tab);
  }
  cards.forEach(drawCard);
  offer.hidden = cards.some((card) => card.tab === current.id);
  drawOffer(failure);
  const buttons = [...main.querySelectorAll('button')].filter((button) => button.checkVisibility());
  if (!buttons.some((button) => button === document.activeElement)) buttons[0]?.focus();
}

chrome.storage.session.onChanged.addListener(draw);
await draw();

// What changes, and when: for readiness, for secrets, and to tell an action's doing from a clock's.

const MOST_TRACKED = 500;
const MOST_BEATS = 4;
const BEAT_MS = 10;
const LONGEST_PAUSE_MS = 5000;
const INPUT_EVENTS = [
  'pointerover', 'pointerout', 'pointermove', 'pointerdown', 'pointerup', 'mouseover', 'mouseout', 'mousemove',
  'mousedown', 'mouseup', 'click', 'dblclick', 'contextmenu', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input',
  'change', 'submit', 'focusin', 'focusout', 'dragstart', 'drop',
];

const masked = new WeakSet();
const wasMasked = (element) => masked.has(element);

let serial = 0;
const childListSerials = new WeakMap();
const childrenChangedSince = (node, since) => childListSerials.get(node) > since;
let structureChangedAt = document.readyState === 'complete' ? -Infinity : performance.now();

// For each element that the page has lately changed by itself, the times.
const beats = new Map();
let latestInput;
// What has happened since the latest action began.
let log;
// What has changed since the latest snapshot. An action that follows it is not to blame for that.
let sinceSnapshot;

const observer = new MutationObserver(noteChanges);

function observe(root) {
  const all = { childList: true, attributeOldValue: true, characterDataOldValue: true };
  observer.observe(root, { subtree: true, ...all });
}

function flushChanges() {
  noteChanges(observer.takeRecords());
  return serial;
}

const hasElement = (nodes) => Array.prototype.some.call(nodes, (node) => node instanceof Element);

function noteChanges(records) {
  if (!records.length) return;
  const now = performance.now();
  // An observer runs right after the listener that made the change, so its event is still under way.
  const byInput = latestInput?.eventPhase > 0;
  const isParsing = document.readyState === 'loading';
  serial++;
  for (const record of records) {
    const { type, target } = record;
    if (type === 'childList' && (hasElement(record.addedNodes) || hasElement(record.removedNodes))) {
      childListSerials.set(target, serial);
      structureChangedAt = now;
    } else if (record.attributeName === 'type' && record.oldValue?.toLowerCase() === 'password') {
      masked.add(target);
    }
    const element = type === 'characterData' ? target.parentNode : target;
    if (!element) continue;
    if (sinceSnapshot?.size < MOST_TRACKED) addChangedNodes(record, sinceSnapshot);
    if (log) logChange(element, record, byInput, now);
    else if (!byInput && !isParsing) addBeat(element, now);
  }
}

function addBeat(element, now) {
  const times = beats.get(element) ?? [];
  if (now - times.at(-1) < BEAT_MS) return;
  // A map keeps its order, so this puts the element that rested longest first.
  beats.delete(element);
  beats.set(element, [...times.slice(1 - MOST_BEATS), now]);
  if (beats.size > MOST_TRACKED) beats.delete(beats.keys().next().value);
}

function addChangedNodes({ type, target, addedNodes, removedNodes }, into) {
  const isWhole = type !== 'childList' || removedNodes.length && addedNodes.length === read(target, 'childNodes').length;
  for (const node of isWhole ? [target] : [...addedNodes, ...removedNodes].slice(0, MOST_TRACKED)) into.add(node);
}

function changesOnlyDigits({ type, target, oldValue, addedNodes, removedNodes }) {
  const textOf = (nodes) => [...nodes].map((node) => node.data).join('');
  if (type === 'attributes' || hasElement(addedNodes) || hasElement(removedNodes)) return false;
  const texts = type === 'characterData' ? [oldValue, target.data] : [textOf(removedNodes), textOf(addedNodes)];
  const [before, after] = texts.map((text) => text.slice(0, 200).replace(/\d+/g, '0'));
  return before === after;
}

function logChange(element, record, byInput, now) {
  let entry = log.entries.get(element);
  if (byInput || !entry && log.entries.size >= MOST_TRACKED) {
    log.changedAt = now;
    entry = log.touched;
  } else {
    if (!entry) {
      const before = (beats.get(element) ?? []).filter((time) => now - time < LONGEST_PAUSE_MS);
      entry = { before, count: 0, changedAt: -Infinity, byEvent: false, onlyDigits: true, nodes: new Set() };
      log.entries.set(element, entry);
    }
    if (now - entry.changedAt >= BEAT_MS) entry.count++;
    entry.changedAt = now;
    entry.byEvent ||= Boolean(window.event);
    entry.onlyDigits &&= changesOnlyDigits(record);
    // One earlier beat must not turn what actions cause, one after another, into a rhythm.
    const hasCause = log.hasScheduled || log.hasRequested;
    if (entry.before.length > (hasCause ? 1 : 0) || now - log.causeAt > log.aftermath) addBeat(element, now);
  }
  if (entry.nodes.size < MOST_TRACKED) addChangedNodes(record, entry.nodes);
}

// No protocol shows timers, but all worlds draw their ids from one counter.
function countCallbacks() {
  const ids = { timer: setTimeout(() => {}), frame: requestAnimationFrame(() => {}) };
  clearTimeout(ids.timer);
  cancelAnimationFrame(ids.frame);
  const earlier = log.ids ?? ids;
  log.ids = ids;
  const hasTimer = ids.timer - earlier.timer > 1;
  if (hasTimer) awaitShortTimers(log);
  return hasTimer || ids.frame - earlier.frame > 1;
}

// Timers fire in order, so once this one has, so have the page's short ones, however late.
function awaitShortTimers(own) {
  clearTimeout(own.lastTimer);
  own.timerSetAt = performance.now();
  own.ids.timer = own.lastTimer = setTimeout(() => (own.timerSetAt = undefined), own.shortTimer);
}

// An action is about to begin. Changes over `aftermath` after it, or after its last request, count
// towards a rhythm again.
function arm(aftermath, shortTimer) {
  flushChanges();
  const animations = new WeakSet(allRoots().flatMap((root) => root.getAnimations()));
  const now = performance.now();
  log = { aftermath, shortTimer, animations, startedAt: now, causeAt: now, entries: new Map(), touched: { nodes: new Set() }, downloads: 0 };
  [log.early, sinceSnapshot] = [[...sinceSnapshot ?? []], undefined];
  countCallbacks();
}

// Its input has been delivered.
function dispatched() {
  const own = log;
  own.causeAt = performance.now();
  own.hasScheduled = countCallbacks();
  own.isDrawing = document.visibilityState === 'visible';
  own.ids.frame = requestAnimationFrame(() => (own.isDrawing = false));
}

function progress(awaitsRequest) {
  if (awaitsRequest) [log.hasRequested, log.causeAt] = [true, performance.now()];
  flushChanges();
  countCallbacks();
  const isNew = (animation) => animation.playState === 'running' && !log.animations.has(animation);
  const animations = allRoots().flatMap((root) => root.getAnimations()).filter(isNew);
  return {
    now: performance.now(),
    startedAt: log.startedAt,
    changedAt: log.changedAt,
    timerSetAt: log.timerSetAt,
    hasScheduled: log.hasScheduled,
    isDrawing: log.isDrawing,
    downloads: log.downloads,
    hasEarlyChanges: log.early.length > 0,
    shortestAnimation: animations.map((animation) => animation.effect?.getComputedTiming().endTime)
      .filter(Number.isFinite).sort((a, b) => a - b)[0],
    entries: [...log.entries.values()].map(({ nodes, ...entry }) => entry),
  };
}

// The nodes of the entries at these places, and then those that something else changed.
function noise(places) {
  const [restless, touched] = [[...log.early],  [...log.touched.nodes]];
  [...log.entries.values()].forEach(({ nodes }, place) => (places.includes(place) ? restless : touched).push(...nodes));
  const kept = restless.slice(0, 4 * MOST_TRACKED);
  return [kept.length, ...kept, ...touched.slice(0, 4 * MOST_TRACKED)];
}

function activity() {
  flushChanges();
  const now = performance.now();
  const [timing] = performance.getEntriesByType('navigation');
  return {
    ageMs: now - Math.min(installedAt, timing?.responseStart || installedAt),
    isLoaded: document.readyState === 'complete',
    sinceLoadMs: now - (timing?.loadEventEnd || timing?.loadEventStart || 0),
    structureIdleMs: Math.min(now - structureChangedAt, Number.MAX_SAFE_INTEGER),
  };
}

function noteInput(event) {
  if (event.isTrusted) latestInput = event;
  if (event.type !== 'input' && event.type !== 'focusin') return;
  // A password in a shadow root that no read has reached yet is met here.
  const [target] = event.composedPath();
  if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
  if (target.type === 'password' || getComputedStyle(target).webkitTextSecurity !== 'none') masked.add(target);
}

function noteScroll() {
  if (log) log.changedAt = performance.now();
}

function noteNavigation(event) {
  if (log && event.downloadRequest !== null) log.downloads++;
}

// `document.open()` drops all listeners, and adding one twice does nothing.
function listen() {
  const capture = { capture: true, passive: true };
  for (const type of INPUT_EVENTS) addEventListener(type, noteInput, capture);
  addEventListener('scroll', noteScroll, capture);
  globalThis.navigation?.addEventListener?.('navigate', noteNavigation);
  for (const type of PICK_EVENTS) addEventListener(type, steerPick, true);
}

// What changes, and when: for readiness, for secrets, and for the logs of actions.

const MOST_TRACKED = 500;
const INPUT_EVENTS = [
  'pointerover', 'pointerout', 'pointermove', 'pointerdown', 'pointerup', 'mouseover', 'mouseout', 'mousemove',
  'mousedown', 'mouseup', 'click', 'dblclick', 'contextmenu', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input',
  'change', 'submit', 'focusin', 'focusout', 'dragstart', 'dragenter', 'dragover', 'dragleave', 'drop', 'dragend',
];

/** @type {WeakSet<Node>} */
const masked = new WeakSet();
/** @type {(element: Element) => boolean} */
const wasMasked = (element) => masked.has(element);

let serial = 0;
/** @type {WeakMap<Node, number>} */
const childListSerials = new WeakMap();
/** @type {(node: Node, since: number) => boolean} */
const childrenChangedSince = (node, since) => (childListSerials.get(node) ?? 0) > since;
let structureChangedAt = document.readyState === 'complete' ? -Infinity : performance.now();

// For each element that has lately changed outside any input, the times.
/** @type {Map<Node, number[]>} */
const beats = new Map();
/** @type {Event | undefined} */
let latestInput;
// What has changed since the latest snapshot. An action that follows it is not to blame for that.
/** @type {Set<Node> | undefined} */
let sinceSnapshot;
let snapshotSerial = 0;

const observer = new MutationObserver((records) => noteChanges(records));

/** @type {(root: Node) => void} */
function observe(root) {
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
}

// An observer runs right after the listener that made the change, so its event is still under way.
const isInInput = () => Boolean(latestInput?.eventPhase);

function flushChanges(byInput = false) {
  noteChanges(observer.takeRecords(), byInput);
}

/** @type {(nodes: NodeList) => boolean} */
const hasElement = (nodes) => Array.prototype.some.call(nodes, (node) => node instanceof Element);

/** @type {(records: MutationRecord[], byInput?: boolean) => void} */
function noteChanges(records, byInput = isInInput()) {
  if (!records.length) return;
  const now = performance.now();
  const isParsing = document.readyState === 'loading';
  serial++;
  stir();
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
    if (sinceSnapshot) addChangedNodes(record, sinceSnapshot);
    noteArrivals(record, element);
    if (!byInput && !isParsing) addBeat(element, now);
    logChange(element, record, byInput, now);
  }
}

/** @type {(element: Node, now: number) => void} */
function addBeat(element, now) {
  const times = beats.get(element) ?? [];
  if (now - (times.at(-1) ?? -Infinity) < SETTINGS.beatMs) return;
  // A map keeps its order, so this puts the element that rested longest first.
  beats.delete(element);
  beats.set(element, [...times.slice(1 - SETTINGS.keptBeats), now]);
  if (beats.size > MOST_TRACKED) beats.delete(/** @type {Node} */ (beats.keys().next().value));
}

/** @type {(record: MutationRecord, into: Set<Node>) => void} */
function addChangedNodes({ type, target, addedNodes, removedNodes }, into) {
  if (into.size >= MOST_TRACKED) return;
  const isWhole = type !== 'childList' || removedNodes.length && addedNodes.length === read(target, 'childNodes').length;
  for (const node of isWhole ? [target] : [...addedNodes, ...removedNodes].slice(0, MOST_TRACKED)) into.add(node);
}

function activity() {
  flushChanges();
  const now = performance.now();
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return {
    ageMs: now - Math.min(installedAt, timing?.responseStart || installedAt),
    isLoaded: document.readyState === 'complete',
    sinceLoadMs: now - (timing?.loadEventEnd || timing?.loadEventStart || 0),
    structureIdleMs: Math.min(now - structureChangedAt, Number.MAX_SAFE_INTEGER),
  };
}

/** @type {(event: Event) => void} */
function noteInput(event) {
  // One event may be dispatched inside another, as `focusin` is inside a handler of `click`.
  if (event.isTrusted && !isInInput()) latestInput = event;
  if (event.type !== 'input' && event.type !== 'focusin') return;
  // A password in a shadow root that no read has reached yet is met here.
  const [target] = event.composedPath();
  if (!isTextControl(target)) return;
  if (target.type === 'password' || getComputedStyle(target).getPropertyValue('-webkit-text-security') !== 'none') masked.add(target);
}

// What has happened since each watch began. It only records: the core's `Log` names the fields, and
// the core tells whose each change is.

/**
 * @typedef {{ watch: number, isLeadUp: boolean }} Occasion
 * @typedef {{ id: number, nodes: Set<Node>, news?: { at: number, isContent: boolean } }} Group
 * @typedef {{
 *   animations: WeakSet<Animation>, timers: Set<BlindTimers>, entries: object[], groups: Map<Node, Group>,
 *   restless: Set<Node>, touched: Set<Node>, styled: Set<Node>,
 *   isLeadUp: boolean, wantsFrame: boolean, actedAt?: number, contentAt?: number,
 * }} Log
 */

const MOST_ANIMATIONS = 200;
// A bridge that was killed has left its watches behind.
const MOST_WATCHES = 64;

/** @type {Map<number, Log>} */
const logs = new Map();
// The log of the action whose input is under way in this frame.
/** @type {Log | undefined} */
let acting;

const allAnimations = () => allRoots().flatMap((root) => root.getAnimations());

/** @type {(id: number) => void} */
function watch(id) {
  flushChanges();
  noteTimers('unknown');
  logs.set(id, {
    animations: new WeakSet(allAnimations()), timers: new Set(), entries: [], groups: new Map(),
    restless: sinceSnapshot ?? new Set(), touched: new Set(), styled: new Set(), isLeadUp: true, wantsFrame: false,
  });
  sinceSnapshot = undefined;
  if (logs.size > MOST_WATCHES) logs.delete(/** @type {number} */ (logs.keys().next().value));
}

/** @type {(id: number) => void} */
function unwatch(id) {
  if (acting && acting === logs.get(id)) rest(id);
  if (activeFence?.watch === id) activeFence = undefined;
  logs.delete(id);
}

// An op is about to run.
/** @type {(occasion: Occasion) => void} */
function beginOp({ watch: id, isLeadUp }) {
  flushChanges();
  noteTimers('unknown');
  acting = logs.get(id);
  if (acting) acting.isLeadUp = isLeadUp;
}

function endOp() {
  noteTimers('action');
}

// The action's input has ended.
/** @type {(id: number) => void} */
function rest(id) {
  liftGate();
  restFence(id);
  pick = undefined;
  endOp();
  acting = undefined;
  const log = logs.get(id);
  if (!log) return;
  log.isLeadUp = false;
  log.wantsFrame = document.visibilityState === 'visible';
  requestAnimationFrame(() => (log.wantsFrame = false));
}

/** @type {(origin: BlindTimers['origin']) => void} */
function noteTimers(origin) {
  const count = countTimers();
  if (count <= 0) return;
  for (const log of origin === 'action' && acting ? [acting] : logs.values()) {
    const timers = { origin: acting ? origin : 'unknown', setAt: performance.now(), count, isLeadUp: log.isLeadUp };
    keepUntilFired(/** @type {BlindTimers} */ (timers), log.timers);
  }
}

/** @type {(log: Log, byInput: boolean) => 'action' | 'page' | 'unknown'} */
const originFor = (log, byInput) => (!byInput || !acting ? 'unknown' : log === acting ? 'action' : 'page');

/** @type {(element: Node, record: MutationRecord, byInput: boolean, now: number) => void} */
function logChange(element, record, byInput, now) {
  if (!logs.size) return;
  const isContent = record.type !== 'attributes';
  const isStyled = record.attributeName === 'style' &&
    (record.oldValue ?? '') !== (invoke(/** @type {Element} */ (element), 'getAttribute', 'style') ?? '');
  for (const log of logs.values()) {
    const origin = originFor(log, byInput);
    if (origin === 'page') {
      addChangedNodes(record, log.restless);
      continue;
    }
    if (isStyled && log.styled.size < MOST_TRACKED) log.styled.add(element);
    if (origin === 'unknown' && !log.groups.has(element) && log.groups.size < MOST_TRACKED) {
      log.groups.set(element, { id: log.groups.size, nodes: new Set() });
    }
    const group = origin === 'unknown' && log.groups.get(element);
    if (group) {
      group.news = { at: now, isContent: isContent || Boolean(group.news?.isContent) };
      addChangedNodes(record, group.nodes);
    } else {
      log.actedAt = now;
      if (isContent) log.contentAt = now;
      if (log.touched.size < MOST_TRACKED) log.touched.add(element);
    }
  }
}

/** @type {(signal: object | string) => void} */
function logSignal(signal) {
  for (const log of logs.values()) {
    if (log.entries.length < MOST_TRACKED) log.entries.push({ at: performance.now(), origin: originFor(log, isInInput()), signal });
  }
}

function noteScroll() {
  for (const log of logs.values()) log.actedAt = performance.now();
}

/** @type {(event: Event) => void} */
function noteNavigation(event) {
  if (/** @type {NavigateEvent} */ (event).downloadRequest !== null) logSignal('downloads');
}

/** @type {(event: Event) => void} */
function noteException(event) {
  logSignal({ threw: { message: String(/** @type {CustomEvent} */ (event).detail).slice(0, 1000).toWellFormed() } });
}

/** @type {(animation: Animation) => object} */
function describeAnimation(animation) {
  const length = animation.effect?.getComputedTiming().endTime;
  return {
    lengthMs: Number.isFinite(length) ? length : null,
    elapsedMs: Number.isFinite(animation.currentTime) ? animation.currentTime : 0,
    property: animation instanceof CSSTransition ? animation.transitionProperty : '',
  };
}

/** @type {(id: number) => object | null} */
function poll(id) {
  const log = logs.get(id);
  if (!log) return null;
  flushChanges();
  // Timers are counted for the action that is under way, if there is one.
  if (!acting) noteTimers('unknown');
  const changes = [];
  for (const [element, group] of log.groups) {
    if (group.news) changes.push({ group: group.id, ...group.news, beats: beats.get(element) ?? [] });
    group.news = undefined;
  }
  const running = allAnimations().filter((animation) => animation.playState === 'running' && !log.animations.has(animation));
  const { actedAt, contentAt, wantsFrame } = log;
  return {
    log: {
      entries: log.entries.splice(0), changes, actedAt, contentAt, wantsFrame, timers: [...log.timers],
      animations: running.slice(0, MOST_ANIMATIONS).map(describeAnimation),
      hasViewTransition: Boolean(document.querySelector(':root:is(:active-view-transition)')),
      now: performance.now(),
    },
    hasNoise: log.restless.size + log.styled.size > 0,
  };
}

// The restless, the touched and the styled nodes, after their counts.
/** @type {(id: number, restlessGroups: number[]) => unknown[]} */
function noise(id, restlessGroups) {
  const log = logs.get(id);
  if (!log) return [[0, 0, 0]];
  const [restless, touched] = [[...log.restless], [...log.touched]];
  for (const [element, group] of log.groups) {
    if (restlessGroups.includes(group.id)) restless.push(...group.nodes);
    else touched.push(element);
  }
  const lists = [restless.slice(0, 4 * MOST_TRACKED), restless.length ? touched : [], [...log.styled]];
  return [lists.map((list) => list.length), ...lists.flat()];
}

// Stops each event that comes to a banned control, whoever has sent it. The core says which those are.

/** @typedef {{ watch: number, names: string[], serial: number, around: Set<Node>, exact: Set<Node>, expiry: number, isResting?: boolean, hasStopped?: boolean }} Fence */

const FENCE_EVENTS = [...MOUSE_EVENTS, 'keydown', 'keypress', 'keyup', 'drop', 'submit'];

/** @type {Fence | undefined} */
let activeFence;
// When each element came into the page, or got other words, as a `serial`.
/** @type {WeakMap<Node, number>} */
const arrivals = new WeakMap();
// A control's words are this short, and this near to what is hit.
const CONTROL_CHARS = 200;
const CONTROL_LEVELS = 3;

/** @type {(record: MutationRecord, element: Node) => void} */
function noteArrivals({ type, attributeName, addedNodes }, element) {
  if (!logs.size) return;
  if (type === 'characterData' || attributeName === 'aria-label') arrivals.set(element, serial);
  for (const node of addedNodes) arrivals.set(node instanceof Element ? node : element, serial);
}

// The core cannot judge what has come since its snapshot, so any such element with a ban's words is fenced.
/** @type {(hit: Node, own: Fence) => boolean} */
function isLateArrival(hit, { names, serial: judgedAt }) {
  let isNamed = false;
  for (let /** @type {Node | null} */ node = hit, level = 0; node; node = flatParent(node), level++) {
    if (level < CONTROL_LEVELS && node instanceof Element) {
      const attributes = ['aria-label', 'title', 'value', 'alt'].map((name) => invoke(node, 'getAttribute', name));
      const words = [read(node, 'textContent'), ...attributes].join(' ').replace(/\s+/g, ' ').toLowerCase();
      isNamed ||= words.length <= CONTROL_CHARS && names.some((name) => words.includes(name));
    }
    if (isNamed && (arrivals.get(node) ?? 0) > judgedAt) return true;
  }
  return false;
}

// The first `count` nodes are fenced with all inside them. Tells whether this watch's fence has stopped an event.
/** @type {(watch: number, names: string[], count: number, ...nodes: Node[]) => boolean} */
function renewFence(watch, names, count, ...nodes) {
  for (const node of nodes) {
    adoptRootsAround(node);
    // The window sees only the host of a closed root, and no `submit` from any.
    const root = invoke(node, 'getRootNode');
    if (root instanceof ShadowRoot) FENCE_EVENTS.forEach((type) => root.addEventListener(type, passFence, true));
  }
  const hasStopped = activeFence?.watch === watch && Boolean(activeFence.hasStopped);
  const [around, exact] = [nodes.slice(0, count), nodes.slice(count)].map((own) => new Set(own));
  activeFence = { watch, names, serial: snapshotSerial, around, exact, hasStopped, expiry: performance.now() + GATE_LIFE_MS };
  return hasStopped;
}

// The action's input has ended, so a trusted event is somebody else's.
/** @type {(watch: number) => void} */
function restFence(watch) {
  if (activeFence?.watch === watch) Object.assign(activeFence, { isResting: true, expiry: performance.now() + SETTINGS.fenceMs });
}

/** @type {(node: Node | null, isPointer: boolean) => boolean} */
function isFenced(node, isPointer) {
  if (!activeFence || !node || performance.now() > activeFence.expiry) return false;
  if (isPointer && (activeFence.exact.has(node) || !activeFence.isResting && isLateArrival(node, activeFence))) return true;
  for (let /** @type {Node | null} */ own = node; own; own = flatParent(own)) if (activeFence.around.has(own)) return true;
  return false;
}

/** @type {(event: Event) => void} */
function passFence(event) {
  if (!activeFence || activeFence.isResting && event.isTrusted && event.type !== 'submit') return;
  const isKey = event instanceof KeyboardEvent;
  // The focus must be able to leave.
  if (isKey && ['Tab', 'Escape'].includes(event.key)) return;
  const addressee = event instanceof SubmitEvent ? event.submitter : event.composedPath()[0];
  if (!(addressee instanceof Node) || !isFenced(addressee, !isKey)) return;
  // A key may come up on what its press has focused.
  activeFence.hasStopped ||= event.type !== 'keyup';
  stopEvent(event);
}

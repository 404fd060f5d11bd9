// Sees each trusted event of an op before the page does, and holds back one that would reach another
// node. Between the bridge's hit test and the event's arrival, the page may have moved anything.

/**
 * @typedef {{
 *   kind: 'move' | 'press' | 'release' | 'key' | 'text' | 'compose' | 'offer' | 'letGo' | 'shut', point?: Pair, wanted?: number,
 *   guardsText?: boolean, follows?: boolean, isEmpty?: boolean, atOnce?: boolean,
 * }} Terms
 * @typedef {Terms & {
 *   nodes: Node[], setAt: number, arrival: PromiseWithResolvers<boolean>,
 *   event?: Event, isStopped?: boolean, isDiverted?: boolean, isBlind?: boolean,
 *   bounds?: string, sawTargetAtBlur?: boolean, content?: string,
 * }} Gate
 */

const MOUSE_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const TEXT_EVENTS = ['keypress', 'beforeinput', 'textInput'];
// For each kind of gate, the events that decide, and those that belong to the same input.
const GATED = {
  move: [['pointermove'], ['mousemove']],
  press: [['pointerdown', 'mousedown'], MOUSE_EVENTS],
  release: [['pointerup', 'mouseup'], MOUSE_EVENTS],
  key: [['keydown'], [...TEXT_EVENTS, 'keyup']],
  text: [['beforeinput', 'textInput'], TEXT_EVENTS],
  compose: [['compositionstart'], []],
  offer: [['dragenter', 'dragover'], []],
  letGo: [['click', 'auxclick'], ['dblclick']],
  shut: [['pointerdown', 'mousedown', 'keydown', ...TEXT_EVENTS], [...MOUSE_EVENTS, 'keyup']],
};
const GATE_EVENTS = [...new Set(Object.values(GATED).flat(2)), 'blur', 'change', 'focus'];
// A bridge that was killed must not leave a page deaf.
const GATE_LIFE_MS = 30_000;

/** @type {Gate | undefined} */
let gate;
/** @type {PromiseWithResolvers<boolean>} */
let nextArrival = Promise.withResolvers();

// In a frame that may run no script, no listener runs either.
function canListen() {
  let hasRun = false;
  const probe = new EventTarget();
  probe.addEventListener('probe', () => (hasRun = true));
  probe.dispatchEvent(new Event('probe'));
  return hasRun;
}

/** @type {(terms: Terms, nodes: Node[]) => Gate} */
function setGate(terms, nodes) {
  liftGate();
  return (gate = { ...terms, nodes, setAt: performance.now(), arrival: nextArrival });
}

function liftGate() {
  gate?.arrival.resolve(false);
  gate = undefined;
}

/** @type {(own: Gate, hit: Node | null) => boolean} */
function reaches({ nodes, wanted = 0 }, hit) {
  if (!activeFence?.isResting && isFenced(hit, true)) return false;
  for (let node = hit; node; node = flatParent(node)) {
    const place = nodes.indexOf(node);
    if (place >= 0) return place < wanted;
  }
  return false;
}

// Where the target's boxes are, as text to compare; empty if it has none.
/** @type {(own: Gate) => string} */
const boundsOf = ({ nodes, wanted }) => nodes.slice(0, wanted).filter(isInDocument)
  .flatMap((node) => boxesOf(node, () => true)).map(({ x, y, width, height }) => [x, y, width, height]).join();

// Sets the gate for an op. Gives its outcome instead if it is plain already that nothing should be sent.
/** @type {(occasion: Occasion, terms: Terms, ...nodes: Node[]) => { outcome?: Outcome, isBlind: boolean }} */
function guard(occasion, terms, ...nodes) {
  beginOp(occasion);
  nodes.forEach(adoptRootsAround);
  const own = setGate(terms, nodes);
  const hit = terms.point ? nodeAt(terms.point) : null;
  own.isBlind = !canListen() || Boolean(hit && 'contentWindow' in hit);
  /** @type {Outcome | undefined} */
  let outcome;
  if (terms.point) {
    own.bounds = boundsOf(own);
    // A label is no way to a control that has gone.
    if (terms.kind === 'press' && !isInDocument(nodes[0])) outcome = 'gone';
    else if (!reaches(own, hit)) outcome = nodes.slice(0, terms.wanted).some(isInDocument) ? 'stopped' : 'gone';
  } else {
    if (terms.follows) holder = focusedElement();
    if (!keepsFocus(nodes[0])) outcome = focusLeft();
    else if (terms.kind === 'text') own.content = contentOf(nodes[0]);
    if (terms.isEmpty && own.content === '' && isTextControl(nodes[0])) outcome = 'done';
  }
  if (outcome) liftGate();
  return { outcome, isBlind: own.isBlind };
}

// For the frames around an op's own, where none of its input belongs.
function shut() {
  setGate({ kind: 'shut' }, []);
}

// For a release that is only to end a press. The browser would make a click of it.
function holdClick() {
  setGate({ kind: 'letGo' }, []);
}

function hasStopped() {
  const answer = Boolean(gate?.isStopped);
  if (gate) gate.event = undefined;
  return answer;
}

// Tells whether the next gate has let its event through, as soon as that comes, since the page's handler
// may never return. It is asked before the gate is set: afterwards the event could overtake the question.
const arrival = () => (nextArrival = Promise.withResolvers()).promise;

/** @type {(own: Gate, event: Event) => boolean} */
function admits(own, event) {
  if (own.kind === 'shut' || own.kind === 'letGo') return false;
  if (!(event instanceof MouseEvent)) return keepsFocus(own.nodes[0]);
  const target = /** @type {Element} */ (event.composedPath()[0]);
  // The event names only the host of a closed shadow root, and only the element that has captured the pointer.
  const isVague = rootsByHost.has(target) || event instanceof PointerEvent && target instanceof Element && invoke(target, 'hasPointerCapture', event.pointerId);
  return reaches(own, isVague && own.point ? nodeAt(own.point) : target);
}

/** @type {(event: Event) => void} */
function passGate(event) {
  const own = gate;
  if (!own || !event.isTrusted || performance.now() - own.setAt > GATE_LIFE_MS) return;
  const { type } = event;
  const [deciding, following] = GATED[own.kind];
  if (type === 'blur' || type === 'change' || type === 'focus') {
    if (own.kind === 'press' && own.event && !isInPress(own) && boundsOf(own)) own.sawTargetAtBlur = type !== 'focus';
    return;
  }
  if (!deciding.includes(type) && !following.includes(type)) return;
  if (deciding.includes(type)) {
    if (!own.event || own.kind === 'shut') {
      own.isStopped = !admits(own, event);
      own.arrival.resolve(!own.isStopped);
    }
    if (!own.event || type === 'mousedown' || own.kind === 'offer') own.event = event;
  }
  // Cancelling these would accept the offer.
  if (own.kind === 'offer') return;
  const isGuardedText = TEXT_EVENTS.includes(type) && (own.guardsText || own.kind === 'text');
  own.isDiverted ||= isGuardedText && !own.isStopped && !keepsFocus(own.nodes[0]);
  if (own.isStopped || own.isDiverted && type !== 'keyup') {
    stopEvent(event);
  } else if (type === 'textInput' && own.atOnce && writeAtOnce(own.nodes[0], /** @type {InputEvent} */ (event).data ?? '')) {
    stopEvent(event);
  }
}

/** @type {(event: Event) => void} */
function stopEvent(event) {
  event.stopImmediatePropagation();
  // Cancelling `pointerdown` would skip `mousedown`, and not its default.
  if (event.type !== 'pointerdown') event.preventDefault();
}

/** @type {(own: Gate) => boolean} */
const isInPress = (own) => Boolean(own.event?.eventPhase);

// What came of the op. A gate that has stopped a press stays, to stop its release too.
/** @returns {Outcome} */
function verdict() {
  const own = gate;
  endOp();
  if (!own?.isStopped || own.kind !== 'press') liftGate();
  if (!own) return 'unseen';
  if (own.isStopped) return own.point ? 'stopped' : focusLeft();
  if (own.kind === 'text') {
    // An editor cancels every edit and then makes it itself, so the content decides.
    const content = contentOf(own.nodes[0]);
    const wanted = /** @type {InputEvent | undefined} */ (own.event)?.data ?? '';
    const isRefused = own.isDiverted || own.event?.defaultPrevented && content === own.content && content !== wanted;
    return isRefused ? 'cancelled' : own.event || own.isBlind || own.isEmpty || content !== own.content ? 'done' : 'unseen';
  }
  // An EditContext gets its events itself.
  if (own.kind === 'compose') return keepsFocus(own.nodes[0]) ? 'done' : 'diverted';
  if (own.kind === 'offer') return own.event?.defaultPrevented ? 'done' : 'cancelled';
  if (!own.event && !own.isBlind) return 'unseen';
  if (own.kind !== 'press' || !own.point) return own.isDiverted ? 'diverted' : 'done';
  const bounds = boundsOf(own);
  return {
    pressed: {
      isUnderPointer: reaches(own, nodeAt(own.point)),
      isGone: !bounds,
      hasMoved: bounds !== own.bounds,
      wentOnBlur: Boolean(own.sawTargetAtBlur),
    },
  };
}

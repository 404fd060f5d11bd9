// Starts the agent, and names what the bridge may call.

// The ops that need no input.
/** @type {Record<string, (node: Node, argument: any, ...others: Node[]) => Outcome>} */
const OPS = { show, reveal, scrollBy: scrollNodeBy, focus: placeFocus, caretToEnd, selectRange, paste, readValue, commit };

/** @type {(occasion: Occasion, name: string, node: Node, argument: unknown, ...others: Node[]) => Outcome} */
function act(occasion, name, node, argument, ...others) {
  if (!isInDocument(node)) return 'gone';
  adoptRootsAround(node);
  beginOp(occasion);
  const outcome = OPS[name](node, argument, ...others);
  flushChanges(true);
  endOp();
  return outcome;
}

// `document.open()` drops all listeners, and adding one twice does nothing.
function listen() {
  for (const type of INPUT_EVENTS) addEventListener(type, noteInput, { capture: true, passive: true });
  for (const type of GATE_EVENTS) addEventListener(type, passGate, true);
  for (const type of FENCE_EVENTS) addEventListener(type, passFence, true);
  for (const type of PICK_EVENTS) addEventListener(type, steerPick, true);
  for (const type of STIR_EVENTS) addEventListener(type, stir, { capture: true, passive: true });
  addEventListener('focus', noteFocus, true);
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  addEventListener(SETTINGS.thrown, noteException);
  globalThis.navigation?.addEventListener?.('navigate', noteNavigation);
}

const installedAt = performance.now();
observe(document);
listen();

Reflect.set(globalThis, AGENT, {
  document,
  begin, measure, activity, listen, awaitStir,
  watch, rest, unwatch, poll, noise,
  boxes, hits, throughFrame, toScreen, scrollTo: scrollToNode, drawn,
  guard, arrival, verdict, shut, holdClick, hasStopped, renewFence,
  act, selectAll, showsPicker, beginPick, endPick,
});

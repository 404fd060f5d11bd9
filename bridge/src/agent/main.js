// Starts the agent, and names what the bridge may call.

const installedAt = performance.now();
observe(document);
listen();

globalThis[AGENT] = {
  document,
  begin, measure, activity, listen,
  arm, dispatched, progress, noise,
  boxes, hits, isHovered, throughFrame, toScreen, scrollTo, scrollBy, drawn,
  focus, selectAll, wasCancelled, caretToEnd, commit, beginPick, endPick,
};

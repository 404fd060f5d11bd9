// No protocol shows a page's timers, but all worlds draw their ids from one counter. So the agent
// can tell how many have been set between two moments, though not for how long.

/** @typedef {{ origin: 'action' | 'unknown', setAt: number, count: number, isLeadUp: boolean }} BlindTimers */

let lastTimerId = 0;

// Gives the number of timers that the page has set since the last call.
function countTimers() {
  const id = setTimeout(() => {});
  clearTimeout(id);
  const count = id - lastTimerId - 1;
  lastTimerId = id;
  return count;
}

// Timers fire in order, so once this one has, so have those of the page that are awaited, however late.
/** @type {(timers: BlindTimers, live: Set<BlindTimers>) => void} */
function keepUntilFired(timers, live) {
  if (live.size >= MOST_TRACKED) return;
  live.add(timers);
  lastTimerId = setTimeout(() => live.delete(timers), SETTINGS.delayMs);
}

// Tells a watching bridge early that the page may have changed. It reads now and then all the same.

const STIR_EVENTS = [
  'input', 'change', 'focusin', 'focusout', 'pointerover', 'scroll', 'resize', 'toggle', 'transitionend', 'animationend',
];

let hasStirredSinceSnapshot = false;
/** @type {((value?: unknown) => void) | undefined} */
let onStir;

function stir() {
  hasStirredSinceSnapshot = true;
  onStir?.();
  onStir = undefined;
}

function awaitStir() {
  onStir?.();
  return hasStirredSinceSnapshot ? undefined : new Promise((resolve) => (onStir = resolve));
}

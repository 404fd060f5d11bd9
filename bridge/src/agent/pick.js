// Chooses the value of a select, a date or a slider.
//
// Script can set a value, but only a key makes the browser fire trusted `input` and `change`. So the
// control is put where a key will change it, and is given the wanted value as the event sets out. The
// page's listeners do not get the key.

/**
 * @typedef {{
 *   control: HTMLInputElement | HTMLSelectElement, keysLeft: number, fired: Set<string>,
 *   apply: () => unknown, arrive?: () => unknown,
 * }} Picking
 */

const PICK_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change'];

/** @type {Picking | undefined} */
let pick;
/** @type {Outcome} */
let outcomeWithoutPick = 'done';

/** @type {(control: Node) => boolean} */
const showsPicker = (control) => control instanceof Element && CSS.supports('selector(:open)') && control.matches(':open');

// Gives the keys to press. `wanted` is an input's value, or the indices of a select's options.
/** @type {(occasion: Occasion, control: Node, wanted: string | number[]) => string[]} */
function beginPick(occasion, control, wanted) {
  beginOp(occasion);
  [pick, outcomeWithoutPick] = [undefined, 'gone'];
  if (control instanceof HTMLSelectElement && typeof wanted !== 'string') {
    const chosen = new Set(wanted);
    const apply = () => {
      control.selectedIndex = wanted[0] ?? -1;
      if (control.multiple) [...control.options].forEach((option, index) => (option.selected = chosen.has(index)));
    };
    if (!isInDocument(control)) return [];
    control.selectedIndex = -1;
    return startPick(control, ['Home'], apply, apply);
  }
  if (!(control instanceof HTMLInputElement) || typeof wanted !== 'string') return [];
  // An input that has asked for a file need be in no document.
  if (control.type === 'file' ? wanted : !isInDocument(control)) return [];
  const before = control.value;
  control.value = wanted;
  const value = control.value;
  const apply = () => (control.value = value);
  outcomeWithoutPick = 'done';
  if (value === before) return [];
  if (control.type === 'range') {
    control.value = control.min || '0';
    return startPick(control, ['End'], apply, apply);
  }
  if (control.type === 'color' || control.type === 'file') return startPick(control, [], apply);
  // Setting a date during its `input` event would cancel its `change`, so the keys must arrive at it.
  const check = () => control.value === value;
  if (value) return startPick(control, ['ArrowUp', 'ArrowDown'], apply, check);
  control.value = before;
  return startPick(control, ['Backspace'], apply, check);
}

/** @type {(control: Picking['control'], keys: string[], apply: () => unknown, arrive?: () => unknown) => string[]} */
function startPick(control, keys, apply, arrive) {
  const usable = holdsFocus(control) ? keys : [];
  pick = { control, keysLeft: usable.length, apply, arrive, fired: new Set() };
  return usable;
}

/** @type {(event: Event) => void} */
function steerPick(event) {
  if (!event.isTrusted || !pick) return;
  const { type } = event;
  if (type === 'keydown') {
    pick.keysLeft--;
    // The page has moved the focus, and the key must not work another control.
    if (!holdsFocus(pick.control)) event.preventDefault();
  }
  const isShown = pick.keysLeft === 0 && (type === 'input' ? pick.arrive?.() !== false : type === 'change' && pick.fired.has('input'));
  if (isShown) pick.fired.add(type);
  else event.stopImmediatePropagation();
}

/** @returns {Outcome} */
function endPick() {
  if (!pick) return outcomeWithoutPick;
  const { control, apply, fired } = pick;
  pick = undefined;
  const isTrusted = fired.has('input');
  // A date cleared by one key still shows its other parts.
  if (!isTrusted || control.validity.badInput) apply();
  if (!isTrusted) {
    control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    control.dispatchEvent(new Event('change', { bubbles: true }));
    flushChanges(true);
  }
  endOp();
  return isTrusted ? 'done' : 'synthetic';
}

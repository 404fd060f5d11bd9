// Focus, selection and the values of fields. All events come from the browser's own input, except
// where a function reports otherwise.

const PICK_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change'];

let focusedBefore;
let latestEdit;
// A value being chosen by keys that the page does not see.
let pick;

// The focus may rest on an inner part, such as a shadow root's field or an editor's host.
function holdsFocus(element) {
  for (let above = focusedElement(); above; above = flatParent(above)) {
    if (above === element) return true;
  }
  return false;
}

// Tells whether the node itself has the focus afterwards.
function focus(node) {
  adoptRootsAround(node);
  focusedBefore = focusedElement();
  const isPage = (element) => element === document.documentElement || element === document.body && !element.isContentEditable;
  for (let element = node; element && element !== document && !isPage(element); element = flatParent(element)) {
    if (!(element instanceof Element) || !read(element, 'focus')) continue;
    invoke(element, 'focus');
    const now = focusedElement();
    if (now !== focusedBefore || now === element) {
      if (!document.hasFocus()) window.focus();
      return now === node || element === node && holdsFocus(node);
    }
  }
  focusedBefore?.blur?.();
  window.focus();
  return false;
}

const isTextControl = (node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
const contentOf = (field) => (isTextControl(field) ? field.value : field.textContent);

// Tells whether it is an editor, whose script learns of a new selection only in a later task.
function selectAll(field) {
  if (isTextControl(field)) field.select();
  else getSelection().selectAllChildren(field);
  latestEdit = { content: contentOf(field) };
  return !isTextControl(field);
}

// An editor cancels every edit and then makes it itself, so the content decides.
function wasCancelled(text, field) {
  const { event, content } = latestEdit;
  latestEdit = undefined;
  return Boolean(event?.defaultPrevented) && contentOf(field) === content && content !== text;
}

function caretToEnd(field) {
  if (field !== focusedBefore && (isTextControl(field) || field.isContentEditable)) {
    getSelection().modify('move', 'forward', 'documentboundary');
  }
}

function commit(field) {
  if (!holdsFocus(field)) return;
  field.blur();
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
}

// Script can set a value, but only a key makes the browser fire trusted `input` and `change`. So the
// control is put where a key will change it, and is given the wanted value as the event sets out.
// Gives the keys to press, or null if the control has that value already.
function beginPick(wanted, control) {
  if (control instanceof HTMLSelectElement) {
    const chosen = new Set(wanted);
    const apply = () => {
      control.selectedIndex = wanted[0] ?? -1;
      if (control.multiple) [...control.options].forEach((option, index) => (option.selected = chosen.has(index)));
    };
    control.selectedIndex = -1;
    return startPick(control, ['Home'], apply, apply);
  }
  const before = control.value;
  control.value = wanted;
  const value = control.value;
  const apply = () => (control.value = value);
  if (value === before) return null;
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

function startPick(control, keys, apply, arrive) {
  const usable = holdsFocus(control) ? keys : [];
  pick = { control, keysLeft: usable.length, apply, arrive, fired: new Set() };
  return usable;
}

function steerPick(event) {
  if (!event.isTrusted) return;
  if (latestEdit && event.type === 'beforeinput') latestEdit.event = event;
  if (!pick) return;
  if (event.type === 'keydown') pick.keysLeft--;
  const isShown = pick.keysLeft === 0 &&
    (event.type === 'input' ? pick.arrive?.() !== false : event.type === 'change' && pick.fired.has('input'));
  if (isShown) pick.fired.add(event.type);
  else event.stopImmediatePropagation();
}

// Tells whether the events had to be synthetic.
function endPick() {
  const { control, apply, fired } = pick;
  pick = undefined;
  if (fired.has('input')) {
    // A date cleared by one key still shows its other parts.
    if (control.validity.badInput) apply();
    return false;
  }
  apply();
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}

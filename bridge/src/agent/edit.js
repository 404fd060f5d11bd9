// The focus, the selection and the text of fields.

// The variants of the core's `Outcome`.
/**
 * @typedef {'done' | 'synthetic' | 'scrolled' | 'stopped' | 'diverted' | 'cancelled' | 'gone' | 'unseen'
 *   | { pressed: object } | { focused: 'target' | 'nearby' | 'elsewhere' } | { focusLeft: object } | { value: number | null }} Outcome
 */

/** @type {Element | null} */
let focusedBefore = null;
// What had the focus once the action had placed it.
/** @type {Element | null} */
let holder = null;
/** @type {number | null} */
let caretBeforeFocus = null;

/** @type {(node: unknown) => node is HTMLInputElement | HTMLTextAreaElement} */
const isTextControl = (node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
/** @type {(node: unknown) => boolean} */
const isEditor = (node) => node instanceof HTMLElement && read(node, 'isContentEditable');
/** @type {(field: Node) => string} */
const contentOf = (field) => (isTextControl(field) ? field.value : read(field, 'textContent') ?? '');

// The focus may rest on an inner part, such as a shadow root's field or an editor's host.
/** @type {(node: Node) => boolean} */
function holdsFocus(node) {
  for (let above = /** @type {Node | null} */ (focusedElement()); above; above = flatParent(above)) {
    if (above === node) return true;
  }
  return false;
}

// Whether a key now would go where the action means it to.
/** @type {(target?: Node) => boolean} */
const keepsFocus = (target) => focusedElement() === holder || Boolean(target && holdsFocus(target));

/** @returns {Outcome} */
function focusLeft() {
  const now = focusedElement();
  const sharesName = (/** @type {string} */ name) => {
    const [old, current] = [holder, now].map((element) => element && invoke(element, 'getAttribute', name));
    return Boolean(old) && old === current;
  };
  const hasTwin = Boolean(holder && !isInDocument(holder) && ['id', 'name'].some(sharesName));
  if (!isTextControl(holder)) return { focusLeft: { hasTwin } };
  const { value, maxLength, offsetWidth } = holder;
  return { focusLeft: { length: value.length, maxLength: maxLength < 0 ? null : maxLength, width: offsetWidth, hasTwin } };
}

// Focuses an element if it can be. The page's handlers may pass the focus on, or back.
/** @type {(element: HTMLElement) => boolean} */
function tryFocus(element) {
  if (focusedElement() === element) {
    // A body is the active element also while nothing in its frame has the focus.
    if (element === document.body && !document.hasFocus()) invoke(element, 'focus');
    return true;
  }
  const before = latestFocus;
  invoke(element, 'focus');
  return latestFocus !== before || focusedElement() !== focusedBefore;
}

/** @type {Event | undefined} */
let latestFocus;
/** @type {(event: Event) => void} */
function noteFocus(event) {
  if (event.isTrusted && event.target !== window) latestFocus = event;
}

/** @type {(node: Node) => Outcome} */
function placeFocus(node) {
  focusedBefore = focusedElement();
  caretBeforeFocus = isTextControl(node) ? node.selectionStart : null;
  const isPage = (/** @type {Node} */ above) => above === document || above === document.documentElement || above === document.body && !isEditor(above);
  /** @type {Node | null} */
  let chosen = null;
  for (let above = /** @type {Node | null} */ (node); above && !chosen; above = flatParent(above)) {
    if (!isPage(above) && 'focus' in above && tryFocus(/** @type {HTMLElement} */ (above))) chosen = above;
    // A key for a dialog or for the page goes to what is focused in it.
    else if (above === node && holdsFocus(node)) chosen = focusedBefore;
  }
  if (!chosen && focusedBefore && 'blur' in focusedBefore) invoke(/** @type {HTMLElement} */ (focusedBefore), 'blur');
  const now = focusedElement();
  const isOnTarget = holdsFocus(node);
  if (!isOnTarget && now !== (chosen ?? document.body ?? null)) return { focused: 'elsewhere' };
  if (!document.hasFocus() || !chosen) window.focus();
  holder = focusedElement();
  return { focused: isOnTarget ? 'target' : 'nearby' };
}

// Tells whether it is an editor.
/** @type {(field: Node) => boolean} */
function selectAll(field) {
  // Selecting in a field would take the focus back unseen.
  if (!holdsFocus(field)) return false;
  if (isTextControl(field)) field.select();
  else getSelection()?.selectAllChildren(field);
  return !isTextControl(field);
}

/** @type {(field: Node, offsets: Pair, ...ends: Node[]) => Outcome} */
function selectRange(field, [from, to], start, end) {
  if (!holdsFocus(field)) return focusLeft();
  const reaches = (/** @type {Node} */ text, /** @type {number} */ offset) => text instanceof Text && isInDocument(text) && offset <= text.length;
  if (isTextControl(field) && field.selectionStart !== null) field.setSelectionRange(from, to);
  else if (reaches(start, from) && reaches(end, to)) getSelection()?.setBaseAndExtent(start, from, end, to);
  else return 'gone';
  return 'done';
}

// Typed text is laid out after each line. This writes it as one piece, and tells whether that worked.
/** @type {(field: Node, text: string) => boolean} */
function writeAtOnce(field, text) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const lineOf = (/** @type {string} */ line) => `<div>${line.replace(/^ | $| (?= )/g, '&nbsp;') || '<br>'}</div>`;
  try {
    return document.execCommand('insertHTML', false, isTextControl(field) ? escaped : escaped.split('\n').map(lineOf).join(''));
  } catch {
    // The page requires Trusted Types.
    return false;
  }
}

/** @type {(field: Node) => Outcome} */
function caretToEnd(field) {
  const hasBeenPlaced = isTextControl(field) && field.selectionStart === field.selectionEnd && field.selectionStart !== caretBeforeFocus;
  if ((field !== focusedBefore || field === document.body) && !hasBeenPlaced && holdsFocus(field) && (isTextControl(field) || isEditor(field))) {
    getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  return 'done';
}

// A trusted paste would have to overwrite the person's clipboard.
/** @type {(field: Node, text: string) => Outcome} */
function paste(field, text) {
  if (!holdsFocus(field)) return focusLeft();
  const [clipboardData, spread] = [new DataTransfer(), { bubbles: true, composed: true }];
  clipboardData.setData('text/plain', text);
  if (!field.dispatchEvent(new ClipboardEvent('paste', { ...spread, cancelable: true, clipboardData }))) return 'synthetic';
  if (!isTextControl(field)) return 'cancelled';
  field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
  field.dispatchEvent(new InputEvent('input', { ...spread, inputType: 'insertFromPaste', data: text }));
  return 'synthetic';
}

/** @type {(control: Node) => Outcome} */
function readValue(control) {
  const value = parseFloat(control instanceof Element && invoke(control, 'getAttribute', 'aria-valuenow') || '');
  return { value: Number.isFinite(value) ? value : null };
}

/** @type {(field: Node) => Outcome} */
function commit(field) {
  if (field instanceof HTMLElement && holdsFocus(field)) {
    field.blur();
    // An editor saves when it loses the focus, and a field keeps it.
    if (!isEditor(field) && focusedElement() === document.body) field.focus({ preventScroll: true });
  }
  return 'done';
}

/** @type {WeakMap<Node, number>} */
const caretNodes = new WeakMap();
let lastCaretNode = 0;

// The fields of the core's `Caret`.
function caret() {
  const numberOf = (/** @type {Node} */ node) => caretNodes.get(node) ?? (caretNodes.set(node, ++lastCaretNode), lastCaretNode);
  const [focused, selection] = [focusedElement(), getSelection()];
  const hasCaret = focused instanceof HTMLTextAreaElement || focused instanceof HTMLInputElement && (focused.selectionStart !== null || ['email', 'number'].includes(focused.type));
  if (hasCaret) {
    // An email or a number field does not tell where its caret is.
    const [start, end] = [focused.selectionStart ?? 0, focused.selectionEnd ?? String(selection).length];
    return { is_present: true, is_range: start !== end, ends: [numberOf(focused), start, numberOf(focused), end] };
  }
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0, isCollapsed } = selection ?? {};
  if (!anchorNode || !focusNode || isCollapsed && !isEditor(focused)) return { is_present: false, is_range: false, ends: [0, 0, 0, 0] };
  return { is_present: true, is_range: !isCollapsed, ends: [numberOf(anchorNode), anchorOffset, numberOf(focusNode), focusOffset] };
}

// Brings a generated document to life: its shadow roots, and the handlers that `data-on` describes
// as "EVENT VERB OBJECT DELAY".
/* global tell, nameOf, ancestorsOf, record */
/* exported centreOf */
'use strict';

const elements = [];

function collect(root) {
  for (const element of root.querySelectorAll('*')) {
    elements.push(element);
    if (!(element instanceof HTMLTemplateElement)) continue;
    const shadow = element.parentNode.attachShadow({ mode: element.dataset.mode });
    shadow.append(element.content);
    if (shadow.mode === 'closed') record(shadow);
    collect(shadow);
  }
}
collect(document);

const named = elements.filter((element) => element.dataset?.n);
const matching = (selector) => elements.filter((element) => element.matches(selector));
const iframes = matching('iframe');
const places = new Map();

function comeOrGo(element) {
  if (!places.has(element)) places.set(element, new Comment());
  const place = places.get(element);
  if (place.parentNode) place.replaceWith(element);
  else element.replaceWith(place);
  if (iframes.length) tell({ kind: 'load' });
}

const flip = (style, name, value) => (style[name] = style[name] ? '' : value);
const fields = matching('input, textarea, button, select');

// Each verb has the elements that it may be done to, and the deed.
const VERBS = {
  remove: [named, (element) => element.remove()],
  toggle: [named, comeOrGo],
  frame: [iframes, comeOrGo],
  hide: [named, (element) => flip(element.style, 'visibility', 'hidden')],
  shift: [[document.body], (body) => flip(body.style, 'paddingTop', '27px')],
  grow: [named, (element) => flip(element.style, 'margin', '30px')],
  disable: [fields, (field) => field.toggleAttribute('disabled')],
  focus: [fields, (field) => field.focus()],
  next: [fields, (_, event) => fields[fields.indexOf(event.target) + 1]?.focus()],
  cancel: [named, (_, event) => event.preventDefault()],
  say: [matching('output'), (output) => (output.textContent = output.textContent ? '' : 'Saved')],
  modal: [matching('dialog'), (dialog) => (dialog.open ? dialog.close() : dialog.isConnected && dialog.showModal())],
  popover: [matching('[popover]'), (popover) => popover.isConnected && popover.togglePopover()],
  navigate: [named, () => location.assign(document.body.dataset.next)],
  ...globalThis.armHazards?.(matching),
};

for (const element of matching('[data-on]')) {
  const [type, verb, which, delay] = element.dataset.on.split(' ');
  const [objects, deed] = VERBS[verb];
  const object = which === 'self' && objects.includes(element) ? element : objects[(Number(which) || 0) % objects.length];
  const react = (event) => {
    tell({ kind: 'reaction' });
    if (object) deed(object, event);
  };
  const handler = Number(delay) ? (event) => setTimeout(react, Number(delay), event) : react;
  // How often the pointer moves is a host's own affair, and two focus handlers could feed each other.
  const once = ['pointermove', 'focus', 'blur'].includes(type);
  if (type === 'tick') setInterval(react, Number(delay), new Event(type));
  else element.addEventListener(type, handler, { once });
}
for (const form of matching('form:not([data-sends])')) form.addEventListener('submit', (event) => event.preventDefault());
for (const zone of matching('[data-drop]')) zone.addEventListener('dragover', (event) => event.preventDefault());

tell({
  kind: 'document',
  nodes: Object.fromEntries(
    named.map((element) => [
      nameOf(element),
      {
        ancestors: ancestorsOf(element),
        focusable: (element.tabIndex >= 0 || element.isContentEditable === true) && element.style?.display !== 'contents',
        opens: ['select-one', 'date'].includes(element.type),
        field: element.matches('input, select, textarea, [contenteditable]'),
      },
    ]),
  ),
});

// For the replay without ACE.
function centreOf(name, focuses) {
  const element = named.find((each) => each.dataset.n === name);
  if (!element) return null;
  element.scrollIntoView({ block: 'nearest' });
  if (focuses) element.focus();
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

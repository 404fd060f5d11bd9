// The oracle's witness in each generated document. It tells of every event through the console,
// which sends at once. witness.rs reads the records.
/* exported tell, nameOf, ancestorsOf, record */
'use strict';

const TYPES = [
  'pointermove', 'pointerdown', 'mousedown', 'pointerup', 'click', 'drop',
  'keydown', 'keypress', 'beforeinput', 'input',
];
const names = new WeakMap();
const serials = new WeakMap();
const documentName = Math.random().toString(36).slice(2, 8);
let lastSerial = 0;
let sinceLeaving;

function tell(record) {
  const line = JSON.stringify({ ...record, number: `${documentName}.${++lastSerial}` });
  sinceLeaving?.push(line);
  console.debug(line);
}

// Just before a navigation commits, the browser stops listening to the old document's console.
const lastWords = window === top ? 'top' : location.pathname;
JSON.parse(sessionStorage[lastWords] ?? '[]').forEach((line) => console.debug(line));
addEventListener('pagehide', () => (sessionStorage[lastWords] = JSON.stringify(sinceLeaving ?? [])));

// The generator names what can be a target. The rest is named here.
function nameOf(element) {
  if (!names.has(element)) {
    names.set(element, element.dataset?.n ?? `<${element.localName} ${documentName}.${++lastSerial}>`);
  }
  return names.get(element);
}

function ancestorsOf(element) {
  const ancestors = [];
  for (let node = element.parentNode; node; node = node.parentNode ?? node.host) {
    if (node instanceof Element) ancestors.push(nameOf(node));
  }
  return ancestors;
}

// A closed shadow root hides its part of the path from the window, so it tells of the event again.
function record(root) {
  const hear = (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    if (!serials.has(event)) serials.set(event, `${documentName}.${++lastSerial}`);
    const [target] = path;
    const control = path.find((element) => element instanceof HTMLLabelElement)?.control;
    tell({
      kind: event.type,
      serial: serials.get(event),
      path: path.map(nameOf),
      labels: control ? nameOf(control) : undefined,
      key: event.key,
      control: target?.type,
      full: target?.maxLength > 0 && target.value.length >= target.maxLength,
    });
  };
  for (const type of TYPES) root.addEventListener(type, hear, { capture: true, passive: true });
}

record(window);
navigation.addEventListener('navigate', (event) => {
  if (event.destination.sameDocument) return;
  sinceLeaving ??= [];
  tell({ kind: 'load' });
});

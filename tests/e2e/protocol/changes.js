// Seeded changes of every kind to a page. `change()` makes one and names it; `settled()` awaits its end.

let state = Number(new URLSearchParams(location.search).get('seed'));
function below(count) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * count);
}
const oneOf = (all) => all[below(all.length)];
let serial = 0;
const word = () => oneOf(['ash', 'birch', 'cedar', 'a much longer run of words that will wrap']) + ++serial;

const isTop = window === top;
const hasFrames = isTop && state % 2 === 1;
const roots = [document];
const outside = [];
const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter((own) => own.isConnected);
const any = (selector = '*') => oneOf(all(`:is(${selector}):not(html, head, head *, body, script, style)`));
const box = () => any('div, section, li, td, x-part') ?? document.body;
const pending = [];
const until = (target, type) => pending.push(new Promise((done) => target.addEventListener(type, done, { once: true })));

customElements.define('x-part', class extends HTMLElement {
  internals = this.attachInternals();
});

const PIECES = [
  () => `<p>${word()} <b>${word()}</b> <a href="#${word()}">${word()}</a></p>`,
  () => `<div>${piece()}${piece()}</div>`,
  () => `<section><h2>${word()}</h2>${piece()}</section>`,
  () => `<span>${word()}<div>${word()}</div></span>`,
  () => `<div style="display:contents">${word()}${piece()}</div>`,
  () => `<ol><li>${word()}<li>${piece()}</ol>`,
  () => `<table><tr><td>${word()}<td>${word()}<tr><td>${word()}<td>${piece()}</table>`,
  () => `<label>${word()} <input value="${word()}" required></label>`,
  () => `<label><input type=checkbox style="appearance:none;width:9px;height:9px">${word()}</label><input type=radio name=one>`,
  () => `<select><option>${word()}<option>${word()}</select><textarea>${word()}</textarea>`,
  () => `<fieldset><button>${word()}</button><input type=password></fieldset>`,
  () => `<button aria-labelledby=n${++serial}></button><div hidden id=n${serial}><i>${word()}</i></div>`,
  () => `<details><summary>${word()}</summary>${piece()}</details>`,
  () => `<div class=scrolls><div style="position:sticky;top:0;background:#fff">${word()}</div><div style="height:150px">${piece()}</div>${word()}</div>`,
  () => `<div style="position:relative;height:40px">${word()}<div style="position:absolute;inset:0;background:#eee">${word()}</div></div>`,
  () => `<div style="content-visibility:auto">${piece()}</div>`,
  () => `<div style="height:30px;width:200px;contain:strict"><div>${word()}</div></div>`,
  () => `<x-part slot=${oneOf('ab')}>${word()}</x-part>`,
  () => `<svg width=90 height=30><g><rect width=20 height=20 /><text y=15>${word()}</text></g></svg>`,
  () => `<dialog>${word()}<button>${word()}</button></dialog><div popover>${word()}</div>`,
  () => `<div class=hovers>${word()}<div>${word()}</div></div>`,
];
const piece = () => oneOf(PIECES)();

const STYLES = [
  'display:none', 'display:flex', 'display:inline', 'display:contents', 'visibility:hidden', 'opacity:0', 'color:#fff',
  'cursor:pointer', 'background:#ddd', 'margin-left:30px', 'width:120px', 'height:20px;overflow:hidden', 'font-size:22px',
  'transform:translateX(-200%)', 'transform:rotate(180deg)', 'transform:translate(5px,5px)', 'clip-path:inset(50%)',
  'position:fixed;top:0;right:0;background:#fff', 'position:relative;z-index:-1', 'position:relative;z-index:3;top:-20px;background:#fff',
  'position:absolute;bottom:0', 'text-transform:uppercase', 'text-decoration:line-through', 'content-visibility:hidden', 'columns:2', '',
];
const SELECTORS = ['p', 'b', '.marked', '.marked + *', 'li:nth-child(2)', 'div:has(> .marked)', ':focus-within > span', ':checked + *'];
const GENERATED = ['p::before{content:"No. " counter(n);counter-increment:n}', '.marked::after{content:attr(title)}', 'p::first-letter{color:#fff}'];
const ATTRIBUTES = { title: word, 'aria-label': word, role: () => 'button', slot: () => oneOf('ab'), hidden: String, inert: String, contenteditable: String };
const listener = () => {};

const CHANGES = {
  insert: () => box().insertAdjacentHTML(oneOf(['afterbegin', 'beforeend']), piece()),
  append: () => document.body.insertAdjacentHTML('beforeend', piece()),
  move() {
    const [node, parent] = [any('p, div, li, span'), box()];
    if (node && !node.contains(parent) && node.getRootNode() === parent.getRootNode()) parent[oneOf(['prepend', 'append'])](node);
  },
  remove() {
    const node = any('p, li, label, span, div');
    if (node) outside.push([node.parentNode, node]);
    node?.remove();
  },
  putBack() {
    const [parent, node] = outside.pop() ?? [];
    node?.querySelector('*')?.append(word());
    if (node && !node.contains(parent)) parent.append(node);
  },
  text() {
    const text = [...any().childNodes].find((node) => node instanceof Text);
    if (text) text.data = oneOf([word(), `${text.data}.`, ' ']);
  },
  attribute() {
    const [node, [name, value]] = [any(), oneOf(Object.entries(ATTRIBUTES))];
    if (node.toggleAttribute(name)) node.setAttribute(name, value());
  },
  className: () => any().classList.toggle('marked'),
  inlineStyle: () => (any().style.cssText = oneOf(STYLES)),
  sheet() {
    const [sheet] = document.styleSheets;
    if (sheet.cssRules.length > 6) sheet.deleteRule(4);
    sheet.insertRule(below(3) ? `${oneOf(SELECTORS)}{${oneOf(STYLES)}}` : oneOf(GENERATED), sheet.cssRules.length);
  },
  adoptedSheet() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`${oneOf(SELECTORS)}{${oneOf(STYLES)}}`);
    oneOf(roots).adoptedStyleSheets = [sheet];
  },
  value: () => Object.assign(any('input, textarea') ?? {}, { value: oneOf([word(), '']) }),
  check: () => Object.assign(any('[type=checkbox], [type=radio]') ?? {}, { [oneOf(['checked', 'indeterminate'])]: below(3) }),
  choose: () => Object.assign(any('select') ?? {}, { selectedIndex: below(2) }),
  disable: () => any('fieldset')?.toggleAttribute('disabled'),
  focus: () => any('input, button, a, select')?.focus({ preventScroll: true }),
  blur: () => document.activeElement.blur(),
  listen: () => any('div, b, span, rect')?.addEventListener('click', listener),
  unlisten: () => all('*').forEach((node) => node.removeEventListener('click', listener)),
  internals: () => Object.assign(any('x-part')?.internals ?? {}, { role: oneOf(['button', 'heading']), ariaLabel: word() }),
  open: () => any('details')?.toggleAttribute('open'),
  dialog: () => (all('dialog[open]')[0] ? all('dialog[open]')[0].close() : any('dialog')?.showModal()),
  popover: () => any('[popover]')?.togglePopover(),
  scroll: () => any('.scrolls')?.scrollTo(0, below(120)),
  scrollPage: () => scrollTo(0, below(600)),
  animate() {
    const frames = oneOf([{ opacity: 0 }, { transform: 'translateY(25px)' }, { marginLeft: '40px' }]);
    pending.push(box().animate(frames, { duration: 30, fill: oneOf(['none', 'forwards']) }).finished);
  },
  endless() {
    const [running] = document.getAnimations().filter((own) => own.playState === 'running');
    if (running) running[oneOf(['pause', 'cancel'])]();
    else box().animate({ outlineColor: ['red', 'red'] }, { duration: 1e6 });
  },
  font() {
    const face = new FontFace(`late${++serial}`, oneOf(['local("Liberation Mono")', 'local("Liberation Sans")']));
    box().style.fontFamily = face.family;
    pending.push(face.load().then(() => document.fonts.add(face), () => {}));
  },
  image() {
    const image = Object.assign(new Image(), { src: `/picture.svg?${++serial}`, alt: word() });
    until(box().appendChild(image), 'load');
  },
  shadow() {
    const host = any('div, x-part, section');
    if (!host || roots.some((root) => root.host === host)) return;
    const root = host.attachShadow({ mode: oneOf(['open', 'closed']), slotAssignment: oneOf(['named', 'manual']) });
    if (below(4)) root.innerHTML = `<div><slot name=a>${word()}</slot></div>${piece()}<div><slot></slot></div>`;
    roots.push(root);
  },
  assign() {
    const slot = any('slot');
    slot?.assign(...[...slot.getRootNode().host.children].filter(() => below(2)).reverse());
  },
  title: () => (document.title = word()),
};

function addFrame(origin) {
  const frame = Object.assign(document.createElement('iframe'), { src: `${origin}/?seed=${below(1e6)}`, height: 80 });
  until(frame, 'load');
  if (all('iframe').length > 2) all('iframe')[0].remove();
  document.body.prepend(frame);
}

function inFrame() {
  const channel = new MessageChannel();
  const frame = any('iframe');
  frame?.contentWindow.postMessage('', '*', [channel.port2]);
  if (frame) until(channel.port1, 'message');
  channel.port1.start();
}

// A page without frames takes a shorter way through the engine.
if (hasFrames) Object.assign(CHANGES, { frame: () => addFrame(oneOf(['', document.body.dataset.other])), inFrame, inFrameToo: inFrame });

window.change = () => {
  const name = oneOf(Object.keys(CHANGES).filter((own) => isTop || !['animate', 'dialog', 'focus'].includes(own)));
  CHANGES[name]();
  return name;
};

// A frame that is out of sight draws no frames to wait for.
window.settled = async () => {
  await Promise.all(pending.splice(0));
  for (let frames = isTop ? 3 : 0; frames; frames--) await new Promise(requestAnimationFrame);
};

addEventListener('message', async ({ ports: [port] }) => {
  window.change();
  await window.settled();
  port.postMessage('');
});

for (let count = isTop ? 25 : 4; count; count--) CHANGES.append();
if (hasFrames) ['', document.body.dataset.other].forEach(addFrame);

// The flat tree, and safe access to its nodes.

// A form's fields shadow its properties, even in an isolated world.
const read = (node, name) => (Object.hasOwn(node, name) ? Reflect.get(Object.getPrototypeOf(node), name, node) : node[name]);
const invoke = (node, name, ...values) => read(node, name).apply(node, values);

// Holds nodes without keeping them alive.
class WeakList {
  #members = new WeakSet();
  #references = [];

  // Tells whether the node is new.
  add(node) {
    if (this.#members.has(node)) return false;
    this.#members.add(node);
    this.#references.push(new WeakRef(node));
    return true;
  }

  connected() {
    this.#references = this.#references.filter((reference) => reference.deref());
    return this.#references.map((reference) => reference.deref()).filter((node) => read(node, 'isConnected'));
  }
}

// The shadow roots met so far. A closed one is met only through a node that the bridge hands in.
const shadowRoots = new WeakList();
const rootsByHost = new WeakMap();

function adopt(root) {
  if (!(root instanceof ShadowRoot) || !shadowRoots.add(root)) return;
  rootsByHost.set(root.host, root);
  observe(root);
}

function adoptRootsAround(node) {
  for (let root = invoke(node, 'getRootNode'); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    adopt(root);
  }
}

function shadowRootOf(element) {
  adopt(read(element, 'shadowRoot'));
  return rootsByHost.get(element);
}

const allRoots = () => [document, ...shadowRoots.connected()];

// The elements below a node in the flat tree, and the node whose child list they come from.
function flatChildren(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) {
    return [node.assignedElements(), node.getRootNode().host];
  }
  const container = shadowRootOf(node) ?? node;
  return [read(container, 'children'), container];
}

function flatParent(node) {
  const parent = read(node, 'parentNode');
  if (parent instanceof ShadowRoot) return parent.host;
  const slots = parent && rootsByHost.get(parent)?.querySelectorAll('slot');
  return read(node, 'assignedSlot') ?? [...(slots ?? [])].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowRootOf(element)?.activeElement) element = shadowRootOf(element).activeElement;
  return element;
}

// The flat tree, and safe access to its nodes.

// A form's fields shadow its properties, even in an isolated world.
/** @type {<T extends object, K extends keyof T>(node: T, name: K) => T[K]} */
const read = (node, name) => (Object.hasOwn(node, name) ? Reflect.get(Object.getPrototypeOf(node), name, node) : node[name]);
/** @type {<T extends object, K extends keyof T>(node: T, name: K, ...values: any[]) => T[K] extends (...values: any[]) => infer R ? R : never} */
const invoke = (node, name, ...values) => /** @type {any} */ (read(node, name)).apply(node, values);

// The page may have removed a node, or moved it into another document.
/** @type {(node: Node) => boolean} */
const isInDocument = (node) => node === document || read(node, 'isConnected') && read(node, 'ownerDocument') === document;

// Holds nodes without keeping them alive.
/** @template {Node} T */
class WeakList {
  #members = new WeakSet();
  /** @type {WeakRef<T>[]} */
  #references = [];

  // Tells whether the node is new.
  /** @type {(node: T) => boolean} */
  add(node) {
    if (this.#members.has(node)) return false;
    this.#members.add(node);
    this.#references.push(new WeakRef(node));
    return true;
  }

  connected() {
    this.#references = this.#references.filter((reference) => reference.deref());
    return this.#references.flatMap((reference) => reference.deref() ?? []).filter((node) => read(node, 'isConnected'));
  }
}

// The shadow roots met so far. A closed one is met only through a node that the bridge hands in.
/** @type {WeakList<ShadowRoot>} */
const shadowRoots = new WeakList();
/** @type {WeakMap<Node, ShadowRoot>} */
const rootsByHost = new WeakMap();

/** @type {(root: unknown) => void} */
function adopt(root) {
  if (!(root instanceof ShadowRoot) || !shadowRoots.add(root)) return;
  rootsByHost.set(root.host, root);
  observe(root);
}

/** @type {(node: Node) => void} */
function adoptRootsAround(node) {
  for (let root = invoke(node, 'getRootNode'); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    adopt(root);
  }
}

/** @type {(element: Element | Document) => ShadowRoot | undefined} */
function shadowRootOf(element) {
  if (element instanceof Element) adopt(read(element, 'shadowRoot'));
  return rootsByHost.get(element);
}

const allRoots = () => [document, ...shadowRoots.connected()];

// The elements below a node in the flat tree, and the node whose child list they come from.
/** @type {(node: Element | Document) => [Iterable<Element>, Node]} */
function flatChildren(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length) {
    return [node.assignedElements(), /** @type {ShadowRoot} */ (node.getRootNode()).host];
  }
  const container = shadowRootOf(node) ?? node;
  return [read(container, 'children'), container];
}

/** @type {(node: Node) => Node | null} */
function flatParent(node) {
  const parent = read(node, 'parentNode');
  if (parent instanceof ShadowRoot) return parent.host;
  const slots = parent && rootsByHost.get(parent)?.querySelectorAll('slot');
  return read(/** @type {Element} */ (node), 'assignedSlot') ?? [...(slots ?? [])].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowRootOf(inner)?.activeElement ?? null) element = inner;
  return element;
}

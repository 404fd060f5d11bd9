// Where things are in the viewport, and what a point hits.

/** @typedef {[x: number, y: number]} Pair */

const MOST_BOXES = 32;

/** @type {(node: Node) => Range} */
function rangeOver(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/** @type {(box: DOMRect) => boolean} */
const isInView = ({ top, bottom, left, right }) => bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;

// A node without a box of its own has those of what it holds.
/** @type {(node: Node, isWanted?: (box: DOMRect) => boolean) => DOMRect[]} */
function boxesOf(node, isWanted = isInView) {
  const rects = [];
  for (const pending = [node]; pending.length && rects.length < MOST_BOXES;) {
    const next = /** @type {Node} */ (pending.pop());
    const own = next instanceof Element ? invoke(next, 'getClientRects') : rangeOver(next).getClientRects();
    const sized = [...own].filter(({ width, height }) => width > 0 && height > 0);
    rects.push(...sized.filter(isWanted).slice(0, MOST_BOXES));
    if (next instanceof Element && !sized.length) {
      const assigned = next instanceof HTMLSlotElement ? next.assignedNodes() : [];
      const children = assigned.length ? assigned : [...read(shadowRootOf(next) ?? next, 'childNodes')];
      pending.push(...children.slice(0, MOST_BOXES).reverse());
    }
  }
  return rects;
}

// Left, top, right and bottom of the viewport, and then of each of the node's boxes. Nothing at all
// if it has left the document.
/** @type {(node: Node) => number[][]} */
function boxes(node) {
  if (!isInDocument(node)) return [];
  adoptRootsAround(node);
  const whole = [0, 0, ...viewport().size];
  const own = node === document ? [whole] : boxesOf(node).map(({ left, top, right, bottom }) => [left, top, right, bottom]);
  return [whole, ...own];
}

/** @type {(point: Pair) => Element | null} */
function elementAt([x, y]) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = shadowRootOf(element);
    const inner = root?.elementFromPoint(x, y);
    if (!inner || invoke(inner, 'getRootNode') !== root) break;
    element = inner;
  }
  return element;
}

// A slotted text is reported as its host, though it lies deep inside the host's shadow tree.
/** @type {(point: Pair) => Node | null} */
function nodeAt(point) {
  const [x, y] = point;
  const element = elementAt(point);
  const holdsPoint = (/** @type {DOMRect} */ { left, top, right, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
  const isHit = (/** @type {Node} */ child) => child instanceof Text && [...rangeOver(child).getClientRects()].some(holdsPoint);
  return element && rootsByHost.has(element) && [...element.childNodes].find(isHit) || element;
}

// For each point, the place of what it hits among the nodes that follow.
/** @type {(points: Pair[]) => unknown[]} */
function hits(points) {
  const found = points.map(nodeAt);
  const nodes = [...new Set(found)].filter(Boolean);
  return [found.map((node) => (node ? nodes.indexOf(node) : null)), ...nodes];
}

// How the element's own axes are turned and scaled in the viewport.
/** @type {(element: Element) => DOMMatrix} */
function linearTransform(element) {
  let matrix = new DOMMatrix().scale(element.currentCSSZoom ?? 1);
  for (let above = /** @type {Node | null} */ (element); above instanceof Element; above = flatParent(above)) {
    const { rotate, scale, transform } = getComputedStyle(above);
    const own = [
      /^\S+deg$/.test(rotate) && `rotate(${rotate})`,
      isSet(scale) && `scale(${scale.split(' ').slice(0, 2)})`,
      isSet(transform) && transform,
    ];
    matrix = new DOMMatrix(own.filter(Boolean).join(' ')).multiply(matrix);
  }
  return matrix;
}

// Turns points of a frame's viewport into those of this one; null where the frame is not hit.
/** @type {(points: (Pair | null)[], owner: Element) => (Pair | null)[]} */
function throughFrame(points, owner) {
  const style = getComputedStyle(owner);
  const [[width, height], [left, top]] = [ownSize(owner), sides(style, 'padding')];
  const box = owner.getBoundingClientRect();
  const { a, b, c, d } = linearTransform(owner);
  return points.map((point) => {
    if (!point) return null;
    const x = point[0] + owner.clientLeft + left - width / 2;
    const y = point[1] + owner.clientTop + top - height / 2;
    /** @type {Pair} */
    const outer = [box.left + box.width / 2 + a * x + c * y, box.top + box.height / 2 + b * x + d * y];
    return outer.every(Number.isFinite) && elementAt(outer) === owner ? outer : null;
  });
}

// Input is in the coordinates of what a pinch zoom shows; null for a point outside that.
/** @type {(points: (Pair | null)[]) => (Pair | null)[]} */
function toScreen(points) {
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  return points.map((point) => {
    const [x, y] = point ? [point[0] - offsetLeft, point[1] - offsetTop] : [NaN, NaN];
    return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
  });
}

/** @type {(block: ScrollLogicalPosition, node: Node) => void} */
function scrollToNode(block, node) {
  /** @type {Node | null} */
  let above = node;
  while (above && !(above instanceof Element && invoke(above, 'getClientRects').length)) above = flatParent(above);
  if (!(above instanceof Element)) return;
  invoke(above, 'scrollIntoView', { block, inline: block === 'center' ? 'nearest' : block, behavior: 'instant' });
  // A text may lie anywhere in an element that is taller than the viewport.
  const [box] = above === node || boxesOf(node).length ? [] : boxesOf(node, () => true);
  if (box) window.scrollBy({ top: (box.top + box.bottom - innerHeight) / 2, behavior: 'instant' });
}

/** @type {(node: Node) => Outcome} */
function reveal(node) {
  scrollToNode('center', node);
  return 'done';
}

/** @type {(node: Node) => Outcome} */
function show(node) {
  if (node === document || boxesOf(node).length || !boxesOf(node, () => true).length) return 'done';
  reveal(node);
  return 'scrolled';
}

/** @type {(node: Node, by: Pair) => Outcome} */
function scrollNodeBy(node, [left, top]) {
  /** @type {ScrollToOptions} */
  const options = { left, top, behavior: 'instant' };
  if (node instanceof Element) invoke(node, 'scrollBy', options);
  else window.scrollBy(options);
  return 'done';
}

// Resolves once the next frame has been drawn.
/** @type {() => Promise<void>} */
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve())));

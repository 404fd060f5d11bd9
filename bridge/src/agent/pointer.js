// Where things are in the viewport, and what a point hits.

const MOST_BOXES = 32;

function rangeOver(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

// A node without a box of its own has those of what it holds.
function boxesOf(node) {
  const rects = [];
  for (const pending = [node]; pending.length && rects.length < MOST_BOXES;) {
    const next = pending.pop();
    const own = next instanceof Element ? invoke(next, 'getClientRects') : rangeOver(next).getClientRects();
    const isInView = ({ width, height, top, bottom }) => width > 0 && height > 0 && bottom > 0 && top < innerHeight;
    rects.push(...[...own].filter(isInView).slice(0, MOST_BOXES));
    if (next instanceof Element && ![...own].some(({ width, height }) => width > 0 && height > 0)) {
      const assigned = next instanceof HTMLSlotElement ? next.assignedNodes() : [];
      const children = assigned.length ? assigned : [...read(shadowRootOf(next) ?? next, 'childNodes')];
      pending.push(...children.slice(0, MOST_BOXES).reverse());
    }
  }
  return rects;
}

// Left, top, right and bottom of the viewport, and then of each of the node's boxes.
function boxes(node) {
  adoptRootsAround(node);
  const whole = [0, 0, ...viewport().size];
  const own = node === document ? [whole] : boxesOf(node).map(({ left, top, right, bottom }) => [left, top, right, bottom]);
  return [whole, ...own];
}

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
function nodeAt(point) {
  const [x, y] = point;
  const element = elementAt(point);
  const holdsPoint = ({ left, top, right, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
  const isHit = (child) => child instanceof Text && [...rangeOver(child).getClientRects()].some(holdsPoint);
  return element && rootsByHost.has(element) && [...element.childNodes].find(isHit) || element;
}

// For each point, the place of what it hits among the nodes that follow.
function hits(points) {
  const found = points.map(nodeAt);
  const nodes = [...new Set(found)].filter(Boolean);
  return [found.map((node) => (node ? nodes.indexOf(node) : null)), ...nodes];
}

const isHovered = (point) => Boolean(elementAt(point)) && invoke(elementAt(point), 'matches', ':is(:hover)');

// How the element's own axes are turned and scaled in the viewport.
function linearTransform(element) {
  let matrix = new DOMMatrix().scale(element.currentCSSZoom ?? 1);
  for (let above = element; above instanceof Element; above = flatParent(above)) {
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
function throughFrame(points, owner) {
  const style = getComputedStyle(owner);
  const [[width, height], [left, top]] = [ownSize(owner), sides(style, 'padding')];
  const box = owner.getBoundingClientRect();
  const { a, b, c, d } = linearTransform(owner);
  return points.map((point) => {
    if (!point) return null;
    const x = point[0] + owner.clientLeft + left - width / 2;
    const y = point[1] + owner.clientTop + top - height / 2;
    const outer = [box.left + box.width / 2 + a * x + c * y, box.top + box.height / 2 + b * x + d * y];
    return outer.every(Number.isFinite) && elementAt(outer) === owner ? outer : null;
  });
}

// Input is in the coordinates of what a pinch zoom shows; null for a point outside that.
function toScreen(points) {
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  return points.map((point) => {
    const [x, y] = point ? [point[0] - offsetLeft, point[1] - offsetTop] : [];
    return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
  });
}

function scrollTo(block, node) {
  let element = node;
  while (element && !(element instanceof Element && invoke(element, 'getClientRects').length)) element = flatParent(element);
  if (element) invoke(element, 'scrollIntoView', { block, inline: block, behavior: 'instant' });
}

function scrollBy([left, top], node) {
  const options = { left, top, behavior: 'instant' };
  if (node === document) window.scrollBy(options);
  else invoke(node, 'scrollBy', options);
}

// Resolves once the next frame has been drawn.
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve())));

// The visible elements that match, in the document and its open shadow roots. For a single one:
// where it is, its ancestors, and what is inside it.
// eslint-disable-next-line no-unused-vars
function findBySelector(selector, reveals) {
  const MOST_INSIDE = 200;
  const roots = [document];
  for (const root of roots) roots.push(...[...root.querySelectorAll('*')].map((own) => own.shadowRoot).filter(Boolean));
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;
  const matches = roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter(isVisible);
  if (matches.length !== 1) return [matches.length];

  const [element] = matches;
  if (reveals) element.scrollIntoViewIfNeeded();
  const around = [];
  for (let node = element; node; node = node.parentNode ?? node.host) around.push(node);
  const inside = [];
  const walker = document.createTreeWalker(element.shadowRoot ?? element);
  while (inside.length < MOST_INSIDE && walker.nextNode()) inside.push(walker.currentNode);

  const { left, top, width, height } = element.getBoundingClientRect();
  const shares = [0.5, 0.25, 0.75, 0.05, 0.95];
  const points = shares.flatMap((down) => shares.map((right) => [left + width * right, top + height * down].map(Math.floor)));
  const exposed = points.find(([x, y]) => element.contains(element.getRootNode().elementFromPoint(x, y)));
  return [1, around, inside, exposed ?? [], [left, top, width, height]];
}

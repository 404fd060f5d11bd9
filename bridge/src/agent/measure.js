// What a DOM snapshot lacks. gather/measure.rs asks the questions and names the answers.

/**
 * @typedef {[parentStep: number, place: number, count: number, name: string, mode: string, wishes: number]} PathStep
 * @typedef {{ overflowSource: Element | null, foundDeferred?: boolean }} Survey
 * @typedef {Partial<ReturnType<typeof effectsOf> & {
 *   size: number[], width: number, clip: number[], port: Port, background: number[], image: string,
 *   scope: number, topLayer: boolean, hidesContent: boolean, defersContent: boolean,
 *   rounded: boolean, reordered: boolean, ink: string, alt: string[],
 * }>} Measure
 */

const [EFFECTS, PORT, BACKGROUND, ITEMS, INK, IMAGE, SCOPE, CLIP] = [1, 2, 4, 8, 16, 32, 64, 128];
const MOST_ANIMATED = 1000;
const MOST_OPTIONS = 5000;
// A border this wide has room for a word.
const THICK_BORDER = 8;

// Elements with `content-visibility: auto` that have been met off screen.
/** @type {WeakList<Element>} */
const deferring = new WeakList();

// Asking for a box lays out deferred content, without showing it. The snapshot then has its boxes.
/** @type {(element: Element) => void} */
function layOutContent(element) {
  const range = new Range();
  range.selectNodeContents(shadowRootOf(element) ?? element);
  range.getBoundingClientRect();
  for (const child of flatChildren(element)[0]) invoke(child, 'getBoundingClientRect');
}

/** @type {(element: Element) => boolean} */
function defersContent(element) {
  const shown = (/** @type {Element} */ child) => invoke(child, 'checkVisibility');
  const child = [...flatChildren(element)[0]].find(shown);
  if (child) return !invoke(child, 'checkVisibility', { contentVisibilityAuto: true });
  const { top, bottom } = invoke(element, 'getBoundingClientRect');
  return bottom < 0 || top > innerHeight;
}

// Runs just before the snapshot. Gives the serial of the last change that the snapshot will show,
// and the caret.
function begin() {
  deferring.connected().forEach(layOutContent);
  flushChanges();
  sinceSnapshot = new Set();
  snapshotSerial = serial;
  hasStirredSinceSnapshot = false;
  return [serial, caret()];
}

// The element of each step, and the steps that cannot be followed for certain.
/** @type {(steps: PathStep[], since: number, given: Map<number, Element>) => [(Element | undefined)[], number[]]} */
function follow(steps, since, given) {
  /** @type {[(Element | undefined)[], number[], Map<Node, Element[]>]} */
  const [elements, lost, families] = [[], [], new Map()];
  steps.forEach(([parentStep, place, count, name, mode], step) => {
    const parent = parentStep < 0 ? document : elements[parentStep];
    if (given.has(step) || !parent || name.startsWith('::')) {
      elements[step] = given.get(step) ?? /** @type {Element | undefined} */ (parent);
      return;
    }
    if (!families.has(parent)) {
      const [children, container] = flatChildren(parent);
      families.set(parent, childrenChangedSince(container, since) ? [] : [...children]);
    }
    const siblings = families.get(parent) ?? [];
    const element = siblings.length === count ? siblings[place] : undefined;
    const isSame = element && read(element, 'nodeName') === name && (Reflect.get(invoke(element, 'getRootNode'), 'mode') ?? '') === mode;
    if (isSame) elements[step] = element;
    else lost.push(step);
  });
  return [elements, lost];
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function isReordered(element, style) {
  const isReversed = style.display.endsWith('flex') && style.flexFlow.includes('reverse');
  return isReversed || [...flatChildren(element)[0]].some((child) => getComputedStyle(child).order !== '0');
}

// A text may also be drawn by a shadow, a stroke or a background cut to its shape, and may lie on an
// inset shadow or a border.
/** @type {(element: Element, style: CSSStyleDeclaration) => 'plain' | 'unfilled' | undefined} */
function inkOf(element, style) {
  if (isSet(style.textShadow)) return undefined;
  if (element instanceof SVGElement) {
    return (style.fill === 'none' || Number(style.fillOpacity) <= SETTINGS.faint) && !isSet(style.stroke) ? 'unfilled' : undefined;
  }
  if (parseFloat(style.webkitTextStrokeWidth)) return undefined;
  let hasGround = !isOpaque(style.webkitTextFillColor);
  for (let above = /** @type {Node | null} */ (element); above instanceof Element; above = flatParent(above)) {
    const own = getComputedStyle(above);
    const isPictured = () => own.boxShadow.includes('inset') || isSet(own.borderImageSource) || Math.max(...sides(own, 'border', 'Width')) >= THICK_BORDER;
    if (own.backgroundClip.includes('text') || !hasGround && isPictured()) return undefined;
    hasGround ||= isOpaque(own.backgroundColor);
  }
  return style.backgroundClip.includes('text') ? undefined : 'plain';
}

// The strings after the slash, as a list of one.
/** @type {(content: string) => string[] | undefined} */
function alternativeOf(content) {
  const parts = [...content.slice(0, 4000).match(/"(?:[^"\\]|\\.)*"|\//g) ?? []];
  if (!parts.includes('/')) return undefined;
  return [parts.slice(parts.indexOf('/') + 1).map((part) => part.slice(1, -1).replace(/\\(["\\])/g, '$1')).join('').toWellFormed()];
}

/** @type {(element: Element, pseudo: string | null, wishes: number, answer: Survey) => Measure} */
function measureBox(element, pseudo, wishes, answer) {
  const style = getComputedStyle(element, pseudo);
  /** @type {Measure} */
  const found = wishes & EFFECTS ? effectsOf(style) : {};
  const { containsPaint } = found;
  const size = () => (found.size ??= pseudo ? [style.width, style.height].map((side) => parseFloat(side) || 0) : ownSize(element));
  if (wishes & EFFECTS) {
    found.topLayer = styleValue(style, 'overlay') === 'auto';
    found.hidesContent = containsPaint && style.contentVisibility === 'hidden';
    found.defersContent = containsPaint && !pseudo && style.contentVisibility === 'auto' && defersContent(element);
    if (found.defersContent && deferring.add(element)) answer.foundDeferred = true;
    if (found.veiled && isSet(style.maskImage)) found.image = style.maskImage.slice(0, 2000).toWellFormed();
    if (!pseudo && element === document.documentElement) {
      found.width = element.getBoundingClientRect().width;
      found.containsFixed &&= !isSet(style.filter);
    }
  }
  if (wishes & CLIP && (isSet(style.clipPath) || style.clip !== 'auto')) found.clip = clipInsets(style, size());
  const isViewport = element === answer.overflowSource || element === document.documentElement;
  if ((wishes & PORT || containsPaint) && !pseudo && !isViewport && !found.defersContent && element instanceof HTMLElement) {
    found.port = portOf(element, style, size(), containsPaint);
  }
  if (wishes & (PORT | BACKGROUND)) found.rounded = isRounded(style);
  if (wishes & BACKGROUND) {
    found.background = backgroundInsets(element, style, pseudo);
    if (found.background?.some(Boolean)) size();
  }
  if (wishes & ITEMS && !pseudo) found.reordered = isReordered(element, style);
  if (wishes & INK) found.ink = inkOf(element, style);
  if (wishes & IMAGE && pseudo) found.alt = alternativeOf(style.content);
  if (wishes & IMAGE && style.content.includes('url(')) found.image = style.content.slice(0, 2000).toWellFormed();
  return found;
}

// States that few elements are in.
function findMarks() {
  const marks = new Map();
  /** @type {(element: Element, states: object) => void} */
  const mark = (element, states) => marks.set(element, { ...marks.get(element), ...states });
  let animated = 0;
  for (const root of allRoots()) {
    const controls = root.querySelectorAll('input, textarea, select, button, fieldset, optgroup, :disabled:not(option)');
    // Each test below passes only for an element that has the property which it then uses.
    for (const element of /** @type {NodeListOf<HTMLInputElement & { files: FileList }>} */ (controls)) {
      if (element.matches(':disabled')) mark(element, { disabled: true });
      if (element.type === 'checkbox' && element.indeterminate) mark(element, { indeterminate: true });
      if (element.type === 'file') mark(element, { files: [...element.files].map((file) => file.name).join(', ').toWellFormed() });
      if (element.matches(':user-invalid')) mark(element, { invalid: element.validationMessage.toWellFormed() });
      if (wasMasked(element)) mark(element, { masked: true });
    }
    for (const element of [...root.querySelectorAll('select option, select optgroup')].slice(0, MOST_OPTIONS)) {
      if (getComputedStyle(element).display === 'none') mark(element, { hidden: true });
    }
    for (const element of root.querySelectorAll(':modal, :popover-open')) {
      mark(element, { modal: invoke(element, 'matches', 'dialog:modal'), backdrop: opaqueBackdrop(element) });
    }
    for (const { effect, playState } of /** @type {(Animation & { effect: KeyframeEffect | null })[]} */ (root.getAnimations())) {
      if (playState !== 'running' || !effect?.target || ++animated > MOST_ANIMATED) continue;
      mark(effect.target, { animating: true });
      if (!effect.pseudoElement && effect.getKeyframes().some((frame) => 'opacity' in frame)) mark(effect.target, { fading: true });
    }
  }
  const focused = focusedElement();
  if (focused && (focused !== document.body || document.body.isContentEditable && document.hasFocus()) && !('contentWindow' in focused)) {
    mark(focused, { focused: true });
  }
  return marks;
}

/** @type {(question: [paths: string, since: number, givenSteps: number[], isLast: boolean], ...givenElements: Element[]) => unknown[]} */
function measure([paths, since, givenSteps, isLast], ...givenElements) {
  flushChanges();
  givenElements.forEach(adoptRootsAround);
  /** @type {PathStep[]} */
  const steps = JSON.parse(paths);
  const [elements, lost] = follow(steps, since, new Map(givenSteps.map((step, at) => [step, givenElements[at]])));
  if (lost.length && !isLast) return [{ lost }];

  /** @type {Survey} */
  const answer = { overflowSource: document.documentElement && viewportOverflowSource() };
  /** @type {[[number, object][], Map<Node, number>]} */
  const [measures, scopes] = [[], new Map()];
  steps.forEach(([, , , name, , wishes], step) => {
    const element = elements[step];
    if (!wishes || !element || !read(element, 'isConnected')) return;
    /** @type {Measure & Record<string, unknown>} */
    const found = wishes === SCOPE ? {} : measureBox(element, name.startsWith('::') ? name : null, wishes, answer);
    if (wishes & SCOPE) {
      const root = invoke(element, 'getRootNode');
      if (!scopes.has(root)) scopes.set(root, scopes.size + 1);
      found.scope = scopes.get(root);
    }
    /** @type {Record<string, unknown> | undefined} */
    let telling;
    for (const name in found) if (found[name]) (telling ??= {})[name] = found[name];
    if (telling) measures.push([step, telling]);
  });
  const marks = findMarks();
  return [{ viewport: viewport(), measures, marks: [...marks.values()], foundDeferred: answer.foundDeferred }, ...marks.keys()];
}

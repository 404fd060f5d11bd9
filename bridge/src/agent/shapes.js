// How one element clips, scrolls and paints. Insets are from the left, top, right and bottom of
// its border box.

/** @typedef {{ insets: number[], clips: boolean[], range?: number[], at?: number[] }} Port */

// Any property by name, also one that TypeScript's declarations lack.
/** @type {(style: CSSStyleDeclaration, name: string) => string | undefined} */
const styleValue = (style, name) => Reflect.get(style, name);

/** @type {(value: string | undefined) => boolean} */
const isSet = (value) => value !== undefined && value !== 'none' && value !== '';
/** @type {(style: CSSStyleDeclaration) => boolean} */
const isRounded = (style) => style.borderRadius !== '0px';
/** @type {(color: string) => boolean} */
const isOpaque = (color) => !/^rgba|\//.test(color);
/** @type {(overflow: string) => boolean} */
const userScrolls = (overflow) => overflow === 'auto' || overflow === 'scroll';
/** @type {(style: CSSStyleDeclaration, before: string, after?: string) => number[]} */
const sides = (style, before, after = '') =>
  ['Left', 'Top', 'Right', 'Bottom'].map((side) => parseFloat(styleValue(style, before + side + after) ?? '') || 0);

/** @type {(element: Element) => number[]} */
function ownSize(element) {
  if (element instanceof HTMLElement) return [read(element, 'offsetWidth'), read(element, 'offsetHeight')];
  return [element.clientWidth, element.clientHeight];
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
function isSkewed(style) {
  if (isSet(style.rotate) && parseFloat(style.rotate) !== 0 || isSet(style.offsetPath)) return true;
  if (!isSet(style.transform)) return false;
  const { b, c, m14, m24 } = new DOMMatrixReadOnly(style.transform);
  return [b, c, m14, m24].some((entry) => Math.abs(entry) > 1e-6);
}

/** @type {(style: CSSStyleDeclaration) => { containsPaint: boolean, skewed: boolean, filterOpacity?: number[], veiled: boolean, containsFixed: boolean }} */
function effectsOf(style) {
  const { contain, contentVisibility, willChange } = style;
  const isMoved = ['transform', 'translate', 'rotate', 'scale', 'offsetPath'].some((name) => isSet(styleValue(style, name)));
  const isFiltered = isSet(style.filter);
  const containsPaint = /paint|content|strict/.test(contain) || contentVisibility !== 'visible';
  return {
    containsPaint,
    skewed: isMoved && isSkewed(style),
    filterOpacity: isFiltered ? /opacity\(([\d.]+)\)/.exec(style.filter)?.slice(1).map(Number) : undefined,
    veiled: isMoved || isFiltered || style.mixBlendMode !== 'normal' ||
      ['maskImage', 'webkitMaskBoxImageSource', 'clipPath'].some((name) => isSet(styleValue(style, name))),
    containsFixed: isMoved || isFiltered || containsPaint || contain.includes('layout') ||
      isSet(style.perspective) || isSet(style.backdropFilter) || style.transformStyle === 'preserve-3d' ||
      /transform|translate|rotate|scale|perspective|filter/.test(willChange),
  };
}

// The least and the greatest scroll position. Content may start at the right or the bottom.
/** @type {(element: Element, style: CSSStyleDeclaration, overflow: string[], isFlex: boolean) => number[]} */
function scrollRange(element, style, [overflowX, overflowY], isFlex) {
  const isVertical = !style.writingMode.startsWith('horizontal');
  let inlineFlipped = style.direction === 'rtl';
  let blockFlipped = style.writingMode.endsWith('-rl');
  if (isFlex) {
    const [main, cross] = [style.flexDirection.endsWith('reverse'), style.flexWrap === 'wrap-reverse'];
    const isRow = style.flexDirection.startsWith('row');
    inlineFlipped = inlineFlipped !== (isRow ? main : cross);
    blockFlipped = blockFlipped !== (isRow ? cross : main);
  }
  /** @type {(overflow: string, size: 'Width' | 'Height', position: 'Left' | 'Top', flipped: boolean) => number[]} */
  const along = (overflow, size, position, flipped) => {
    const extent = userScrolls(overflow) ? read(element, `scroll${size}`) - read(element, `client${size}`) : 0;
    const at = extent && read(element, `scroll${position}`);
    return at < 0 || flipped && at === 0 ? [-extent, 0] : [0, extent];
  };
  const x = along(overflowX, 'Width', 'Left', isVertical ? blockFlipped : inlineFlipped);
  const y = along(overflowY, 'Height', 'Top', isVertical ? inlineFlipped : blockFlipped);
  return [x[0], y[0], x[1], y[1]];
}

// The element whose `overflow` is the viewport's.
function viewportOverflowSource() {
  const { documentElement: root, body } = document;
  const defers = body instanceof HTMLBodyElement && getComputedStyle(root).overflow === 'visible';
  return defers ? body : root;
}

function viewport() {
  const scroller = document.scrollingElement ?? document.documentElement;
  if (!scroller) return { size: [innerWidth, innerHeight] };
  const schemes = [getComputedStyle(scroller).colorScheme, document.querySelector('meta[name=color-scheme]')?.getAttribute('content')].join();
  const isWhite = window === top && !(schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches));
  const { overflowX, overflowY } = getComputedStyle(viewportOverflowSource());
  const overflow = [overflowX, overflowY].map((value) => (value === 'visible' ? 'auto' : value));
  const range = scrollRange(scroller, getComputedStyle(document.body ?? scroller), overflow, false);
  const hasOwnSize = document.scrollingElement && scroller.clientWidth > 0;
  const size = hasOwnSize ? [scroller.clientWidth, scroller.clientHeight] : [innerWidth, innerHeight];
  return { size, range, isWhite };
}

/** @type {(element: Element, style: CSSStyleDeclaration, size: number[], containsPaint?: boolean) => Port | undefined} */
function portOf(element, style, [width, height], containsPaint) {
  const overflow = [style.overflowX, style.overflowY];
  if (/^(inline$|table-(row|header|footer|column))/.test(style.display)) return undefined;
  const [left, top] = [read(element, 'clientLeft'), read(element, 'clientTop')];
  let insets = [left, top, width - left - read(element, 'clientWidth'), height - top - read(element, 'clientHeight')];
  if (overflow.every((value) => value === 'clip' || value === 'visible')) {
    const margin = parseFloat(style.overflowClipMargin.split(' ').at(-1) ?? '') || 0;
    insets = insets.map((inset) => inset - margin);
  }
  /** @type {Port} */
  const port = { insets, clips: overflow.map((value) => containsPaint || value !== 'visible') };
  if (overflow.some(userScrolls)) {
    port.range = scrollRange(element, style, overflow, style.display.endsWith('flex'));
    port.at = [read(element, 'scrollLeft'), read(element, 'scrollTop')];
  }
  return port;
}

// NaN for what cannot be worked out here, such as `calc()`.
/** @type {(length: string, whole?: number) => number} */
function pixels(length, whole = NaN) {
  return /^-?[\d.]+(px|%)?$/.test(length) ? parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1) : NaN;
}

// The bounds of a basic shape; nothing for any other, so that what it clips is kept.
/** @type {(clipPath: string, size: number[]) => number[] | undefined} */
function clipPathInsets(clipPath, [width, height]) {
  const [, shape, inside] = /^(\w+)\(([^()]*)\)$/.exec(clipPath) ?? [];
  if (shape === 'inset') {
    const [top, right = top, bottom = top, left = right] = inside.split(' round ')[0].split(' ');
    return [pixels(left, width), pixels(top, height), pixels(right, width), pixels(bottom, height)];
  }
  if (shape === 'polygon') {
    const points = inside.split(', ').map((point) => point.split(' ')).filter((point) => point.length === 2);
    const [xs, ys] = [width, height].map((whole, axis) => points.map((point) => pixels(point[axis], whole)));
    const [least, most] = [Math.min, Math.max].map((pick) => (/** @type {number[]} */ values) => values.reduce((a, b) => pick(a, b), values[0]));
    return [least(xs), least(ys), width - most(xs), height - most(ys)];
  }
  if (shape === 'circle' || shape === 'ellipse') {
    const [radii, centre = '50% 50%'] = inside.split(' at ');
    const [x, y] = centre.split(' ').map((length, axis) => pixels(length, axis ? height : width));
    const diagonal = Math.hypot(width, height) / Math.SQRT2;
    const wholes = shape === 'circle' ? [diagonal, diagonal] : [width, height];
    const [rx, ry = rx] = radii.split(' ').map((length, axis) => pixels(length, wholes[axis]));
    return [x - rx, y - ry, width - x - rx, height - y - ry];
  }
  return undefined;
}

/** @type {(style: CSSStyleDeclaration, size: number[]) => number[] | undefined} */
function clipInsets(style, size) {
  const clips = [clipPathInsets(style.clipPath, size)];
  if (style.clip.startsWith('rect') && /absolute|fixed/.test(style.position)) {
    const [top, right, bottom, left] = style.clip.slice(5, -1).split(', ').map(parseFloat);
    clips.push([left, top, size[0] - right, size[1] - bottom].map((inset) => inset || 0));
  }
  const known = clips.filter((clip) => clip !== undefined).filter((clip) => clip.every(Number.isFinite));
  return known.length ? [0, 1, 2, 3].map((side) => Math.max(...known.map((clip) => clip[side]))) : undefined;
}

/** @type {(element: Element, style: CSSStyleDeclaration, pseudo: string | null) => number[] | undefined} */
function backgroundInsets(element, style, pseudo) {
  const isCanvas = element === document.documentElement ||
    element === document.body && /^rgba\(.*, 0\) none$/.test(canvasBackground());
  const isThemed = /^(INPUT|SELECT|TEXTAREA|FIELDSET|PROGRESS|METER)$/.test(read(element, 'nodeName'));
  if (!pseudo && (isCanvas || isThemed || !(element instanceof HTMLElement))) return undefined;
  if (!pseudo && invoke(element, 'getClientRects').length !== 1) return undefined;
  const box = style.backgroundClip.split(', ').at(-1);
  if (box === 'border-box') return [0, 0, 0, 0];
  const borders = sides(style, 'border', 'Width');
  if (box === 'padding-box') return borders;
  return box === 'content-box' ? sides(style, 'padding').map((padding, side) => padding + borders[side]) : undefined;
}

function canvasBackground() {
  const { backgroundColor, backgroundImage } = getComputedStyle(document.documentElement);
  return `${backgroundColor} ${backgroundImage}`;
}

// Where a `::backdrop` lies in the viewport, if it hides what is under it.
/** @type {(element: Element) => number[] | undefined} */
function opaqueBackdrop(element) {
  const style = getComputedStyle(element, '::backdrop');
  const isPlain = style.display !== 'none' && style.visibility === 'visible' && style.position === 'fixed' &&
    style.opacity === '1' && style.backgroundClip === 'border-box' && style.margin === '0px';
  if (!isPlain || !isOpaque(style.backgroundColor) || isRounded(style) || effectsOf(style).veiled) return undefined;
  const [left, top, right, bottom] = [style.left, style.top, style.right, style.bottom].map(parseFloat);
  const [width, height] = viewport().size;
  /** @type {(own: string, rest: number) => number} */
  const extent = (own, rest) => (own === 'auto' ? rest : pixels(own));
  const place = [left, top, extent(style.width, width - left - right), extent(style.height, height - top - bottom)];
  return place.every(Number.isFinite) ? place : undefined;
}

// What a person could see and use on a page, judged by the page's own DOM, with no help from ACE.
const {sum} = require('./report.cjs');

/** Runs in the page. Gives the visible `texts`, and the visible, enabled `controls`. */
function survey() {
  const CONTROLS = `a[href], button, input, select, textarea, summary, [contenteditable=true],
    [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab],
    [role=menuitem], [role=combobox], [role=textbox], [role=slider]`;
  const found = {texts: [], controls: []};
  const everywhere = {left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity};
  const shows = (box, clip) =>
    Math.min(box.right, clip.right) - Math.max(box.left, clip.left) > 1 &&
    Math.min(box.bottom, clip.bottom) - Math.max(box.top, clip.top) > 1;

  /** Where the content of an element may be, and still be seen or scrolled to. */
  function narrow(clip, element, style) {
    const box = element.getBoundingClientRect();
    const inner = {...clip};
    const axes = [
      [style.overflowX, 'left', 'right'],
      [style.overflowY, 'top', 'bottom'],
    ];
    for (const [overflow, start, end] of axes) {
      if (['hidden', 'clip'].includes(overflow)) {
        inner[start] = Math.max(clip[start], box[start]);
        inner[end] = Math.min(clip[end], box[end]);
      } else if (overflow != 'visible' && shows(box, clip)) {
        [inner[start], inner[end]] = [-Infinity, Infinity];
      }
    }
    return inner;
  }

  function visit(element, clip) {
    const style = getComputedStyle(element);
    const hasBox = style.display != 'contents';
    if (hasBox && !element.checkVisibility({opacityProperty: true})) return;
    const isVisible = style.visibility == 'visible';
    const isControl =
      element.matches(CONTROLS) && !element.matches(':disabled, [aria-disabled=true]');
    if (isVisible && isControl && shows(element.getBoundingClientRect(), clip)) {
      found.controls.push(element);
    }
    if (hasBox && element != document.body) clip = narrow(clip, element, style);
    const slotted = element.assignedNodes?.() ?? [];
    for (const child of slotted.length ? slotted : (element.shadowRoot ?? element).childNodes) {
      if (child.nodeType == Node.ELEMENT_NODE) {
        visit(child, clip);
      } else if (child.nodeType == Node.TEXT_NODE && isVisible) {
        const range = new Range();
        range.selectNode(child);
        if (shows(range.getBoundingClientRect(), clip)) found.texts.push(child.data);
      }
    }
  }

  visit(document.body, everywhere);
  return found;
}

/** How often each word occurs, in lower case. */
function tally(text) {
  const counts = new Map();
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

async function visibleWords(tab) {
  return tally(await tab.evaluate(`(${survey})().texts.join(' ')`));
}

/** The share of the words' occurrences that a text has. A word may have joined its neighbour. */
function shareKept(words, text) {
  const [whole, lowerCase] = [tally(text), text.toLowerCase()];
  const kept = [...words].map(([word, count]) =>
    whole.get(word) >= count ? count : Math.min(count, lowerCase.split(word).length - 1),
  );
  return sum(kept) / sum([...words.values()]);
}

/** The DOM domain's description of each visible, enabled control. */
async function usableControls(tab) {
  const list = await tab.send('Runtime.evaluate', {expression: `(${survey})().controls`});
  const {objectId} = list.result;
  const {result} = await tab.send('Runtime.getProperties', {objectId, ownProperties: true});
  const describe = async ({value: {objectId}}) =>
    (await tab.send('DOM.describeNode', {objectId, depth: 0})).node;
  return Promise.all(result.filter(({enumerable}) => enumerable).map(describe));
}

module.exports = {shareKept, usableControls, visibleWords};

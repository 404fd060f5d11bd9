// How a peer's script learns from the answers that it was given.
const assert = require('node:assert/strict');

/** The groups of the pattern's first match. */
function learn(answer, pattern) {
  const match = answer.match(pattern);
  assert.ok(match, `no ${pattern} in:\n${answer}`);
  return match.slice(1);
}

/** The first ref that comes after these words, on their last line. */
const refAfter = (answer, words) => learn(answer, new RegExp(`${words}.*?ref=(\\w+)`))[0];

/** The last ref that comes before these words. */
const refBefore = (answer, words) =>
  learn(answer, new RegExp(`ref=(\\w+)(?:(?!ref=)[^])*${words}`))[0];

/** Neither peer tells how far a grid scrolls, so their scripts are given the distance. */
const PIXELS_TO_FAR_ROW = 799 * 42;

module.exports = {PIXELS_TO_FAR_ROW, learn, refAfter, refBefore};

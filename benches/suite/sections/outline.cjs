// The whole outline against each peer's snapshot: the time to have it in hand, and its tokens.
const {nodesOf} = require('../cdp.cjs');
const {startBrowser, startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {geomean, interleave, mapValues, target, timed} = require('../report.cjs');
const {TOOLS, countTokens} = require('../tools.cjs');
const {shareKept, usableControls, visibleWords} = require('../visible.cjs');

const WORDS_TO_KEEP = 99;

const targets = {
  time: target("Outline in hand ÷ the fastest peer's snapshot", {patched: 0.15, bridge: 0.6}),
  tokens: target("Outline tokens ÷ the smallest peer's", 0.45),
};

/** A peer can give up on a large page. That round then counts as endless. */
const mayFail = (trial, what) => () =>
  trial().catch((error) => {
    console.error(`${what}: ${error.message}`);
    return Infinity;
  });

/** Each tool has a browser of its own, so that none pays for what another has enabled. */
async function compare(scope, host, {programs, corpus, rounds}) {
  const tools = [];
  for (const [name, start] of Object.entries(TOOLS)) {
    const {endpoint, direct} = await startBrowser(scope, host);
    tools.push({name, direct, ...(await start(scope, endpoint, programs))});
  }
  const pages = [];
  for (const {name, url, landmark} of corpus) {
    const [trials, texts] = [{}, {}];
    await Promise.all(tools.map((tool) => tool.open(url)));
    for (const tool of tools) {
      tool.tab ??= await tool.direct.shownTab();
      await tool.tab.awaitElement(landmark);
      const snapshot = async () => (texts[tool.name] = await tool.snapshot());
      const trial = tool.tab.afterChange(() => timed(snapshot), String);
      trials[tool.name] = tool.name == 'ACE' ? trial : mayFail(trial, `${tool.name} on ${name}`);
    }
    const ms = await interleave(rounds, trials);
    const words = await visibleWords(tools[0].tab);
    const kept = mapValues(texts, (text) => 100 * shareKept(words, text));
    pages.push({name, ms, kept, tokens: mapValues(texts, (text) => countTokens(text))});
  }
  return pages;
}

/** For each page, how many controls are `usable`, and how many the outline `offers` an id for. */
async function countControls(scope, host, {programs, corpus}) {
  const {endpoint, ace} = await startHost(scope, host, programs);
  const tool = await TOOLS.ACE(scope, endpoint, programs);
  const counts = {};
  let tab;
  for (const {name, url, landmark} of corpus) {
    await tool.open(url);
    tab ??= await ace.shownTab();
    await tab.awaitElement(landmark);
    const shown = new Set((await tool.snapshot()).match(/(?<=(?<!\\)\[)\d+/g).map(Number));
    const {content} = await tab.send('Ace.getAIPageContent', {includeDebugInfo: true});
    const offered = new Set(
      nodesOf(content).flatMap(({id, backendNodeId}) => (shown.has(id) ? [backendNodeId] : [])),
    );
    const usable = await usableControls(tab);
    const missing = usable.filter(({backendNodeId}) => !offered.has(backendNodeId));
    for (const {localName, attributes} of missing) {
      console.error(`${name}: no id for <${localName}> ${attributes.join(' ')}`);
    }
    counts[name] = {usable: usable.length, offers: usable.length - missing.length};
  }
  return counts;
}

function ratioToBest({ACE, ...peers}) {
  return ACE / Math.min(...Object.values(peers));
}

async function run(bench) {
  for (const host of bench.hosts) {
    const pages = await scoped((scope) => compare(scope, host, bench));
    const controls = await scoped((scope) => countControls(scope, host, bench));
    const print = (title, measure, more) => {
      const rows = pages.map((page) => ({
        Page: page.name,
        ...page[measure],
        '÷ best': ratioToBest(page[measure]),
        ...more?.(page),
      }));
      const mean = geomean(rows.map((row) => row['÷ best']));
      bench.report.table(title, [...rows, {Page: 'geometric mean', '÷ best': mean}]);
      return mean;
    };

    targets.time[host.name].record(print(`Outline in hand, ${host.name} (ms)`, 'ms'));
    const tokens = print(`Outline tokens, ${host.name}`, 'tokens', ({name, kept}) => ({
      'Words kept, %': kept.ACE.toFixed(1),
      Controls: `${controls[name].offers} of ${controls[name].usable}`,
    }));
    const lossy = pages.filter(
      ({name, kept}) => kept.ACE < WORDS_TO_KEEP || controls[name].offers < controls[name].usable,
    );
    const fault = lossy.length && `incomplete on ${lossy.map(({name}) => name).join(', ')}`;
    targets.tokens[host.name].record(tokens, fault);
  }
}

module.exports = {run, targets};

// What a second look costs: deltas, a click's receipt and a pushed change, against a whole read.
const assert = require('node:assert/strict');
const timers = require('node:timers/promises');
const {startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {interleave, target, timed} = require('../report.cjs');
const {TOOLS} = require('../tools.cjs');

const LARGE = 5000;
const TWO_FRAMES_MS = 2000 / 60;
const PUSHES = 200;

const targets = {
  word: target('Delta after one word ÷ a whole read, worst large page', {patched: 0.25}),
  idle: target('Delta after no change ÷ a whole read, worst large page', {patched: 0.05}),
  click: target('Click to receipt ÷ a whole read, on the long document', {patched: 1}),
  push: target('Change to event, 95th percentile, less a round trip (ms)', {patched: TWO_FRAMES_MS}),
};

// Each change is to a word of the page's own, somewhere else, so some of them move what follows.
const PREPARE = `{
  const [walker, texts] = [document.createTreeWalker(document.body), []];
  window.benchNodes = 0;
  for (let node; (node = walker.nextNode()); benchNodes++) {
    const isSeen = () => node.parentElement.checkVisibility({visibilityProperty: true, opacityProperty: true});
    if (node instanceof Text && /[a-z]{4}/.test(node.data) && isSeen()) texts.push(node);
  }
  window.changeWord = (count) => {
    const text = texts[Math.floor(texts.length * ((count * 0.618) % 1))];
    text.data = text.data.replace(/[a-z]{4,}|w\\d+x/, 'w' + count + 'x');
  };
  window.addWord = (count) => {
    const word = Object.assign(document.createElement('b'), {textContent: ' w' + count + 'x'});
    texts[Math.floor(texts.length * ((count * 0.618) % 1))].after(word);
  };
  window.drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  benchNodes;
}`;

let changes = 0;

/** Whole reads have a session of their own, which pays nothing for deltas. */
async function compareReads(tab, rounds) {
  let known = 0;
  const plain = await tab.connection.attach(tab.targetId);
  const trial = (change, isDelta) => async () => {
    for (;;) {
      const {revision} = await tab.send('Ace.getAIPageContent', {sinceRevision: known});
      known = revision;
      if (change) await tab.evaluate(`${change}(${++changes}), drawn()`);
      const [reader, params] = isDelta ? [tab, {sinceRevision: revision}] : [plain, {}];
      const {answer, ms} = await reader.timed('Ace.getAIPageContent', params);
      assert.equal('delta' in answer, isDelta, 'a delta comes when it is asked for');
      // A word that is clipped or covered is no change.
      if (!change || JSON.stringify(answer).toLowerCase().includes(`w${changes}x`)) return ms;
    }
  };
  const trials = {
    Whole: trial('changeWord', false),
    Word: trial('changeWord', true),
    Element: trial('addWord', true),
    Idle: trial(null, true),
    async Trip() {
      await tab.evaluate('0');
      return (await tab.timed('Runtime.evaluate', {expression: '1'})).ms;
    },
  };
  return interleave(rounds, trials);
}

async function compareClick(scope, {endpoint, ace}, url, {programs, rounds}) {
  const tool = await TOOLS.ACE(scope, endpoint, programs);
  await tool.open(url);
  const tab = await ace.shownTab();
  await tab.evaluate(PREPARE);
  await tab.evaluate(`{
    const [button, note] = ['button', 'p'].map((tag) => document.createElement(tag));
    document.querySelector('h1').after(button, note);
    [button.textContent, note.textContent, window.saves] = ['Save it', 'Unsaved', 0];
    button.onclick = () => (note.textContent = 'Saved ' + ++saves + '.');
  }`);
  const id = Number((await tool.snapshot()).match(/(\d+) button "Save it"/)[1]);
  let saves = 0;
  return interleave(4 * rounds, {
    async Click() {
      // An agent has read the page as it is before it acts.
      await tool.call('read', {changes: true});
      const {answer, ms} = await timed(() => tool.call('act', {steps: [{action: 'click', id}]}));
      assert.ok(answer.includes(`Saved ${++saves}.`), 'the receipt shows the save');
      return ms;
    },
    async Whole() {
      await tab.evaluate(`changeWord(${++changes}), drawn()`);
      return (await tab.timed('Ace.getAIPageContent')).ms;
    },
  });
}

async function measurePush(tab) {
  await tab.evaluate(`window.note = document.querySelector('h2').firstChild`);
  let heard;
  await tab.watch((change, arrival) => heard?.(JSON.stringify(change), arrival));
  const [trips, pushes] = [[], []];
  while (pushes.length < PUSHES) {
    await timers.setTimeout(50 + (pushes.length % 17));
    trips.push((await tab.timed('Runtime.evaluate', {expression: '1'})).ms);
    const word = `w${++changes}x`;
    const arrived = new Promise((resolve) => (heard = (text, at) => text.includes(word) && resolve(at)));
    const start = performance.now();
    await tab.evaluate(`note.data = '${word}'`);
    pushes.push((await arrived) - start);
  }
  await tab.send('Ace.watchPage', {enabled: false});
  const share = (times, part) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * part) - 1];
  return {Median: share(pushes, 0.5), '95th': share(pushes, 0.95), 'Round trip, 95th': share(trips, 0.95)};
}

async function measure(scope, host, bench) {
  const started = await startHost(scope, host, bench.programs);
  const found = {reads: [], clicks: [], pushes: []};
  for (const {name, url, landmark} of bench.corpus) {
    const tab = await started.ace.newTab();
    await tab.open(url);
    await tab.awaitElement(landmark);
    const nodes = await tab.evaluate(PREPARE);
    if (host.name == 'patched') {
      const ms = await compareReads(tab, 4 * bench.rounds);
      const ratios = Object.fromEntries(['Word', 'Element', 'Idle'].map((kind) => [`${kind} ÷ whole`, ms[kind] / ms.Whole]));
      found.reads.push({Page: name, 'DOM nodes': nodes, ...ms, ...ratios});
    }
    if (name == 'dashboard') found.pushes.push({Host: host.name, ...(await measurePush(tab))});
    await started.ace.send('Target.closeTarget', {targetId: tab.targetId});
    if (name == 'long-document' && host.name == 'patched') {
      const ms = await scoped((inner) => compareClick(inner, started, url, bench));
      found.clicks.push({...ms, Ratio: ms.Click / ms.Whole});
    }
  }
  return found;
}

async function run(bench) {
  const all = [];
  for (const host of bench.hosts) all.push(await scoped((scope) => measure(scope, host, bench)));
  const [reads, clicks, pushes] = ['reads', 'clicks', 'pushes'].map((kind) => all.flatMap((own) => own[kind]));
  bench.report.table('Deltas, patched browser (ms)', reads);
  bench.report.table('Click to receipt on the long document, patched browser (ms)', clicks);
  bench.report.table('A change to its event, on the dashboard (ms)', pushes);
  const worst = (head) => Math.max(...reads.filter((row) => row['DOM nodes'] >= LARGE).map((row) => row[head]));
  targets.word.patched.record(worst('Word ÷ whole'));
  targets.idle.patched.record(worst('Idle ÷ whole'));
  targets.click.patched.record(clicks[0]?.Ratio);
  const patched = pushes.find((row) => row.Host == 'patched');
  targets.push.patched.record(patched && patched['95th'] - patched['Round trip, 95th']);
}

module.exports = {run, targets};

// From a click to an answer that shows its result, against chrome-devtools-mcp.
const assert = require('node:assert/strict');
const {startBrowser} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {interleave, mapValues, target, timed} = require('../report.cjs');
const {TOOLS} = require('../tools.cjs');

const PEER = 'chrome-devtools-mcp';
const BUTTONS = {'at once': 'Save', 'by request': 'Save by request', 'by timer': 'Save by timer'};
const CLICKS = {
  ACE: (tool, id) => tool.call('act', {steps: [{action: 'click', id: Number(id)}]}),
  [PEER]: (tool, uid) => tool.call('click', {uid, includeSnapshot: true}),
};

const targets = {
  click: target(`Click to receipt ÷ ${PEER}'s click and snapshot`, {patched: 0.2, bridge: 0.4}),
};

async function openForm(scope, host, name, {programs, origin}) {
  const {endpoint, direct} = await startBrowser(scope, host);
  const tool = await TOOLS[name](scope, endpoint, programs);
  await tool.open(`${origin}/form.html`);
  return {tool, shown: await tool.snapshot(), tab: await direct.shownTab(), saves: 0};
}

async function measure(scope, host, bench) {
  const forms = {};
  for (const name of Object.keys(CLICKS)) forms[name] = await openForm(scope, host, name, bench);
  const rows = [];
  for (const [kind, button] of Object.entries(BUTTONS)) {
    const early = new Set();
    const trials = mapValues(forms, (form, name) => async () => {
      const [, id] = form.shown.match(new RegExp(`([\\d_]+) button "${button}"`));
      const {answer, ms} = await timed(() => CLICKS[name](form.tool, id));
      if (!answer.includes(`number${++form.saves}.`)) early.add(name);
      const saves = await form.tab.evaluate(`new Promise(function check(done) {
        saves < ${form.saves} ? setTimeout(check, 10, done) : done(saves);
      })`);
      assert.equal(saves, form.saves, 'each click saves once');
      return ms;
    });
    const ms = await interleave(kind == 'at once' ? 4 * bench.rounds : bench.rounds, trials);
    const awaited = mapValues(forms, (_, name) => (early.has(name) ? 'no' : 'yes'));
    rows.push({
      Host: host.name,
      'The page saves': kind,
      ...ms,
      Ratio: ms.ACE / ms[PEER],
      'ACE shows it': awaited.ACE,
      'The peer shows it': awaited[PEER],
    });
  }
  const missed = rows.find((row) => row['ACE shows it'] == 'no');
  const fault = missed && `a save ${missed['The page saves']} was not awaited`;
  targets.click[host.name].record(rows[0].Ratio, fault);
  return rows;
}

async function run(bench) {
  const rows = [];
  for (const host of bench.hosts)
    rows.push(...(await scoped((scope) => measure(scope, host, bench))));
  bench.report.table('Click to receipt (ms)', rows);
}

module.exports = {run, targets};

// The raw read against Chromium's own ways to describe a page, in one tab of one browser.
const {startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {geomean, interleave, mapValues, target} = require('../report.cjs');

const targets = {
  snapshot: target('Read ÷ DOMSnapshot', {patched: 0.14}),
  annotated: target('Read ÷ `getAnnotatedPageContent`, worst page', {patched: 1}),
};

function annotatedTrial(tab) {
  const extract = () => tab.timed('Page.getAnnotatedPageContent');
  return tab.afterChange(extract, ({content}) => Buffer.from(content, 'base64'));
}

/** Two commands that any read of a stock browser needs, at their cheapest. */
async function floorTrials(tab) {
  const {objectId} = (await tab.send('Runtime.evaluate', {expression: 'document'})).result;
  const trial = (method, params) => async () => {
    await tab.change();
    return (await tab.timed(method, params)).ms;
  };
  return {
    bare: trial('DOMSnapshot.captureSnapshot', {computedStyles: [], includePaintOrder: true}),
    listeners: trial('DOMDebugger.getEventListeners', {objectId, depth: -1, pierce: true}),
  };
}

async function run({hosts, programs, corpus, rounds, report}) {
  const rows = await scoped(async (scope) => {
    const tabs = {};
    for (const host of hosts) {
      const {ace, direct} = await startHost(scope, host, programs);
      const tab = await ace.newTab();
      tabs[host.name] = {tab, plain: await direct.attach(tab.targetId)};
      console.log(`\nThe ${host.name} host runs ${direct.version}.`);
    }
    const rows = [];
    for (const {name, url, landmark} of corpus) {
      const trials = {};
      for (const [host, {tab, plain}] of Object.entries(tabs)) {
        await tab.open(url);
        await plain.awaitElement(landmark);
        trials[`${host} read`] = tab.readTrial();
        trials[`${host} snapshot`] = plain.domSnapshotTrial();
        if (host == 'patched') trials.annotated = annotatedTrial(plain);
        else Object.assign(trials, await floorTrials(plain));
      }
      rows.push({name, ms: await interleave(rounds, trials)});
    }
    return rows;
  });

  const print = (title, columns, ratios) => {
    const table = rows.map(({name, ms}) => ({
      Page: name,
      ...mapValues(columns, (trial) => ms[trial]),
      ...mapValues(ratios, ([over, under]) => ms[over] / ms[under]),
    }));
    const means = mapValues(ratios, (_, head) => geomean(table.map((row) => row[head])));
    report.table(title, [...table, {Page: 'geometric mean', ...means}]);
    return {table, means};
  };
  const has = (name) => hosts.some((host) => host.name == name);
  if (has('patched')) {
    const stock = {'÷ stock DOMSnapshot': ['patched read', 'bridge snapshot']};
    const {table, means} = print(
      'Read, patched browser (ms)',
      {Read: 'patched read', DOMSnapshot: 'patched snapshot', Annotated: 'annotated'},
      {
        '÷ DOMSnapshot': ['patched read', 'patched snapshot'],
        '÷ Annotated': ['patched read', 'annotated'],
        ...(has('bridge') && stock),
      },
    );
    targets.snapshot.patched.record(means['÷ DOMSnapshot']);
    targets.annotated.patched.record(Math.max(...table.map((row) => row['÷ Annotated'])));
  }
  if (has('bridge')) {
    print(
      'Read, bridge (ms)',
      {Read: 'bridge read', DOMSnapshot: 'bridge snapshot', Bare: 'bare', Listeners: 'listeners'},
      {
        '÷ DOMSnapshot': ['bridge read', 'bridge snapshot'],
        'Bare ÷ read': ['bare', 'bridge read'],
        'Listeners ÷ read': ['listeners', 'bridge read'],
      },
    );
  }
}

module.exports = {run, targets};

// How long after its `load` event a page is `ready`, both seen in the same navigation.
const {startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {interleave, mapValues, target} = require('../report.cjs');

const PAGES = {static: 'form.html', clock: 'clock.html', spinner: 'spinner.html'};

const targets = {
  still: target('`load` to `ready`, static page, ms', 300),
  restless: target('`load` to `ready`, clock or spinner, ms', 1000),
};

async function run({hosts, programs, origin, rounds, report}) {
  const rows = [];
  for (const host of hosts) {
    const ms = await scoped(async (scope) => {
      const {ace, direct} = await startHost(scope, host, programs);
      const tab = await ace.newTab();
      const plain = await direct.attach(tab.targetId);
      await plain.send('Page.enable');
      const trials = mapValues(PAGES, (page) => async () => {
        const [loaded, ready] = await Promise.all([
          plain.arrivalOf('Page.loadEventFired'),
          tab.open(`${origin}/${page}`).then(() => performance.now()),
        ]);
        return ready - loaded;
      });
      return interleave(rounds, trials);
    });
    rows.push({Host: host.name, ...ms});
    targets.still[host.name].record(ms.static);
    targets.restless[host.name].record(Math.max(ms.clock, ms.spinner));
  }
  report.table('From `load` to `ready` (ms)', rows);
}

module.exports = {run, targets};

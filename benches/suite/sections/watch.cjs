// Memory while many watched pages keep changing.
const timers = require('node:timers/promises');
const {Connection} = require('../cdp.cjs');
const {startHost} = require('../hosts.cjs');
const {memory, scoped} = require('../processes.cjs');
const {target} = require('../report.cjs');

const PAGES = 20;
/** Memory is sampled after each. The first is the warm-up. */
const MINUTES = 5;

const targets = {memory: target('Watched pages: memory at the end ÷ after warm-up', 1.1)};

async function measure(scope, host, {programs, origin}) {
  const {endpoint, direct, bridgePids} = await startHost(scope, host, programs);
  const [tabs, samples, counts] = [[], [], {events: 0, gaps: 0}];
  while (tabs.length < PAGES) {
    const tab = await (await Connection.open(scope, endpoint)).newTab();
    let {revision} = await tab.open(`${origin}/feed.html`);
    await tab.watch((change) => {
      counts.events++;
      counts.gaps += change.baseRevision != revision;
      revision = change.revision;
    });
    tabs.push(tab);
  }
  counts.events = 0;
  while (samples.length < MINUTES) {
    await timers.setTimeout(60_000);
    await Promise.all(tabs.map((tab) => tab.send('HeapProfiler.collectGarbage')));
    samples.push({
      renderers: memory(await direct.pids('renderer'), 'RssAnon'),
      browser: memory(await direct.pids('browser'), 'RssAnon'),
      ...(bridgePids.length && {bridge: memory(bridgePids, 'RssAnon')}),
    });
  }
  const rows = Object.keys(samples[0]).map((kind) => ({
    Host: host.name,
    Processes: kind,
    ...Object.fromEntries(samples.map((sample, at) => [`${at + 1} min`, sample[kind]])),
    Growth: samples.at(-1)[kind] / samples[0][kind],
    'Events a page and second': counts.events / PAGES / MINUTES / 60,
  }));
  const fault = counts.gaps && `${counts.gaps} events did not follow the one before`;
  targets.memory[host.name].record(Math.max(...rows.map((row) => row.Growth)), fault);
  return rows;
}

async function run(bench) {
  const rows = [];
  for (const host of bench.hosts) rows.push(...(await scoped((scope) => measure(scope, host, bench))));
  bench.report.table('Memory of twenty watched pages (MiB)', rows);
}

module.exports = {run, targets};

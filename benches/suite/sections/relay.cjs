// What the bridge adds to a command that it only passes on.
const {startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {interleave, mapValues, target} = require('../report.cjs');

const targets = {
  added: target('Added to a relayed `Runtime.evaluate` ÷ a direct one', {bridge: 0.25}),
};

async function run({hosts, programs, origin, rounds, report}) {
  const host = hosts.find(({name}) => name == 'bridge');
  if (!host) return;
  const ms = await scoped(async (scope) => {
    const {ace, direct} = await startHost(scope, host, programs);
    const relayed = await ace.newTab();
    await relayed.open(`${origin}/form.html`);
    const tabs = {Direct: await direct.attach(relayed.targetId), Relayed: relayed};
    const trial = (tab) => async () => (await tab.timed('Runtime.evaluate', {expression: '1'})).ms;
    return interleave(400 * rounds, mapValues(tabs, trial));
  });
  const added = ms.Relayed / ms.Direct - 1;
  report.table('A relayed command (ms)', [{...ms, 'Added ÷ direct': added}]);
  targets.added.bridge.record(added);
}

module.exports = {run, targets};

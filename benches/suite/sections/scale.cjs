// How a read grows from 10,000 to 100,000 nodes, and the core's own share of the larger.
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {startHost} = require('../hosts.cjs');
const {forgetPeaks, memory, scoped} = require('../processes.cjs');
const {interleave, target} = require('../report.cjs');

const SHAPES = ['table', 'prose', 'boxes'];
const STAGES = ['check', 'tree', 'join', 'encode', 'read', 'compare'];
/** A large page takes seconds for each trial. */
const MOST_ROUNDS = 3;

const targets = {
  time: target('10,000 → 100,000 nodes: growth of time, worst shape', 12),
  memory: target('10,000 → 100,000 nodes: growth of peak memory, worst shape', 12),
  core: target("The core alone ÷ that page's DOMSnapshot, 100,000 nodes, worst shape", {
    patched: 0.05,
  }),
};

/** Opens the page in a new browser, and gives how far its first read raised the peak, in `mib`. */
async function firstRead(scope, host, programs, url) {
  const {ace, direct, bridgePids} = await startHost(scope, host, programs);
  const plain = await direct.newTab();
  await plain.load(url);
  await plain.change();
  const tab = await ace.attach(plain.targetId);
  const pids = [...(await direct.pids()), ...bridgePids];
  forgetPeaks(pids);
  const before = memory(pids, 'VmHWM');
  const {truncated, fault} = await tab.send('Ace.getAIPageContent');
  assert.ok(!truncated && !fault, `all of ${url} is read`);
  return {tab, plain, mib: memory(pids, 'VmHWM') - before};
}

async function grow(scope, host, shape, {programs, origin, rounds}) {
  const open = (nodes) => firstRead(scope, host, programs, `${origin}/generated/${shape}/${nodes}`);
  const [small, large] = [await open(10_000), await open(100_000)];
  const trials = {small: small.tab.readTrial(), large: large.tab.readTrial()};
  if (host.name == 'patched') trials.snapshot = large.plain.domSnapshotTrial();
  const ms = await interleave(Math.min(rounds, MOST_ROUNDS), trials);
  return {host: host.name, shape, ms, mib: {small: small.mib, large: large.mib}};
}

/** Criterion's median for each stage, in ms. */
function stagesOf(scope, programs, shape) {
  const home = scope.folder();
  execFileSync(programs.core, ['--bench', `^${shape}/`], {
    env: {CRITERION_HOME: home},
    stdio: 'pipe',
  });
  const estimates = (stage) => fs.readFileSync(path.join(home, shape, stage, 'new/estimates.json'));
  const ms = (stage) => JSON.parse(estimates(stage)).median.point_estimate / 1e6;
  return Object.fromEntries(STAGES.map((stage) => [stage, ms(stage)]));
}

async function run(bench) {
  const [results, stages] = [[], []];
  for (const shape of bench.only(SHAPES)) {
    for (const host of bench.hosts)
      results.push(await scoped((scope) => grow(scope, host, shape, bench)));
    const ms = await scoped((scope) => stagesOf(scope, bench.programs, shape));
    const snapshot = results.find((result) => result.shape == shape).ms.snapshot;
    stages.push({
      Shape: shape,
      ...ms,
      ...(snapshot && {DOMSnapshot: snapshot, 'read ÷ DOMSnapshot': ms.read / snapshot}),
    });
  }

  const rows = results.map(({host, shape, ms, mib}) => ({
    Shape: shape,
    Host: host,
    '10,000: ms': ms.small,
    '100,000: ms': ms.large,
    'Time ×': ms.large / ms.small,
    '10,000: MiB': mib.small,
    '100,000: MiB': mib.large,
    'Memory ×': mib.large / mib.small,
  }));
  bench.report.table('Growth of a read', rows);
  bench.report.table('The core alone, 100,000 nodes (ms)', stages);
  const worst = (all, head) => Math.max(...all.map((row) => row[head]));
  for (const {name} of bench.hosts) {
    const own = rows.filter((row) => row.Host == name);
    targets.time[name].record(worst(own, 'Time ×'));
    targets.memory[name].record(worst(own, 'Memory ×'));
  }
  targets.core.patched.record(worst(stages, 'read ÷ DOMSnapshot'));
}

module.exports = {run, targets};

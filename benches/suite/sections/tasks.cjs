// Tokens and calls for ten whole tasks, each checked by the application's own state.
const assert = require('node:assert/strict');
const {execFile} = require('node:child_process');
const {promisify} = require('node:util');
const {startBrowser, startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {geomean, mapValues, sum, target} = require('../report.cjs');
const {serveApps} = require('../servers.cjs');
const GOALS = require('../tasks/goals.cjs');
const {TOOLS, countTokens} = require('../tools.cjs');

const SCRIPTS = {
  'agent-browser': require('../tasks/agent-browser.cjs'),
  'Playwright MCP': require('../tasks/playwright.cjs'),
};
const MEASURES = {
  tokens: {limit: 0.33, of: (answers) => sum(answers.map((answer) => countTokens(answer)))},
  calls: {limit: 0.7, of: (answers) => answers.length},
};

const targets = {};
for (const [measure, {limit}] of Object.entries(MEASURES)) {
  for (const peer of Object.keys(SCRIPTS)) {
    targets[`${measure} ${peer}`] = target(`Ten tasks: ${measure} ÷ ${peer}'s`, limit);
  }
}

/** ACE's scripts are those of the tests. Gives each task's answers. */
async function playAce(scope, host, {programs}) {
  const env = {...process.env, ACE_ENDPOINT: (await startHost(scope, host, programs)).endpoint};
  const {stdout} = await promisify(execFile)(programs['bench-fixtures'], ['tasks'], {env});
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

async function playPeer(scope, host, peer, tasks, {verbose}) {
  const apps = await serveApps(scope);
  const {endpoint, direct} = await startBrowser(scope, host);
  const tool = await TOOLS[peer](scope, endpoint);
  const answers = {};
  for (const task of tasks) {
    const goal = GOALS[task];
    answers[task] = [];
    const call = async (...args) => {
      const answer = await tool.call(...args);
      if (verbose) console.error(`\n${peer}, ${task}: ${JSON.stringify(args)}\n${answer}`);
      answers[task].push(answer);
      return answer;
    };
    await SCRIPTS[peer][task](call, goal.url(apps));
    assert.deepEqual(
      await goal.state(apps, await direct.shownTab()),
      goal.expected,
      `${peer}: ${task}`,
    );
  }
  return answers;
}

async function run(bench) {
  const tasks = bench.only(Object.keys(GOALS));
  // Nothing is timed here, and the peers mostly wait, so a host's three players go at once.
  for (const host of bench.hosts) {
    const players = {
      ACE: (scope) => playAce(scope, host, bench),
      ...mapValues(SCRIPTS, (_, peer) => (scope) => playPeer(scope, host, peer, tasks, bench)),
    };
    const playing = Object.entries(players).map(async ([name, play]) => [name, await scoped(play)]);
    await Promise.allSettled(playing);
    const answers = Object.fromEntries(await Promise.all(playing));

    const rows = tasks.map((task) => ({Task: task}));
    const [total, ratios] = [{Task: 'all'}, {Task: 'ACE ÷ peer, geometric mean'}];
    for (const [measure, {of}] of Object.entries(MEASURES)) {
      const counts = mapValues(answers, (byTask) => tasks.map((task) => of(byTask[task])));
      for (const [name, own] of Object.entries(counts)) {
        const head = `${name} ${measure}`;
        own.forEach((count, index) => (rows[index][head] = count));
        total[head] = sum(own);
        if (name == 'ACE') continue;
        ratios[head] = geomean(own.map((count, index) => counts.ACE[index] / count));
        targets[`${measure} ${name}`][host.name].record(ratios[head]);
      }
    }
    bench.report.table(`Ten tasks, ${host.name}`, [...rows, total, ratios]);
  }
}

module.exports = {run, targets};

// A small target that moves, and reappears elsewhere when it is hit, against a Playwright locator.
const {chromium} = require('playwright-core');
const {nodesOf} = require('../cdp.cjs');
const {startBrowser, startHost} = require('../hosts.cjs');
const {scoped} = require('../processes.cjs');
const {target} = require('../report.cjs');

const PLAY_MS = 30_000;

const targets = {
  wrong: target('Moving target: wrong clicks', 0),
  hits: target("Moving target: Playwright's hits, at its best ÷ ours", 1),
};

async function playAce(scope, host, url, programs) {
  const tab = await (await startHost(scope, host, programs)).ace.newTab();
  const targetIn = (nodes) => nodes.find((node) => node.role == 'button')?.id;
  let [id, heard] = [targetIn(nodesOf((await tab.open(url)).content))];
  await tab.watch(({delta, content}) => {
    id = targetIn(content ? nodesOf(content) : (delta.nodes ?? [])) ?? id;
    heard?.();
  });
  const end = performance.now() + PLAY_MS;
  while (performance.now() < end) {
    const aimedAt = id;
    const {ok} = await tab.send('Ace.performDOMAction', {id, action: 'click'});
    if (ok && id == aimedAt) await new Promise((resolve) => setTimeout((heard = resolve), 1000));
  }
  return tab.evaluate('score');
}

/** Without `force`, a locator waits for the target to stand still. */
async function playPlaywright(scope, host, url, force) {
  const browser = await chromium.connectOverCDP((await startBrowser(scope, host)).endpoint);
  scope.defer(() => browser.close());
  const page = await browser.contexts()[0].newPage();
  await page.goto(url);
  const end = performance.now() + PLAY_MS;
  while (performance.now() < end) {
    await page.locator('button').click({force, timeout: end - performance.now()}).catch(() => {});
  }
  return page.evaluate('score');
}

async function run({hosts, programs, origin, report}) {
  const [url, rows] = [`${origin}/chase.html`, []];
  for (const host of hosts) {
    const scores = {
      ACE: await scoped((scope) => playAce(scope, host, url, programs)),
      Playwright: await scoped((scope) => playPlaywright(scope, host, url, false)),
      'Playwright, forced': await scoped((scope) => playPlaywright(scope, host, url, true)),
    };
    for (const [Tool, {hits, wrong}] of Object.entries(scores)) {
      rows.push({Host: host.name, Tool, Hits: hits, 'Wrong clicks': wrong});
    }
    const {ACE, ...peers} = scores;
    targets.wrong[host.name].record(ACE.wrong);
    targets.hits[host.name].record(Math.max(...Object.values(peers).map(({hits}) => hits)) / ACE.hits);
  }
  report.table('A moving target, for 30 s', rows);
}

module.exports = {run, targets};

// Browsers, and endpoints that speak ACE.
const assert = require('node:assert/strict');
const {Connection} = require('./cdp.cjs');

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--remote-debugging-port=0',
  '--window-size=1280,720',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...(process.getuid() == 0 ? ['--no-sandbox'] : []),
];

/** Starts the host's binary, and gives its `endpoint` and a `direct` connection. */
async function startBrowser(scope, host) {
  const args = [...FLAGS, `--user-data-dir=${scope.folder()}`, 'about:blank'];
  const {match} = await scope.start(host.browser, args, /DevTools listening on ws:\/\/([^/]+)/);
  const endpoint = `http://${match[1]}`;
  return {endpoint, direct: await Connection.open(scope, endpoint)};
}

/**
 * Starts a browser, behind `ace serve` if it is a stock one. Gives the ACE `endpoint`, a connection
 * to it, `ace`, a `direct` one to the browser, and the `bridgePids`, one or none.
 */
async function startHost(scope, host, programs) {
  const {endpoint, direct} = await startBrowser(scope, host);
  const probe = await direct.newTab();
  const isPatched = await probe.send('Ace.getAIPageActionChanges').then(() => true, () => false);
  await direct.send('Target.closeTarget', {targetId: probe.targetId});
  assert.equal(isPatched, host.name == 'patched', `${host.browser} suits the ${host.name} host`);
  if (isPatched) return {endpoint, direct, ace: direct, bridgePids: []};

  const args = ['serve', '--port', '0', '--attach', endpoint];
  const {pid, match} = await scope.start(programs.ace, args, /^http:.*/);
  const ace = await Connection.open(scope, match[0]);
  return {endpoint: match[0], direct, ace, bridgePids: [pid]};
}

module.exports = {startBrowser, startHost};

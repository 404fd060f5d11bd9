// Runs in a project that has installed the package.

import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {after, before, test} from 'node:test';
import {setTimeout as pause} from 'node:timers/promises';

import {BadInputError, Browser, ForbiddenError, NoBrowserError, RefusedError, TimedOutError} from 'ace-browser';

const SHOP = `<!doctype html><title>Shop</title><label>Search <input id=q></label>
  <button onclick="out.append('Found ' + q.value); document.cookie = 'seen=1'">Go</button>
  <button onclick="out.append('Paid')">Pay</button> <p id=out></p> <script>out.append(document.cookie)</script>`;
const server = createServer((request, response) => {
  response.setHeader('Content-Type', 'text/html; charset=utf-8').end(`${SHOP}<p>Team ${request.headers['x-team']}`);
});
const scratch = mkdtempSync(join(tmpdir(), 'ace-test-'));
let browser, site;

before(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${server.address().port}/`;
  browser = await Browser.launch();
});

after(async () => {
  await browser.close();
  server.close();
  rmSync(scratch, {recursive: true});
});

test('a watch streams changes while the page acts, and ends with it', async () => {
  const page = await browser.open(site);
  const watch = await page.watch();
  await assert.rejects(watch.next({timeoutMs: 50}), TimedOutError);
  const paid = (async () => {
    for await (const change of watch) if (`${change}`.includes('Paid')) return change;
  })();
  await page.do('click Pay');
  assert.ok((await paid).lines.some((line) => line.change));
  assert.equal(await watch.next(), undefined);

  const last = (await page.watch()).next();
  await page.close();
  assert.equal(await last, undefined);
});

test('a page is read and operated', async () => {
  const page = await browser.open(site);
  assert.match(`${await page.read()}`, /textbox "Search"/);
  const receipt = await page.do('input Search lämp', {action: 'click', name: 'Go'});
  assert.equal(receipt.steps[0].postcondition, 'verified');
  assert.match(`${receipt}`, /^ok[^]*\+ Found lämp/);
  assert.match(`${receipt.view}`, /Found lämp/);
  assert.equal((await page.changes()).text, '[no change]');
  assert.match((await page.find('pay', {role: 'button'})).text, /Pay/);
  assert.equal((await page.tree()).title, 'Shop');
  assert.deepEqual(await page.evaluate('[innerWidth, innerHeight]'), [1280, 720]);
  assert.equal(String((await page.screenshot()).subarray(1, 4)), 'PNG');
});

test('each failure has its class', async () => {
  const page = await browser.open(site);
  assert.equal((await page.do('click Nowhere', 'click Pay')).skipped, 1);
  await assert.rejects(page.do(['click Nowhere'], {check: true}), (error) =>
    error instanceof RefusedError && error.code === 'not_found' && !error.receipt.ok);
  await assert.rejects(page.do('tap Go'), BadInputError);
  await assert.rejects(page.do('input Search \ud800'), BadInputError);
  await assert.rejects(page.do(['eval 1'], {confined: true}), ForbiddenError);
  await assert.rejects(page.do(['wait never --timeout 50'], {check: true}), TimedOutError);
  await assert.rejects(Browser.launch({browser: '/no/such'}), NoBrowserError);
  await page.close();
  await assert.rejects(page.read(), NoBrowserError);
});

test('a context has its own settings and logins', async () => {
  const first = await browser.newContext({viewport: [500, 400], headers: {'X-Team': 'blue'}});
  const page = await first.open(site);
  assert.match(`${await page.read()}`, /Team blue/);
  assert.equal(await page.evaluate('innerWidth'), 500);
  await page.do('click Go');
  const state = join(scratch, 'login.json');
  await first.saveState(state);
  await first.close();
  const shown = async (settings) => `${await (await (await browser.newContext(settings)).open(site)).read()}`;
  assert.doesNotMatch(await shown({}), /seen=1/);
  assert.match(await shown({state}), /seen=1/);
});

test('calls keep their order, and a cancelled batch starts no step', async () => {
  const [one, two] = await Promise.all([browser.open(site), browser.open(site)]);
  const cancel = new AbortController();
  const waiting = one.do(['wait never --timeout 60000', 'click Pay'], {signal: cancel.signal});
  await Promise.all([0, 1, 2, 3].map((n) => two.do(`type Search ${n}`)));
  assert.equal(await two.evaluate('q.value'), '0123');
  cancel.abort();
  await assert.rejects(waiting, {name: 'AbortError'});
  await one.evaluate("out.append('never')");
  assert.doesNotMatch(`${await one.read()}`, /Paid/);
});

for (const ending of ['', "process.kill(process.pid, 'SIGKILL')"]) {
  test(`no browser outlives a program that ${ending ? 'is killed' : 'forgets it'}`, {timeout: 60000}, async () => {
    const TMPDIR = mkdtempSync(join(scratch, 'own-'));
    const program = `import {Browser} from 'ace-browser'; import fs from 'node:fs';
      await (await Browser.launch()).open(); fs.writeSync(1, fs.readdirSync(process.env.TMPDIR).join()); ${ending}`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], {env: {...process.env, TMPDIR}});
    assert.match(String(await once(child.stdout, 'data')), /^ace-/);
    await once(child, 'exit');
    while (readdirSync(TMPDIR).length || String(execFileSync('ps', ['-eww', '-o', 'args'])).includes(TMPDIR)) await pause(50);
  });
}

test('the package brings the command', () => {
  assert.match(String(execFileSync('node_modules/.bin/ace', ['--version'])), /^ace \d/);
});

// Usage: node drive.cjs playwright|puppeteer ENDPOINT PAGE
// Mixes a driver's own API with the three commands on one page.
const assert = require('node:assert/strict');

const drivers = {
  async playwright(endpoint) {
    const browser = await require('playwright-core').chromium.connectOverCDP(endpoint);
    const context = await browser.newContext();
    const page = await context.newPage();
    return { page, session: await context.newCDPSession(page), leave: () => browser.close() };
  },
  async puppeteer(endpoint) {
    const browser = await require('puppeteer-core').connect({ browserURL: endpoint });
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    return { page, session: await page.createCDPSession(), leave: () => context.close().then(() => browser.disconnect()) };
  },
};

const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)];
const next = (emitter, event) => new Promise((resolve) => emitter.once(event, resolve));

async function main(driver, endpoint, url) {
  const { page, session, leave } = await drivers[driver](endpoint);
  const worlds = [];
  session.on('Runtime.executionContextCreated', ({ context }) => worlds.push(context.name));
  session.on('Debugger.scriptParsed', (script) => worlds.push(script.url));
  await session.send('Runtime.enable');
  await session.send('Debugger.enable');

  const find = async (name) => {
    const { content, ready } = await session.send('Ace.getAIPageContent', { waitForReadyMs: 20000 });
    assert.ok(ready);
    return nodes(content).find((node) => node.text === name || node.label === name) ?? assert.fail(`no ${name}`);
  };
  const act = async (name, params) => {
    const result = await session.send('Page.performDOMAction', { id: (await find(name)).id, ...params });
    assert.ok(result.ok, result.reason);
    return (await session.send('Page.getAIPageActionChanges', { waitMs: 10000 })).effects;
  };
  const output = () => page.$eval('#out', (out) => out.textContent);

  await page.goto(url);
  await page.type('input', 'tea');
  assert.equal((await find('Item')).value, 'tea');
  await find('Framed');
  assert.equal(await page.frames()[1].$eval('p', (p) => p.textContent), 'Framed');

  await act('Item', { action: 'input', text: 'rice' });
  const effects = await act('Order', { action: 'click' });
  assert.deepEqual(effects.find(({ effect }) => effect === 'same_page_mutation').added, ['Ordered rice']);
  assert.equal(await output(), 'Ordered rice');

  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#ask');
  assert.equal(await output(), 'true');

  const opened = next(page, 'popup');
  assert.ok((await act('Popup', { action: 'click' })).some(({ effect }) => effect === 'new_target'));
  await (await opened).close();

  assert.ok((await page.screenshot()).length > 1000);
  await page.reload();
  assert.equal((await find('Item')).value, undefined);
  assert.ok(worlds.length > 0);
  assert.deepEqual(worlds.filter((name) => name.includes('ace-bridge')), []);
  await leave();
  console.log('done');
}

// A driver waits for ever on a page that does not answer.
setTimeout(() => assert.fail('the driver is stuck'), 120_000).unref();

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});

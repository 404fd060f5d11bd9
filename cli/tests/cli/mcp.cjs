// Drives `ace mcp` with the official client. Usage: node mcp.cjs ACE, in an empty folder.
const assert = require('node:assert/strict');
const {execFileSync, spawnSync} = require('node:child_process');
const fs = require('node:fs');
const {Client} = require('@modelcontextprotocol/sdk/client/index.js');
const {StdioClientTransport} = require('@modelcontextprotocol/sdk/client/stdio.js');
const {countTokens} = require('gpt-tokenizer/encoding/o200k_base');

const PAGE = `data:text/html,<label>City <input id=city></label><button>Erase</button><input type=file aria-label=Photo>
  <button onclick="out.append('Saved ' + city.value)">Save</button><p id=out></p>`;

async function main() {
  fs.writeFileSync('policy.toml', 'name = "Desk"\nbehavior = "Be brief."\nban = [{name = "Erase"}]');
  const client = new Client({name: 'test', version: '1'});
  const args = ['mcp', '--policy', 'policy.toml'];
  await client.connect(new StdioClientTransport({command: process.argv[2], args, env: process.env}));
  const call = async (name, args, isError = false) => {
    const result = await client.callTool({name, arguments: args});
    assert.equal(result.isError, isError, JSON.stringify(result));
    return result.content[0].text ?? result.content[0];
  };

  try {
    assert.equal(client.getInstructions(), 'Be brief.');
    const {tools} = await client.listTools();
    const tokens = countTokens(JSON.stringify(tools));
    console.log(`${tools.length} tools in ${tokens} tokens`);
    assert.ok(tokens < 1500);

    assert.match(await call('read', {}, true), /open an address/);
    const page = await call('open', {url: PAGE});
    assert.doesNotMatch(page.split('\n').slice(3).join(), /Erase/);
    const id = Number(page.match(/\[(\d+) textbox "City"/)[1]);
    const steps = [{action: 'input', id, text: 'Oslo'}, {action: 'click', name: 'Save'}];
    assert.match(await call('act', {steps}), /verified[^]*\+ Saved Oslo/);
    assert.match(await call('act', {steps: [{action: 'click', name: 'Erase'}]}, true), /^refused/);
    assert.match(await call('find', {text: 'saved'}), /^\[\d+.*Saved/);
    assert.equal(await call('read', {changes: true}), '[no change]');
    assert.match(await call('tabs', {}), /^\* /);
    assert.equal((await call('screenshot', {})).mimeType, 'image/png');
    assert.match(await call('act', {step: []}, true), /unknown field `step`/);
    await assert.rejects(client.callTool({name: 'inspect'}), /no tool/);

    assert.match(await call('act', {steps: [{action: 'focus', name: 'City', id: null, text: null}], budget: null}), /^ok/);
    const progress = [];
    const waiting = {name: 'act', arguments: {steps: [{action: 'wait', text: 'never'}, {action: 'click', name: 'Save'}]}};
    const cancel = new AbortController();
    const onprogress = ({message}) => progress.push(message) && cancel.abort();
    await assert.rejects(client.callTool(waiting, undefined, {onprogress, signal: cancel.signal}));
    assert.equal(progress[0], 'step 1 of 2: wait');
    assert.match(await call('read', {changes: true}), /was cancelled[^]*\[no change]$/);

    const pictured = await client.callTool({name: 'act', arguments: {steps: [{action: 'click', name: 'save'}, {action: 'screenshot', marks: true}]}});
    assert.deepEqual(pictured.content.map((part) => part.type), ['text', 'image']);

    // The user can allow a folder while the page stays, and the model cannot.
    const upload = {steps: [{action: 'upload', name: 'Photo', files: [fs.realpathSync('policy.toml')]}]};
    const [, session] = (await call('act', upload, true)).match(/the user to run: ace allow --uploads DIR --session (\S+)]/);
    await assert.rejects(client.callTool({name: 'allow', arguments: {uploads: ['.']}}), /no tool/);
    assert.equal(spawnSync(process.argv[2], ['read', '--session', session]).status, 2);
    execFileSync(process.argv[2], ['allow', '--uploads', '.', '--session', session]);
    assert.match(await call('act', upload), /verified/);

    const guide = countTokens(String(execFileSync(process.argv[2], ['guide'])));
    console.log(`the guide takes ${guide} tokens`);
    assert.ok(guide < 900);

    // Every action that the schema names is one that the server knows.
    const act = tools.find((tool) => tool.name == 'act').inputSchema.properties.steps.items;
    const refusal = await call('act', {steps: [{action: 'unknown'}]}, true);
    const known = (text) => [...text.matchAll(/`(\w+)`/g)].map((match) => match[1]).slice(1);
    assert.deepEqual(known(refusal), [...act.properties.action.enum, 'eval']);
    assert.match(await call('act', {steps: [{action: 'eval', text: '1'}]}, true), /--allow-eval/);
    await assert.rejects(client.callTool({name: 'eval', arguments: {text: '1'}}), /no tool/);
    assert.deepEqual(known(await call('act', {steps: [{unknown: 1}]}, true)).sort(), Object.keys(act.properties).sort());

    // The budget is an estimate, so it is held against the real vocabulary.
    const samples = [
      'The quick brown fox jumps over the lazy dog.', '9f86d081884c7d659a2feaa0c55ad015', 'SKU-0042 | 17.50',
      'dGhpcyBpcyBub3QgYSB3b3Jk', 'Größenänderung übernehmen', '東京の天気は晴れです', 'Привет, мир', '🙂🚀👩‍🔬',
    ];
    for (const sample of samples) {
      const url = `data:text/html;charset=utf-8,${encodeURIComponent(`<p>${sample}`.repeat(400))}`;
      await call('open', {url});
      await call('read', {budget: 200});
      const used = countTokens(await call('read', {more: true, budget: 500}));
      assert.ok(used > 150 && used <= 500, `${used} tokens of ${sample}`);
    }
  } finally {
    await client.close();
  }
}

main();

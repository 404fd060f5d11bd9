// ACE and its peers, as an agent meets them. Each `start` attaches to a browser, and gives `call`,
// `open` and `snapshot`, which all give the text that a model would be shown.
const {execFile} = require('node:child_process');
const path = require('node:path');
const {promisify} = require('node:util');
const {Client} = require('@modelcontextprotocol/sdk/client/index.js');
const {StdioClientTransport} = require('@modelcontextprotocol/sdk/client/stdio.js');
const {countTokens} = require('gpt-tokenizer/encoding/o200k_base');

const installed = (file) => path.join(process.env.ACE_PEERS, 'node_modules', file);

async function startMcp(scope, command, args, env = {}) {
  const cwd = scope.folder();
  const client = new Client({name: 'ace-bench', version: '1'});
  await client.connect(new StdioClientTransport({command, args, env, cwd, stderr: 'ignore'}));
  scope.defer(() => client.close());
  const call = async (name, parameters = {}) => {
    const {content, isError} = await client.callTool({name, arguments: parameters});
    const text = content.map((part) => part.text).join('\n');
    if (isError) throw new Error(`${name}: ${text}`);
    return text;
  };
  return {call};
}

async function ace(scope, endpoint, programs) {
  const {call} = await startMcp(scope, programs.ace, ['mcp', '--attach', endpoint]);
  return {call, open: (url) => call('open', {url}), snapshot: () => call('read', {budget: 0})};
}

async function agentBrowser(scope, endpoint) {
  const program = installed(`agent-browser/bin/agent-browser-linux-${process.arch}`);
  const folder = scope.folder();
  const env = {HOME: folder, AGENT_BROWSER_SOCKET_DIR: folder, AGENT_BROWSER_NO_VERSION_CHECK: '1'};
  const call = async (...args) => {
    const all = ['--session', 'bench', '--cdp', new URL(endpoint).port, ...args];
    return (await promisify(execFile)(program, all, {env, maxBuffer: Infinity})).stdout;
  };
  scope.defer(() => call('close'));
  return {call, open: (url) => call('open', url), snapshot: () => call('snapshot')};
}

async function playwright(scope, endpoint) {
  const args = [installed('@playwright/mcp/cli.js'), '--cdp-endpoint', endpoint];
  const lean = ['--snapshot-mode', 'none', '--codegen', 'none', '--caps', 'vision'];
  const {call} = await startMcp(scope, process.execPath, [...args, ...lean]);
  return {
    call,
    open: (url) => call('browser_navigate', {url}),
    snapshot: () => call('browser_snapshot'),
  };
}

async function devtools(scope, endpoint) {
  const program = installed('.bin/chrome-devtools-mcp');
  const args = [
    program,
    '--no-usage-statistics',
    '--no-performance-crux',
    '--browserUrl',
    endpoint,
  ];
  const env = {CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1'};
  const server = await startMcp(scope, process.execPath, args, env);
  const call = (name, parameters) => server.call(name, {pageId: 1, ...parameters});
  return {
    call,
    open: (url) => call('navigate_page', {type: 'url', url, timeout: 60_000}),
    snapshot: () => call('take_snapshot'),
  };
}

const TOOLS = {
  ACE: ace,
  'agent-browser': agentBrowser,
  'chrome-devtools-mcp': devtools,
  'Playwright MCP': playwright,
};

module.exports = {TOOLS, countTokens};

// The corpus and the benchmark's own pages, on loopback.
const {execFileSync} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');

/** What each corpus page has once its scripts have built it, and an error page has not. */
const LANDMARKS = {
  dashboard: '.apexcharts-svg',
  todomvc: '#todo-list li',
  inbox: '.email-thread',
  'long-document': '#built-in-types',
  'admin-list': '#result_list',
  'admin-form': '#id_groups_from',
  'web-components': 'sl-select:defined',
  'virtual-grid': '.ag-row',
  gitea: '#issue-list',
  jupyterlab: '.jp-DirListing-item',
  'node-red': '.red-ui-flow-node',
  streamlit: '[data-testid=stMarkdownContainer]',
};

/** The corpus pages of the arena's applications: each one's application and path. */
const ARENA_PAGES = {
  gitea: ['gitea', '/northwind/storefront/issues'],
  jupyterlab: ['jupyter', '/lab?token=PASSWORD'],
  'node-red': ['nodered', '/'],
  streamlit: ['streamlit', '/'],
};

/** Starts the arena, unless no page is `wanted`, and gives each page's address by its name. */
function serveArena(scope, wanted) {
  if (!wanted.length) return {};
  const arena = (...args) => String(execFileSync(path.join(__dirname, '../arena/arena'), args));
  const instance = `corpus-${process.pid}`;
  arena('install');
  scope.defer(() => arena('down', instance));
  const origins = arena('up', instance);
  const [, password] = arena('tasks', instance).match(/token (\S+)/);
  const address = ([application, page]) =>
    origins.match(`${application} +(http\\S+)`)[1] + page.replace('PASSWORD', password);
  return Object.fromEntries(wanted.map((name) => [name, address(ARENA_PAGES[name])]));
}

/** The applications, with a fresh database: their `origin`, `database` and `corpus`. */
async function serveApps(scope) {
  const script = path.join(__dirname, '../../tests/apps/serve.py');
  const {match} = await scope.start('python3', [script, process.env.ACE_APPS], /^\{.*/);
  return JSON.parse(match[0]);
}

/** Serves pages/, `/generated/SHAPE/NODES` and `/slow/MS`, and gives the origin. */
async function servePages(scope, programs) {
  const folder = path.join(__dirname, 'pages');
  const server = http.createServer((request, response) => {
    const [, name, ...args] = request.url.split('/');
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (name == 'slow') {
      setTimeout(() => response.end(), Number(args[0]));
    } else if (name == 'generated') {
      response.end(
        execFileSync(programs['bench-fixtures'], ['page', ...args], {maxBuffer: Infinity}),
      );
    } else if (fs.readdirSync(folder).includes(name)) {
      response.end(fs.readFileSync(path.join(folder, name)));
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

module.exports = {ARENA_PAGES, LANDMARKS, serveApps, serveArena, servePages};

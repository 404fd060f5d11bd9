// A raw CDP client that times a call up to its answer's last byte, before parsing it.
const assert = require('node:assert/strict');
const {EventEmitter, once} = require('node:events');
const timers = require('node:timers/promises');
const WebSocket = require('ws');

const DEADLINE_MS = 120_000;

/** The baseline that the read is compared with. */
const DOM_SNAPSHOT = {
  computedStyles: [
    ...['display', 'visibility', 'opacity', 'overflow-x', 'overflow-y', 'position', 'z-index'],
    ...['cursor', 'pointer-events', 'background-color', 'transform', 'clip', 'clip-path'],
    ...['white-space', 'content-visibility'],
  ],
  includePaintOrder: true,
  includeDOMRects: true,
};

let changes = 0;

class Connection extends EventEmitter {
  #socket;
  #lastId = 0;

  /** Connects to the browser at this http:// address. */
  static async open(scope, endpoint) {
    const version = await (await fetch(`${endpoint}/json/version`)).json();
    const connection = new Connection();
    const options = {maxPayload: 0, perMessageDeflate: false};
    const socket = (connection.#socket = new WebSocket(version.webSocketDebuggerUrl, options));
    await once(socket, 'open');
    scope.defer(() => socket.terminate());
    socket.on('error', (error) => console.error(`${endpoint}: ${error.message}`));
    socket.on('message', (bytes) => {
      const arrival = performance.now();
      const message = JSON.parse(bytes);
      connection.emit(message.id ?? `${message.sessionId} ${message.method}`, message, arrival);
    });
    return Object.assign(connection, {version: version.Browser});
  }

  /** Gives the `answer`, the time of its `arrival`, and the `ms` that it took. */
  async timed(method, params = {}, sessionId) {
    const id = ++this.#lastId;
    const answered = this.next(id, method);
    const start = performance.now();
    this.#socket.send(JSON.stringify({id, method, params, sessionId}));
    const [{result, error}, arrival] = await answered;
    if (error) throw new Error(`${method}: ${error.message}`);
    return {answer: result, arrival, ms: arrival - start};
  }

  async send(method, params, sessionId) {
    return (await this.timed(method, params, sessionId)).answer;
  }

  next(key, what) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`no ${what} came`)), DEADLINE_MS).unref();
      this.once(key, (...heard) => {
        clearTimeout(timer);
        resolve(heard);
      });
    });
  }

  async attach(targetId) {
    const {sessionId} = await this.send('Target.attachToTarget', {targetId, flatten: true});
    return new Tab(this, targetId, sessionId);
  }

  async newTab() {
    return this.attach((await this.send('Target.createTarget', {url: 'about:blank'})).targetId);
  }

  /** The one tab that shows a web page, whoever opened it. */
  async shownTab() {
    const {targetInfos} = await this.send('Target.getTargets');
    const shown = targetInfos.filter(({type, url}) => type == 'page' && url.startsWith('http'));
    assert.equal(shown.length, 1, 'one tab shows a page');
    return this.attach(shown[0].targetId);
  }

  /** The ids of the browser's processes of a type, or of all. */
  async pids(type) {
    const {processInfo} = await this.send('SystemInfo.getProcessInfo');
    return processInfo.filter((each) => each.type == (type ?? each.type)).map(({id}) => id);
  }
}

class Tab {
  constructor(connection, targetId, sessionId) {
    Object.assign(this, {connection, targetId, sessionId});
  }

  timed(method, params) {
    return this.connection.timed(method, params, this.sessionId);
  }

  send(method, params) {
    return this.connection.send(method, params, this.sessionId);
  }

  /** When the next event of this name arrives. */
  async arrivalOf(event) {
    return (await this.connection.next(`${this.sessionId} ${event}`, event))[1];
  }

  /** Has `listener` called with the parameters and the arrival of each `Ace.pageChanged`. */
  async watch(listener) {
    const heard = ({params}, arrival) => listener(params, arrival);
    this.connection.on(`${this.sessionId} Ace.pageChanged`, heard);
    await this.send('Ace.watchPage', {enabled: true});
  }

  async evaluate(expression) {
    const params = {expression, awaitPromise: true, returnByValue: true};
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', params);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** Navigates and waits for `load`, without a word of ACE. */
  async load(url) {
    await this.send('Page.enable');
    await Promise.all([this.arrivalOf('Page.loadEventFired'), this.send('Page.navigate', {url})]);
  }

  /** Navigates, and gives the tree once it is ready. */
  async open(url) {
    await this.send('Page.navigate', {url});
    const page = await this.send('Ace.getAIPageContent', {waitForReadyMs: 60_000});
    assert.ok(page.ready, `${url} is not ready; its fault: ${page.fault}`);
    return page;
  }

  /** Waits until an element matches the selector. */
  async awaitElement(selector) {
    const deadline = performance.now() + DEADLINE_MS / 4;
    while (!(await this.evaluate(`document.querySelector('${selector}') != null`))) {
      assert.ok(performance.now() < deadline, `the page has ${selector}`);
      await timers.setTimeout(50);
    }
  }

  /** Puts a new word on the page, waits until it is drawn, and gives it. */
  async change() {
    const word = `fresh${++changes}word`;
    await this.evaluate(`{
      window.benchMark ??= document.body.appendChild(document.createElement('p'));
      benchMark.style = 'position: fixed; right: 0; bottom: 0; margin: 0; z-index: 9999';
      benchMark.textContent = '${word}';
      new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    }`);
    return word;
  }

  /** A trial that times `observe` after a change, and fails if the answer does not show it. */
  afterChange(observe, textOf = JSON.stringify) {
    return async () => {
      const word = await this.change();
      const {answer, ms} = await observe();
      assert.ok(textOf(answer).includes(word), 'the answer shows the latest change');
      return ms;
    };
  }

  readTrial() {
    return this.afterChange(() => this.timed('Ace.getAIPageContent'));
  }

  domSnapshotTrial() {
    const capture = () => this.timed('DOMSnapshot.captureSnapshot', DOM_SNAPSHOT);
    return this.afterChange(capture, ({strings}) => strings);
  }
}

/** Each node of an ACE tree. */
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

module.exports = {Connection, nodesOf};

// Twenty clients, each with its own socket and tab, act at once. Every effect is checked.
const {isDeepStrictEqual} = require('node:util');
const {Connection, nodesOf} = require('../cdp.cjs');
const {startHost} = require('../hosts.cjs');
const {memory, scoped} = require('../processes.cjs');
const {median, target, timed} = require('../report.cjs');

const CLIENTS = 20;
/** Memory is sampled after each stretch. The first is the warm-up. */
const STRETCHES = 4;
const ACTIONS_PER_STRETCH = 25;
/** What a client does in turn, by the name of the control. */
const CYCLE = ['Save', 'Name', 'Save by request', 'Do nothing', 'Save by timer'];

const targets = {
  wrong: target('Load: actions of 2,000 with a wrong or missing effect', 0),
  memory: target('Load: memory at the end ÷ after warm-up', 1.1),
};

/** Each save and each value names its client and its turn, so that no two effects are alike. */
class Client {
  #saves = 0;
  #turn = 0;
  #value = '';
  times = [];
  wrong = 0;

  static async start(scope, endpoint, origin, name) {
    const tab = await (await Connection.open(scope, endpoint)).newTab();
    const nodes = nodesOf((await tab.open(`${origin}/form.html#${name}`)).content);
    const idOf = (control) =>
      nodes.find(({action, text, label}) => action && (label ?? text) == control).id;
    return Object.assign(new Client(), {name, tab, ids: CYCLE.map(idOf)});
  }

  /** The next action, and its one effect apart from a move of the focus. */
  #plan() {
    const step = this.#turn++ % CYCLE.length;
    const [control, id] = [CYCLE[step], this.ids[step]];
    if (control == 'Name') {
      const [beforeValue, text] = [this.#value, `${this.name}turn${this.#turn}`];
      this.#value = text;
      const effect = {effect: 'value_changed', nodeId: id, beforeValue, afterValue: text};
      return [{id, action: 'input', text}, [effect]];
    }
    if (control == 'Do nothing') return [{id, action: 'click'}, []];
    const saved = (count) => (count ? [`Saved ${this.name}number${count}.`] : []);
    const [removed, added] = [saved(this.#saves), saved(++this.#saves)];
    return [{id, action: 'click'}, [{effect: 'same_page_mutation', added, removed}]];
  }

  async act() {
    const [params, expected] = this.#plan();
    const {answer: effects, ms} = await timed(async () => {
      await this.tab.send('Ace.performDOMAction', params);
      return (await this.tab.send('Ace.getAIPageActionChanges', {waitMs: 10_000})).effects;
    });
    this.times.push(ms);
    const own = {action: params.action, targetNodeId: params.id, pageState: 'settled'};
    const all = [...expected, {effect: 'focus_changed', focusedId: params.id}];
    const isThere = (effect) =>
      effects.some((seen) => isDeepStrictEqual(seen, {...own, ...effect}));
    if (effects.length != all.length || !all.every(isThere)) {
      this.wrong++;
      console.error(
        `${this.name}: expected ${JSON.stringify(all)}, got ${JSON.stringify(effects)}`,
      );
    }
  }
}

async function drive(scope, host, {programs, origin}) {
  const {endpoint, direct, bridgePids} = await startHost(scope, host, programs);
  const clients = [];
  while (clients.length < CLIENTS) {
    clients.push(await Client.start(scope, endpoint, origin, `client${clients.length}`));
  }
  const samples = [];
  let busyMs = 0;
  for (let stretch = 0; stretch < STRETCHES; stretch++) {
    const work = async (client) => {
      for (let count = 0; count < ACTIONS_PER_STRETCH; count++) await client.act();
    };
    busyMs += (await timed(() => Promise.all(clients.map(work)))).ms;
    await Promise.all(clients.map(({tab}) => tab.send('HeapProfiler.collectGarbage')));
    samples.push({
      renderers: memory(await direct.pids('renderer'), 'RssAnon'),
      browser: memory(await direct.pids('browser'), 'RssAnon'),
      ...(bridgePids.length && {bridge: memory(bridgePids, 'RssAnon')}),
    });
  }
  return {clients, samples, busyMs};
}

async function run(bench) {
  const [rows, memoryRows] = [[], []];
  for (const host of bench.hosts) {
    const {clients, samples, busyMs} = await scoped((scope) => drive(scope, host, bench));
    const times = clients.flatMap((client) => client.times);
    const wrong = clients.reduce((count, client) => count + client.wrong, 0);
    rows.push({
      Host: host.name,
      Actions: times.length,
      Wrong: wrong,
      'Actions a second': (1000 * times.length) / busyMs,
      'Median ms': median(times),
      'Longest ms': Math.max(...times),
    });
    const parts = Object.keys(samples[0]).map((part) => ({
      Host: host.name,
      Processes: part,
      ...Object.fromEntries(
        samples.map((sample, index) => [
          `After ${(index + 1) * CLIENTS * ACTIONS_PER_STRETCH}`,
          sample[part],
        ]),
      ),
      Growth: samples.at(-1)[part] / samples[0][part],
    }));
    memoryRows.push(...parts);
    targets.wrong[host.name].record(wrong);
    targets.memory[host.name].record(Math.max(...parts.map((part) => part.Growth)));
  }
  bench.report.table('Load', rows);
  bench.report.table('Memory under load (MiB, by actions done)', memoryRows);
}

module.exports = {run, targets};

// Timing, statistics and tables.

const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};
const sum = (values) => values.reduce((total, value) => total + value, 0);
const geomean = (values) => Math.exp(sum(values.map(Math.log)) / values.length);

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** Gives the work's `answer`, and the `ms` that it took. */
async function timed(work) {
  const start = performance.now();
  const answer = await work();
  return {answer, ms: performance.now() - start};
}

/**
 * The median of each trial, a function that gives a time. After one round that is not counted, the
 * trials take turns, and each round starts one further on.
 */
async function interleave(rounds, trials) {
  const times = mapValues(trials, () => []);
  const order = Object.keys(trials);
  for (let round = 0; round <= rounds; round++) {
    for (const name of order) times[name].push(await trials[name]());
    order.push(order.shift());
  }
  return mapValues(times, (all) => median(all.slice(1)));
}

function format(cell) {
  if (typeof cell != 'number') return cell ?? '';
  if (cell == Infinity) return 'failed';
  const digits = Math.abs(cell) < 100 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0};
  return cell.toLocaleString('en', digits);
}

class Report {
  #targets = [];

  /** Prints rows whose keys are the columns' heads. */
  table(title, rows) {
    const heads = [...new Set(rows.flatMap(Object.keys))];
    const line = (cells) => `| ${cells.join(' | ')} |`;
    console.log(`\n### ${title}\n\n${line(heads)}\n|${'---|'.repeat(heads.length)}`);
    for (const row of rows) console.log(line(heads.map((head) => format(row[head]))));
  }

  /** Lists targets in the summary, even if they come to have no figure. */
  expect(targets) {
    this.#targets.push(...Object.values(targets).flatMap((target) => Object.values(target)));
  }

  summary() {
    const rows = this.#targets.map((target) => target.row());
    this.table('Targets', rows);
  }
}

/** A figure that must be at most a limit. */
class Target {
  #figure;
  #fault;

  constructor(host, measure, limit) {
    Object.assign(this, {host, measure, limit});
  }

  /** A `fault` is a condition of the target that failed, whatever the figure. */
  record(figure, fault) {
    [this.#figure, this.#fault] = [figure, fault];
  }

  row() {
    const row = {Measure: this.measure, Host: this.host, 'At most': this.limit};
    if (!Number.isFinite(this.#figure)) return {...row, Measured: '', Holds: 'not measured'};
    const holds = this.#fault ? `no: ${this.#fault}` : this.#figure <= this.limit ? 'yes' : 'no';
    return {...row, Measured: this.#figure, Holds: holds};
  }
}

/** A target for each host in `limits`; one number stands for both hosts. */
function target(measure, limits) {
  const byHost = typeof limits == 'number' ? {patched: limits, bridge: limits} : limits;
  return mapValues(byHost, (limit, host) => new Target(host, measure, limit));
}

module.exports = {Report, geomean, interleave, mapValues, median, sum, target, timed};

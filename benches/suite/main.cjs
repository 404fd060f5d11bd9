// Runs the chosen sections. Tables go to standard output, and progress to standard error.
const {execFileSync} = require('node:child_process');
const os = require('node:os');
const path = require('node:path');
const {parseArgs} = require('node:util');
const {scoped} = require('./processes.cjs');
const {Report} = require('./report.cjs');
const {ARENA_PAGES, LANDMARKS, servePages, serveApps, serveArena} = require('./servers.cjs');

const ON_CORPUS = ['read', 'delta', 'outline'];
const SECTIONS = [...ON_CORPUS, ...'click chase ready tasks scale relay load watch'.split(' ')];
const USAGE = `usage: benches/run [FLAG...] [SECTION...]

sections, all by default: ${SECTIONS.join(' ')}

  --patched PATH  the patched browser; without it, its rows say "not measured"
  --stock PATH    the browser behind the bridge [chromium-headless-shell]
  --host NAME     only this host: patched or bridge
  --only NAME     only this corpus page, page shape or task; may be repeated
  --rounds N      timed rounds of each comparison [5]
  --verbose       print what each task's calls return

Exits with 1 if a section could not be measured, but not for a missed target.`;

function options() {
  try {
    const {values, positionals} = parseArgs({
      allowPositionals: true,
      options: {
        patched: {type: 'string'},
        stock: {type: 'string', default: 'chromium-headless-shell'},
        host: {type: 'string'},
        only: {type: 'string', multiple: true},
        rounds: {type: 'string', default: '5'},
        verbose: {type: 'boolean'},
        help: {type: 'boolean'},
      },
    });
    const unknown = positionals.find((name) => !SECTIONS.includes(name));
    if (unknown) throw new Error(`no section is named ${unknown}`);
    if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error('--rounds takes a positive number');
    if (![undefined, 'bridge', values.patched && 'patched'].includes(values.host)) {
      throw new Error('--host takes bridge, or patched together with --patched');
    }
    return {...values, sections: positionals.length ? positionals : SECTIONS};
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

/** Builds for release, and gives each executable's path by its target's name. */
function build() {
  const command =
    'build --release -p ace-cli -p ace-benches --bin ace --bin bench-fixtures --bench core ' +
    '--message-format json-render-diagnostics';
  const messages = execFileSync('cargo', command.split(' '), {
    cwd: path.join(__dirname, '../..'),
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  const built = String(messages).trim().split('\n').map(JSON.parse);
  return Object.fromEntries(
    built.filter((each) => each.executable).map((each) => [each.target.name, each.executable]),
  );
}

async function main() {
  const chosen = options();
  if (chosen.help) return console.log(USAGE);
  const programs = build();
  const hosts = [
    {name: 'patched', browser: chosen.patched && path.resolve(chosen.patched)},
    {name: 'bridge', browser: chosen.stock},
  ].filter(({name, browser}) => browser && name == (chosen.host ?? name));
  const report = new Report();
  const memory = Math.round(os.totalmem() / 2 ** 30);
  console.log(
    `${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${memory} GiB; ` +
      `load ${os.loadavg()[0].toFixed(1)} at the start; Node ${process.version}`,
  );

  await scoped(async (scope) => {
    const only = (names) => names.filter((name) => chosen.only?.includes(name) ?? true);
    const {corpus} = await serveApps(scope);
    if (chosen.sections.some((name) => ON_CORPUS.includes(name))) {
      Object.assign(corpus, serveArena(scope, only(Object.keys(ARENA_PAGES))));
    }
    const bench = {
      programs,
      hosts,
      report,
      only,
      rounds: Number(chosen.rounds),
      verbose: chosen.verbose,
      corpus: only(Object.keys(corpus)).map((name) => ({
        name,
        url: corpus[name],
        landmark: LANDMARKS[name],
      })),
      origin: await servePages(scope, programs),
    };
    for (const name of chosen.sections) {
      const section = require(`./sections/${name}.cjs`);
      const start = performance.now();
      report.expect(section.targets);
      try {
        await section.run(bench);
      } catch (error) {
        console.error(`${name} failed:`, error);
        process.exitCode = 1;
      }
      console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s`);
    }
  });
  report.summary();
}

main();

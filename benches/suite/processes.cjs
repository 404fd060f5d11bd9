// Child processes that end with their scope, and what they hold in memory. Linux only.
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const {sum} = require('./report.cjs');

const open = new Set();

class Scope {
  #endings = [];

  defer(ending) {
    this.#endings.push(ending);
  }

  async close() {
    while (this.#endings.length) {
      await Promise.resolve().then(this.#endings.pop()).catch(console.error);
    }
  }

  /** A temporary folder. */
  folder() {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ace-bench-'));
    this.defer(() => fs.rmSync(folder, {recursive: true, force: true, maxRetries: 5}));
    return folder;
  }

  /** Starts a program, and gives its `pid` and the first `match` of a line of its output. */
  async start(command, args, pattern) {
    const env = {...process.env, TMPDIR: this.folder()};
    const child = spawn(command, args, {detached: true, env});
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    this.defer(async () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await exited;
    });
    return new Promise((resolve, reject) => {
      let last;
      for (const input of [child.stdout, child.stderr]) {
        readline.createInterface({input}).on('line', (line) => {
          last = line;
          if (pattern.test(line)) resolve({pid: child.pid, match: line.match(pattern)});
        });
      }
      child.on('close', () => reject(new Error(`${command} ended at its start: ${last}`)));
    });
  }
}

/** Gives `work` a scope, and closes it afterwards. */
async function scoped(work) {
  const scope = new Scope();
  open.add(scope);
  try {
    return await work(scope);
  } finally {
    await scope.close();
    open.delete(scope);
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await Promise.all([...open].map((scope) => scope.close()));
    process.exit(128 + os.constants.signals[signal]);
  });
}

/** A field of /proc/PID/status, such as `VmHWM`, in MiB, summed over the processes. */
function memory(pids, field) {
  const pattern = new RegExp(`^${field}:\\s+(\\d+)`, 'm');
  return sum(
    pids.map((pid) => fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(pattern)[1] / 1024),
  );
}

/** Makes `VmHWM` start again from what is resident now. */
function forgetPeaks(pids) {
  for (const pid of pids) fs.writeFileSync(`/proc/${pid}/clear_refs`, '5');
}

module.exports = {forgetPeaks, memory, scoped};

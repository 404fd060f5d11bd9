import {existsSync} from 'node:fs';
import {fileURLToPath} from 'node:url';

/** `ACE_COMMAND`, or else the one that the package has brought for this system, or else the one on the `PATH`. */
export function findCommand(): string {
  const name = process.platform === 'win32' ? 'ace.exe' : 'ace';
  const own = fileURLToPath(new URL(`../bin/${process.platform}-${process.arch}/${name}`, import.meta.url));
  return process.env.ACE_COMMAND || (existsSync(own) ? own : name);
}

#!/usr/bin/env node
// `npx ace`

import {spawnSync} from 'node:child_process';
import {isAbsolute} from 'node:path';

import {findCommand} from './command.js';

const command = findCommand();
// Under npx, the first `ace` on the PATH is this script.
const ran = isAbsolute(command) ? spawnSync(command, process.argv.slice(2), {stdio: 'inherit'}) : undefined;
if (!ran || ran.error) console.error('error: this package has no ace for this system; set ACE_COMMAND to the whole path of one');
process.exitCode = ran?.status ?? 1;

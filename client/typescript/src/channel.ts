// The `ace rpc` process, which does all the work. It ends its browser when this process lets go or dies.

import {spawn} from 'node:child_process';
import type {Socket} from 'node:net';
import {createInterface} from 'node:readline';

import {findCommand} from './command.js';
import * as errors from './errors.js';
import type {Failure, Receipt} from './types.js';

const ENDED = 'the browser has been closed, or has ended; launch another';
const CLASSES: Record<string, typeof errors.AceError> = {
  BadInput: errors.BadInputError,
  Refused: errors.RefusedError,
  NoBrowser: errors.NoBrowserError,
  Timeout: errors.TimedOutError,
  PageFault: errors.PageFaultError,
  OutcomeUnknown: errors.OutcomeUnknownError,
  Unmet: errors.UnmetError,
  Forbidden: errors.ForbiddenError,
};

export interface Reply<T = unknown> {
  /** The call's id, which is the handle of what it has made. */
  id: number;
  status: string;
  text: string;
  json: T;
  pictures: string[];
  is_error: boolean;
}

export function errorOf(reply: Reply, receipt?: Receipt): errors.AceError {
  const failure = receipt?.steps.at(-1)?.error ?? (reply.json as {error?: Failure}).error;
  return new (CLASSES[reply.status] ?? errors.AceError)(reply.text, failure?.code ?? 'unmet', receipt);
}

/** In a template string, it is its text. */
export function printable<T extends {text: string}>(value: T, text: string): T {
  return Object.defineProperty(Object.assign(value, {text}), 'toString', {value: () => text});
}

export class Channel {
  // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
  readonly #process = spawn(findCommand(), ['rpc'], {stdio: ['pipe', 'pipe', 'inherit'], detached: true, windowsHide: true});
  readonly #waiting = new Map<number, (outcome: Reply | Error) => void>();
  readonly #ended: Promise<void>;
  #isOpen = true;
  #isClosing = false;
  #lastId = 0;

  constructor() {
    let cause = `${ENDED}. An action may or may not have been done`;
    this.#process.on('error', (error) => (cause = `cannot run ace: ${error.message}; reinstall ace-browser, or set ACE_COMMAND`));
    // The calls that it affects fail when the process has ended.
    this.#process.stdin.on('error', () => {});
    createInterface({input: this.#process.stdout}).on('line', (line) => {
      const reply: Reply = JSON.parse(line);
      this.#waiting.get(reply.id)?.(reply.is_error ? errorOf(reply) : reply);
    });
    this.#ended = new Promise((resolve) => this.#process.on('close', () => {
      this.#isOpen = false;
      for (const settle of this.#waiting.values()) settle(new errors.NoBrowserError(cause, 'disconnected'));
      resolve();
    }));
  }

  async call<T>(on: number | undefined, method: string, params: object, signal?: AbortSignal): Promise<Reply<T>> {
    signal?.throwIfAborted();
    if (!this.#isOpen || this.#isClosing) throw new errors.NoBrowserError(ENDED, 'not_open');
    const id = ++this.#lastId;
    this.#write({id, on, method, params});
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        this.#write({id: 0, on: id, method: 'cancel'});
        finish();
        reject(signal?.reason);
      };
      const finish = (): void => {
        signal?.removeEventListener('abort', cancel);
        this.#waiting.delete(id);
        this.#holdProgram();
      };
      signal?.addEventListener('abort', cancel);
      this.#waiting.set(id, (outcome) => {
        finish();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome as Reply<T>);
      });
      this.#holdProgram();
    });
  }

  close(): Promise<void> {
    this.#isClosing = true;
    this.#holdProgram();
    this.#process.stdin.end();
    return this.#ended;
  }

  #write(message: object): void {
    this.#process.stdin.write(`${JSON.stringify(message, (_, value) => value ?? undefined)}\n`);
  }

  /** A browser that nothing waits for does not keep the program from ending. */
  #holdProgram(): void {
    const hold = this.#waiting.size > 0 || this.#isClosing ? 'ref' : 'unref';
    for (const part of [this.#process, this.#process.stdin as Socket, this.#process.stdout as Socket]) part[hold]();
  }
}

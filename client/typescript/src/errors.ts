// A class for each of the command line's exit codes.

import type {Receipt} from './types.js';

/** A call has failed. The message names the cause and the next step. */
export class AceError extends Error {
  constructor(
    message: string,
    /** A stable name for the kind of cause, such as `not_found`. */
    readonly code: string,
    /** How far the steps got, if it was one of them that failed. */
    readonly receipt?: Receipt,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** An argument or a file is wrong. Nothing was done. */
export class BadInputError extends AceError {}
/** The target is missing, ambiguous, or cannot take the action. */
export class RefusedError extends AceError {}
/** The browser did not start or has ended, or this has been closed. */
export class NoBrowserError extends AceError {}
/** What was waited for did not come. */
export class TimedOutError extends AceError {}
/** The page did not load, or has crashed, hung or closed. */
export class PageFaultError extends AceError {}
/** The action may or may not have been done. Look before you try again. */
export class OutcomeUnknownError extends AceError {}
/** The action reached the page, and its control is not as it should be. */
export class UnmetError extends AceError {}
/** The policy, or the list of folders, does not allow it. */
export class ForbiddenError extends AceError {}

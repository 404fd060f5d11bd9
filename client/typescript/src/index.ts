// Read and operate web pages through the ACE protocol.

/// <reference lib="esnext.disposable" preserve="true" />

export {Browser, Context} from './browser.js';
export * from './errors.js';
export {type CallOptions, type DoOptions, type FindOptions, Page, type ReadOptions} from './page.js';
export type * from './types.js';
export {Watch} from './watch.js';

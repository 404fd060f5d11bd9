// What src/agent/mod.rs defines around the scripts.
declare const AGENT: unique symbol;
declare const SETTINGS: { thrown: string; beatMs: number; keptBeats: number; delayMs: number; fenceMs: number; faint: number };

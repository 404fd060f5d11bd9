// What src/agent/mod.rs defines around the scripts.
declare const AGENT: unique symbol;

//! The core on scenes made by hand, recorded from a browser, or drawn at random.

mod actions;
mod deltas;
mod effects;
mod engine;
mod hostile;
mod page;
mod rasteriser;
mod readiness;
mod recorded;
mod reference;
mod rewording;
mod sketch;

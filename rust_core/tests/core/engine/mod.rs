//! The engine's rules, with a made-up host and a made-up clock.

mod acting;
mod blaming;
mod reading;
mod rig;
mod waiting;

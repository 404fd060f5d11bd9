//! The engine's rules, with a made-up host and a made-up clock.

mod acting;
mod blaming;
mod pushing;
mod reading;
mod rig;
mod waiting;

//! What to do, and what came of it.

pub(crate) mod edits;
mod names;
mod near;
mod receipt;
mod remarks;
mod resolve;
pub(crate) mod same;
mod step;
mod target;
#[cfg(test)]
mod tests;
pub(crate) mod verify;

pub use receipt::{Delivery, Postcondition, Receipt, StepResult};
pub use step::{Step, Verb};
pub use target::Target;
pub(crate) use {names::Fit, target::stale};

//! What an action caused.
//!
//! In each frame a [`Watch`] compares the scene before the action with later ones. An
//! [`Observation`] adds what only the page as a whole shows, and classifies it all.

mod digest;
mod observation;
mod rhythm;
mod settling;
mod watch;

pub use observation::{Observation, consumes};
pub use rhythm::Rhythms;
pub use settling::{AFTERMATH_MS, Progress, awaits};
pub use watch::{FrameChanges, Noise, ValueChange, Watch};

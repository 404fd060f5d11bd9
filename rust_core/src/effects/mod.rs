//! What an action caused.
//!
//! Each frame has a [`Watch`], which compares the scene before the action with later ones, and keeps
//! a [`Log`] of what happens. From the logs, the action's [`Trail`] tells whose each change is and
//! what is still to be awaited. An [`Observation`] adds what only the page as a whole shows.

mod blame;
mod change_log;
mod digest;
mod exchanges;
mod log;
mod looks;
mod observation;
mod recorder;
mod requests;
mod rhythm;
mod settling;
mod trail;
mod watch;

pub use blame::{History, Judgement};
pub use change_log::{ChangeKind, ChangeLog};
pub(crate) use digest::Digest;
pub use log::{Animation, Change, Entry, Log, Origin, RequestKind, Signal, Timer};
pub use observation::{Observation, consumes, summary};
pub use recorder::Recorder;
pub use rhythm::{BEAT_MS, KEPT_BEATS};
pub use settling::{Intent, News, Wait};
pub use trail::Trail;
pub use watch::{FrameChanges, Noise, ValueChange, Watch};

//! Starts a Chromium, and speaks the Chrome DevTools Protocol to it: one socket, its sessions, and
//! their events.
//!
//! The client and the bridge both stand on this crate. Programs get it through `ace-client`.

mod command;
mod discovery;
mod error;
pub mod launch;
mod link;
#[doc(hidden)]
pub mod local;
pub mod new_targets;
#[doc(hidden)]
pub mod profiles;
mod session;
#[doc(hidden)]
pub mod sharing;
mod socket;
mod surrogates;

pub use command::Command;
pub use discovery::{http_client, socket_url};
pub use error::{Error, Result};
pub use link::Link;
pub use session::{Event, Events, Session};

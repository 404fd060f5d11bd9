//! The Chrome DevTools Protocol: one socket, its sessions, and their events.

mod command;
mod discovery;
mod session;
mod socket;
mod surrogates;

pub use command::Command;
pub use discovery::socket_url;
pub use session::{Event, Events, Session};

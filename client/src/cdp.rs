//! The Chrome DevTools Protocol: one socket, its sessions, and their events.

pub use ace_cdp::{Command, Event, Events, Session, socket_url};

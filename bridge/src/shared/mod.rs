//! Tabs that a person has shared through the extension.
//!
//! The browser ends a native host together with the extension's worker, so that process only
//! [carries](carry) messages. The grants, and a bridge for each agent, are in one more process, the
//! [hub](serve), which takes agents on a socket of its owner's.

mod grant;
mod hub;
mod line;
mod messages;
mod native;
mod seats;
mod server;
mod terms;
mod visit;

pub use native::carry;
pub(crate) use server::Overseer;
pub use server::serve;

/// The name under which the host is registered, and `line.js` asks for it.
pub const HOST_NAME: &str = "org.ace_protocol.ace";
/// The extension's id follows from the `key` in its manifest.
pub const ORIGIN: &str = "chrome-extension://eojkkanebdhodboafdpknoopjfhobkam/";

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../../extension/", $name)))),*] };
}

/// The extension, by its files' names.
pub const FILES: &[(&str, &[u8])] = files![
    "manifest.json",
    "icon.png",
    "line.js",
    "popup.css",
    "popup.html",
    "popup.js",
    "tabs.js",
    "worker.js"
];

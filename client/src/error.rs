//! What can go wrong. Each message names the cause and the next step.

use std::time::Duration;

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A call that could not be carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing that speaks CDP answered at the endpoint.
    #[error("cannot connect to {endpoint}: {cause}; check the address, or start `ace serve`")]
    #[non_exhaustive]
    Connect {
        /// The address, without its query.
        endpoint: String,
        /// What failed.
        cause: String,
    },
    /// The socket closed: the browser ended, or the connection dropped.
    #[error("the connection to the browser is lost; connect again, or start a new browser")]
    Disconnected,
    /// The tab or frame is gone.
    #[error("the tab was closed; choose another tab or open one")]
    TargetClosed,
    /// The call's deadline passed.
    #[error("{waiting_for}: nothing after {after:?}; read the page to see its state")]
    #[non_exhaustive]
    Timeout {
        /// The command or condition.
        waiting_for: String,
        /// The deadline.
        after: Duration,
    },
    /// The browser answered a command with an error.
    #[error("{method}: {message}")]
    #[non_exhaustive]
    Cdp {
        /// The command.
        method: String,
        /// The JSON-RPC error code; -32601 for an unknown command.
        code: i64,
        /// The browser's words.
        message: String,
    },
    /// A command's parameters or answer did not have the expected shape.
    #[error("{method}: unexpected JSON: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// The command.
        method: String,
        /// What did not fit.
        cause: String,
    },
}

//! What can go wrong. Each message names the cause and the next step.

use std::time::Duration;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use ace_wire::{Code, Fault};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A call that could not be carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing that speaks CDP answered at the endpoint.
    #[error("cannot connect to {endpoint}: {cause}; {}", way_in(endpoint, cause))]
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
    /// The host refused an action.
    #[error("{reason}")]
    #[non_exhaustive]
    Refused {
        /// The kind of cause.
        code: Code,
        /// The cause and the next step.
        reason: String,
    },
    /// The policy, or the list of upload folders, does not allow it.
    #[error("{0}")]
    Forbidden(String),
    /// No node, option or tab fits what was asked for.
    #[error("{0}")]
    NotFound(String),
    /// Several fit; the message lists them.
    #[error("{0}")]
    Ambiguous(String),
    /// An argument or a file is wrong.
    #[error("{0}")]
    Invalid(String),
    /// An address did not load.
    #[error("could not load {url}: {cause}; check the address, and that its server is up")]
    #[non_exhaustive]
    Navigation {
        /// The address.
        url: String,
        /// The browser's name for the failure.
        cause: String,
    },
    /// A download that the step began was not saved.
    #[error("{0}")]
    Download(String),
    /// The caller cancelled the step before it had ended.
    #[error("the call was cancelled")]
    Interrupted,
    /// The page cannot answer.
    #[error("{}", advice(*.0))]
    Fault(Fault),
}

/// Stands for the endpoint in an error.
pub(crate) const SHARED_TABS: &str = "the shared tabs";

fn way_in(endpoint: &str, cause: &str) -> &'static str {
    if endpoint == SHARED_TABS {
        "ask the person to press Share this tab in the extension, which `ace extension install` sets up"
    } else if endpoint.starts_with("http://") && cause.contains("404") {
        "if remote debugging is switched on at chrome://inspect, use `--attach chrome`; otherwise check the address"
    } else {
        "check the address, or start `ace serve`"
    }
}

fn advice(fault: Fault) -> &'static str {
    match fault {
        Fault::Hung => "the page's script does not yield; stop it, reload, or open another address",
        _ => "the tab has crashed; reload, or open another address",
    }
}

impl Error {
    /// A stable name for the kind of cause: a [`Code`] or [`Fault`] as on the wire, or else the
    /// variant's name in snake case.
    pub fn code(&self) -> String {
        match self {
            Self::Refused { code, .. } => return wire_name(code),
            Self::Fault(fault) => return wire_name(fault),
            Self::Connect { .. } => "connect",
            Self::Disconnected => "disconnected",
            Self::TargetClosed => "target_closed",
            Self::Timeout { .. } => "timeout",
            Self::Cdp { .. } => "cdp",
            Self::Malformed { .. } => "malformed",
            Self::Forbidden(_) => "forbidden",
            Self::NotFound(_) => "not_found",
            Self::Ambiguous(_) => "ambiguous",
            Self::Invalid(_) => "invalid",
            Self::Navigation { .. } => "navigation",
            Self::Download(_) => "download",
            Self::Interrupted => "interrupted",
        }
        .to_owned()
    }

    /// The parts of its message that may quote a page.
    #[doc(hidden)]
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Timeout { waiting_for: text, .. }
            | Self::Cdp { message: text, .. }
            | Self::Refused { reason: text, .. }
            | Self::Forbidden(text)
            | Self::NotFound(text)
            | Self::Ambiguous(text)
            | Self::Invalid(text)
            | Self::Download(text) => vec![text],
            Self::Navigation { url, cause } => vec![url, cause],
            _ => Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn refused(code: Code, reason: impl Into<String>) -> Self {
        Self::Refused { code, reason: reason.into() }
    }

    #[doc(hidden)]
    pub fn timeout(waiting_for: impl Into<String>, after: Duration) -> Self {
        Self::Timeout { waiting_for: waiting_for.into(), after }
    }

    #[doc(hidden)]
    pub fn navigation(url: String, cause: impl Into<String>) -> Self {
        Self::Navigation { url, cause: cause.into() }
    }

    #[doc(hidden)]
    pub fn malformed(method: &str, cause: impl ToString) -> Self {
        Self::Malformed { method: method.to_owned(), cause: cause.to_string() }
    }
}

fn wire_name(variant: &impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("Error", 2)?;
        error.serialize_field("code", &self.code())?;
        error.serialize_field("message", &self.to_string())?;
        error.end()
    }
}

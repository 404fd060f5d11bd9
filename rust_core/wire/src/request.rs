//! The requests that an action sent.

use serde::{Deserialize, Serialize};

use super::is_default;

/// A request that an action sent, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SentRequest {
    /// The HTTP method; `SEND` for a message on a WebSocket.
    pub method: String,
    /// Its address without credentials, query and fragment, which may hold secrets.
    pub url: String,
    /// The HTTP status, once there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What a 401 or 407 asks for, such as `Basic realm="staff"`.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: String,
    /// Why there was no response, such as `net::ERR_CONNECTION_REFUSED`.
    #[serde(skip_serializing_if = "is_default")]
    pub error: String,
    /// It has not ended.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: bool,
}

impl SentRequest {
    /// Whether it got no response, or a status of 400 or more.
    pub fn has_failed(&self) -> bool {
        !self.error.is_empty() || self.status >= Some(400)
    }
}

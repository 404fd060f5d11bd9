//! From an endpoint as people write it to the browser's WebSocket.

use std::time::Duration;

use serde::Deserialize;
use url::Url;

use crate::{Error, Result};

pub(super) const CONNECT_DEADLINE: Duration = Duration::from_secs(10);

/// The WebSocket address of the browser at `endpoint`: `http://HOST:PORT` is asked for it, and a
/// `ws://` address is returned as it is.
pub async fn socket_url(endpoint: &str) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        web_socket_debugger_url: String,
    }

    let mut url = match Url::parse(endpoint) {
        Ok(url) if url.scheme() == "ws" => return Ok(url.into()),
        Ok(url) if url.scheme() == "http" => url,
        _ => return Err(unreachable(endpoint, "it must begin with http:// or ws://")),
    };
    url.set_path("/json/version");
    let version = async {
        let client = reqwest::Client::builder().no_proxy().timeout(CONNECT_DEADLINE).build()?;
        client.get(url).send().await?.error_for_status()?.json::<Version>().await
    };
    match version.await {
        Ok(version) => Ok(version.web_socket_debugger_url),
        Err(error) => Err(unreachable(endpoint, root_cause(&error.without_url()))),
    }
}

/// The query and the credentials are left out of the message, since they may hold a token.
pub(super) fn unreachable(endpoint: &str, cause: impl ToString) -> Error {
    let endpoint = endpoint.split_once('?').map_or(endpoint, |(address, _)| address);
    let endpoint = endpoint.rsplit_once('@').map_or(endpoint, |(_, address)| address);
    Error::Connect { endpoint: endpoint.to_owned(), cause: cause.to_string() }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

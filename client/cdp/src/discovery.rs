//! From an endpoint as people write it to the browser's WebSocket.

use std::time::Duration;

use serde::Deserialize;
use url::Url;

use crate::{Error, Result};

const LOCAL_DEADLINE: Duration = Duration::from_secs(10);
/// A hosted browser may start only when it is asked for.
const HOSTED_DEADLINE: Duration = Duration::from_secs(60);

/// The WebSocket address of the browser at `endpoint`: an `http://` or `https://` one is asked for
/// it, and a `ws://` or `wss://` one is returned as it is.
pub async fn socket_url(endpoint: &str) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        web_socket_debugger_url: String,
    }

    let mut url = match Url::parse(endpoint) {
        Ok(url) if matches!(url.scheme(), "ws" | "wss") => return Ok(url.into()),
        Ok(url) if matches!(url.scheme(), "http" | "https") => url,
        _ => {
            let cause = "it must begin with http://, https://, ws:// or wss://";
            return Err(unreachable(endpoint, cause));
        }
    };
    // A service may tell its browsers apart by the path.
    let folder = if is_secure(&url) { url.path().trim_end_matches('/') } else { "" };
    url.set_path(&format!("{}/json/version", folder.trim_end_matches("/json/version")));
    let version = async {
        let answer = http_client(&url)?.get(url.clone()).send().await?;
        answer.error_for_status()?.json::<Version>().await
    };
    let version = within_deadline(&url, version).await?;
    let version =
        version.map_err(|error| unreachable(endpoint, root_cause(&error.without_url())))?;
    let socket = Url::parse(&version.web_socket_debugger_url);
    let socket = socket.map_err(|_| unreachable(endpoint, "it names no WebSocket"))?;
    Ok(on_same_terms(socket, &url).into())
}

/// A browser behind a gateway knows nothing of its TLS or its token. Neither goes to another host.
fn on_same_terms(mut socket: Url, asked: &Url) -> Url {
    if socket.host() == asked.host() && socket.port() == asked.port() {
        if is_secure(asked) {
            _ = socket.set_scheme("wss");
        }
        if socket.query().is_none() {
            socket.set_query(asked.query());
        }
        if socket.username().is_empty() {
            _ = (socket.set_username(asked.username()), socket.set_password(asked.password()));
        }
    }
    socket
}

fn is_secure(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "wss")
}

/// For a browser's own HTTP endpoint, which no proxy leads to.
pub fn http_client(url: &Url) -> reqwest::Result<reqwest::Client> {
    let builder = reqwest::Client::builder().no_proxy();
    // The system's certificates take time to load, and a container may have none.
    if is_secure(url) { builder } else { builder.tls_certs_only([]) }.build()
}

pub(super) async fn within_deadline<T>(url: &Url, work: impl Future<Output = T>) -> Result<T> {
    let deadline = if is_secure(url) { HOSTED_DEADLINE } else { LOCAL_DEADLINE };
    tokio::time::timeout(deadline, work).await.map_err(|late| unreachable(url.as_str(), late))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gateways_terms_hold_for_its_own_socket_only() {
        let asked = Url::parse("https://kim:pw@gate.example/json/version?key=1").unwrap();
        for (named, expected) in [
            ("ws://gate.example/b", "wss://kim:pw@gate.example/b?key=1"),
            ("wss://gate.example/b?own=2", "wss://kim:pw@gate.example/b?own=2"),
            ("wss://other.example/b", "wss://other.example/b"),
        ] {
            assert_eq!(on_same_terms(Url::parse(named).unwrap(), &asked).as_str(), expected);
        }
    }
}

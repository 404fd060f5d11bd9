//! The endpoint that clients see: Chromium's HTTP discovery and WebSockets, passed on.
//!
//! Each client's socket has a link of its own to the browser, and the bridge works on yet
//! another. So no id is rewritten, none of the bridge's traffic mixes in, and a client's sessions end with it.

mod access;
mod discovery;
mod hidden;
mod relay;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use ace_cdp::Link;
use ace_cdp::local::Stream;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::shared::Overseer;
use crate::tabs::Tabs;
use crate::upstream::{self, PAGE_PATH, Upstream};
use access::Access;

/// Chromium's own limit on what it takes.
const MAX_COMMAND: usize = 100 << 20;
const UPSTREAM_DEADLINE: Duration = Duration::from_secs(30);

type Response = hyper::Response<Full<Bytes>>;

/// One listener's view of the browser.
pub(crate) struct Proxy {
    upstream: Upstream,
    access: Access,
    /// `None` if the browser answers the three commands itself.
    tabs: Option<Arc<Tabs>>,
}

/// A WebSocket that both ends have agreed to, once the client has its answer.
struct Upgrade {
    client: hyper::upgrade::OnUpgrade,
    browser: Link,
    /// Set for a page's own socket.
    target_id: Option<String>,
}

impl Proxy {
    pub(crate) fn new(
        upstream: Upstream,
        token: Option<&str>,
        tabs: Option<Arc<Tabs>>,
    ) -> Arc<Self> {
        Arc::new(Self { upstream, access: Access::new(token), tabs })
    }

    /// Never returns. Dropping it drops every client.
    pub(crate) async fn serve(self: Arc<Self>, listener: TcpListener) {
        let mut clients = JoinSet::new();
        loop {
            match listener.accept().await {
                Ok((stream, _)) => _ = clients.spawn(self.clone().serve_client(stream)),
                // Out of file descriptors, until some client leaves.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
            while clients.try_join_next().is_some() {}
        }
    }

    async fn serve_client(self: Arc<Self>, stream: TcpStream) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        let (upgrades, mut upgraded) = mpsc::unbounded_channel();
        let service = service_fn(|request| async {
            Ok::<_, Infallible>(self.respond(request, &upgrades).await)
        });
        http1::Builder::new()
            .timer(TokioTimer::new())
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
            .await
            .ok()?;

        let Upgrade { client, browser, target_id } = upgraded.try_recv().ok()?;
        let client = TokioIo::new(client.await.ok()?);
        let client = WebSocketStream::from_raw_socket(client, Role::Server, Some(limits())).await;
        relay::run(client, browser, self.tabs.clone(), target_id, None).await;
        Some(())
    }

    async fn respond(
        &self,
        request: Request<Incoming>,
        upgrades: &mpsc::UnboundedSender<Upgrade>,
    ) -> Response {
        if let Err((status, reason)) = self.access.check(&request) {
            return plain(status, reason);
        }
        let answer = async {
            if request.headers().contains_key(header::UPGRADE) {
                self.upgrade(request, upgrades).await
            } else if self.upstream.funnel.is_some() && discovery::asks_version(&request) {
                self.version(&request).await.unwrap_or_else(|(status, why)| plain(status, why))
            } else {
                self.forward(request).await.unwrap_or_else(|error| gone(error.without_url()))
            }
        };
        tokio::time::timeout(UPSTREAM_DEADLINE, answer).await.unwrap_or_else(gone)
    }

    async fn upgrade(
        &self,
        mut request: Request<Incoming>,
        upgrades: &mpsc::UnboundedSender<Upgrade>,
    ) -> Response {
        let accepted = match handshake::server::create_response_with_body(&request, Full::default) {
            Ok(accepted) => accepted,
            Err(error) => return plain(StatusCode::BAD_REQUEST, error.to_string()),
        };
        let path = request.uri().path();
        let confined = self.tabs.as_ref().filter(|tabs| tabs.is_confined());
        if confined
            .zip(path.strip_prefix(PAGE_PATH))
            .is_some_and(|(tabs, tab)| tabs.get(tab).is_none())
        {
            return plain(StatusCode::FORBIDDEN, "That tab was not named with --tab or --window.");
        }
        match self.upstream.open(path).await {
            Ok(browser) => {
                let target_id = path.strip_prefix(PAGE_PATH).map(str::to_owned);
                let client = hyper::upgrade::on(&mut request);
                _ = upgrades.send(Upgrade { client, browser, target_id });
                accepted
            }
            Err((status, reason)) => plain(status, reason),
        }
    }
}

/// Serves an agent of the shared tabs, whose socket has WebSocket's frames and no handshake.
pub(crate) async fn relay_shared(agent: Stream, hub: Link, tabs: Arc<Tabs>, overseer: Overseer) {
    let agent = WebSocketStream::from_raw_socket(agent, Role::Server, Some(limits())).await;
    relay::run(agent, hub, Some(tabs), None, Some(overseer)).await;
}

fn limits() -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(MAX_COMMAND))
        .max_frame_size(Some(MAX_COMMAND))
        // It is zeroed before each read, and most messages are small.
        .read_buffer_size(16 << 10)
}

fn plain(status: StatusCode, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain"));
    response
}

fn gone(cause: impl std::fmt::Display) -> Response {
    let (status, reason) = upstream::gone(cause);
    plain(status, reason)
}

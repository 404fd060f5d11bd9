//! One client's WebSocket, joined to its own socket to the browser.

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_tungstenite::WebSocketStream;

use super::BrowserSocket;

pub(super) async fn run(
    client: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
    browser: BrowserSocket,
) {
    let (to_client, from_client) = client.split();
    let (to_browser, from_browser) = browser.split();
    tokio::select! {
        _ = from_client.forward(to_browser) => {}
        _ = from_browser.forward(to_client) => {}
    }
}

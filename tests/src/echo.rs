use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

/// A WebSocket server on loopback. For each line `MS TEXT` of a message, it waits that long and
/// sends the text.
pub struct Echo {
    /// Its `ws://` address.
    pub url: String,
    server: JoinHandle<()>,
}

impl Echo {
    /// Starts it on a free port.
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("ws://{}/", listener.local_addr().unwrap());
        let server = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(answer(stream));
            }
        });
        Self { url, server }
    }
}

impl Drop for Echo {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn answer(stream: TcpStream) -> Option<()> {
    let mut socket = tokio_tungstenite::accept_async(stream).await.ok()?;
    loop {
        let message = socket.next().await?.ok()?.into_text().ok()?;
        for (ms, text) in message.lines().filter_map(|line| line.split_once(' ')) {
            tokio::time::sleep(Duration::from_millis(ms.parse().ok()?)).await;
            socket.send(text.into()).await.ok()?;
        }
    }
}

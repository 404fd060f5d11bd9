//! A way to a browser that carries CDP's messages: a WebSocket, or a share of one.

use std::io::ErrorKind;
use std::pin::Pin;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{Sink, Stream, StreamExt};
use percent_encoding::percent_decode_str;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use url::Url;

use crate::discovery::{unreachable, within_deadline};
use crate::error::SHARED_TABS;
use crate::{Result, local};

/// The largest message that Chromium sends.
const MAX_MESSAGE: usize = 256 << 20;

/// The two directions. The link closes when both are dropped.
pub struct Link {
    /// To the browser.
    pub commands: Pin<Box<dyn Sink<Message, Error = tungstenite::Error> + Send>>,
    /// From it: answers and events.
    pub answers: Pin<Box<dyn Stream<Item = tungstenite::Result<Message>> + Send>>,
}

impl Link {
    /// Opens a WebSocket within the usual deadline.
    pub async fn connect(address: &str) -> Result<Self> {
        let url = Url::parse(address).map_err(|error| unreachable(address, error))?;
        within_deadline(&url, Self::open(&url)).await?.map_err(|error| unreachable(address, error))
    }

    /// Opens a WebSocket. A name and a password in the address go as Basic authentication.
    pub async fn open(url: &Url) -> tungstenite::Result<Self> {
        let mut request = url.as_str().into_client_request()?;
        if !url.username().is_empty() || url.password().is_some() {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let pair = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<_>>());
            request.headers_mut().insert(AUTHORIZATION, format!("Basic {pair}").try_into()?);
        }
        let connecting =
            tokio_tungstenite::connect_async_with_config(request, Some(config()), true);
        let (commands, answers) = Box::pin(connecting).await?.0.split();
        Ok(Self { commands: Box::pin(commands), answers: Box::pin(answers) })
    }

    /// To the host of shared tabs. Its socket has WebSocket's frames, and no handshake.
    pub(crate) async fn to_shared_tabs() -> Result<Self> {
        let stream = async { local::connect(&local::agents_socket()?).await }.await;
        let stream = stream.map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => {
                unreachable(SHARED_TABS, "none is shared")
            }
            _ => unreachable(SHARED_TABS, error),
        })?;
        let socket = WebSocketStream::from_raw_socket(stream, Role::Client, Some(config()));
        let (commands, answers) = Box::pin(socket).await.split();
        Ok(Self { commands: Box::pin(commands), answers: Box::pin(answers) })
    }
}

fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE))
        .max_frame_size(Some(MAX_MESSAGE))
        // It is zeroed before each read, and most messages are small.
        .read_buffer_size(16 << 10)
}

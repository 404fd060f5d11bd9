//! The native messaging host: joins the browser's pipes to the hub, which it starts if need be.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use ace_cdp::local::{self, Stream};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio_util::codec::LengthDelimitedCodec;

/// The browser takes 1 MiB at once. A part is JSON inside a string, which may double it.
const MOST_DOWN: usize = 1_000_000;
const PART: usize = MOST_DOWN / 2 - 100;
/// The most that the browser sends.
const MOST_UP: usize = 64 << 20;
/// A hub that is just ending keeps the next from starting.
const STARTS: usize = 5;
const KNOCKS: usize = 100;
const KNOCK_PAUSE: Duration = Duration::from_millis(20);

pub(super) fn browsers_socket() -> io::Result<PathBuf> {
    Ok(local::sharing_folder()?.join("browsers.sock"))
}

/// Runs until either side ends. `hub` is the command that runs [`serve`](super::serve).
pub async fn carry(hub: &mut Command) -> io::Result<()> {
    let (from_hub, mut to_hub) = tokio::io::split(reach(hub).await?);
    let mut framing = LengthDelimitedCodec::builder();
    framing.native_endian().max_frame_length(MOST_UP);
    let (mut from_browser, mut to_browser) =
        (framing.new_read(tokio::io::stdin()), framing.new_write(tokio::io::stdout()));
    let up = async {
        while let Some(mut message) = from_browser.next().await.transpose()? {
            message.extend_from_slice(b"\n");
            to_hub.write_all(&message).await?;
        }
        Ok(())
    };
    let down = async {
        let mut lines = BufReader::new(from_hub).lines();
        while let Some(line) = lines.next_line().await? {
            for part in parts(line) {
                to_browser.send(tokio_util::bytes::Bytes::from(part)).await?;
            }
        }
        Ok(())
    };
    tokio::select! { ended = up => ended, ended = down => ended }
}

async fn reach(hub: &mut Command) -> io::Result<Stream> {
    let socket = browsers_socket()?;
    hub.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    for knock in 0..STARTS * KNOCKS {
        if let Ok(stream) = local::connect(&socket).await {
            return Ok(stream);
        } else if knock % KNOCKS == 0 {
            local::spawn_apart(hub)?;
        }
        tokio::time::sleep(KNOCK_PAUSE).await;
    }
    local::connect(&socket).await
}

fn parts(message: String) -> Vec<String> {
    if message.len() <= MOST_DOWN {
        return vec![message];
    }
    let (mut rest, mut parts) = (&*message, Vec::new());
    while !rest.is_empty() {
        let part;
        (part, rest) = rest.split_at(rest.floor_char_boundary(PART));
        parts.push(json!({"part": part, "isLast": rest.is_empty()}).to_string());
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_is_over_the_browsers_limit() {
        for piece in ["\"", "é", "🌊\\"] {
            let message = json!(piece.repeat(MOST_DOWN)).to_string();
            let parts = parts(message.clone());
            assert!(parts.iter().all(|part| part.len() <= MOST_DOWN));
            let parts = parts.iter().map(|part| part.parse::<serde_json::Value>().unwrap());
            let whole: String =
                parts.map(|part| part["part"].as_str().unwrap().to_owned()).collect();
            assert!(whole == message);
        }
    }
}

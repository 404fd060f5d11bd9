//! `ace watch`, at both ends of the socket: a [`Reply`] for each change, with heartbeats in between.

use std::io::Write;
use std::process::ExitCode;

use ace_cdp::local::Stream;
use anyhow::Result;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::timeout;

use super::{HEARTBEAT, Message, connect, write};
use crate::driver::{Queue, Reply, Status, Turn};

pub async fn watch(session: &str, as_json: bool) -> Result<ExitCode> {
    let mut socket = connect(session).await?;
    write(&mut socket, &Message::Watch).await?;
    let (mut lines, mut has_begun) = (BufReader::new(socket).lines(), false);
    while let Ok(Some(line)) = lines.next_line().await {
        let Ok(reply) = serde_json::from_str::<Reply>(&line) else { continue };
        if reply.status != Status::Ok {
            return Ok(reply.print(as_json));
        } else if !std::mem::replace(&mut has_begun, true) {
            eprintln!("note: watching; Ctrl-C ends it");
        } else if writeln!(std::io::stdout(), "{}", reply.printed(as_json)).is_err() {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// It takes its turn only to begin, so other commands go on beside it.
pub(super) async fn stream(mut socket: Stream, turn: Turn, queue: Queue) -> Result<()> {
    let starting = async { anyhow::Ok(turn.driver().await.page().await?.watch().await?) };
    let mut watch = match starting.await {
        Ok(watch) => watch,
        Err(error) => return write(socket, &Reply::from(error)).await,
    };
    write(&mut socket, &Reply::new("", ())).await?;
    loop {
        let mut next = Box::pin(watch.next());
        let change = loop {
            queue.note_call();
            match timeout(HEARTBEAT, &mut next).await {
                Ok(change) => break change,
                // It fails once the command has gone.
                Err(_) => write(&mut socket, &"").await?,
            }
        };
        match change {
            Some(Ok(view)) => write(&mut socket, &Reply::new(&view, &view)).await?,
            Some(Err(error)) => {
                return write(socket, &Reply::from(anyhow::Error::from(error))).await;
            }
            None => return Ok(()),
        }
    }
}

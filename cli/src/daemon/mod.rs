//! A named browser that lives between commands, in a process of its own.
//!
//! A command connects to its socket, writes a [`Message`] as a line of JSON, and reads a [`Reply`].
//! Until then it gets a JSON string each second that says what is being done. To hang up is to cancel.

mod place;
mod server;
mod watch;

use std::io::{IsTerminal, stderr};
use std::process::Stdio;
use std::time::{Duration, Instant};

use ace_cdp::local::{self, Stream};
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use place::Place;
pub use server::{accept_grants, serve};
pub use watch::watch;

use crate::driver::{NotOpen, Reply, Request, Setup, Status};

#[derive(Serialize, Deserialize)]
enum Message {
    /// With the set-up that the command's flags named, if they named any.
    Ask(Option<Box<Setup>>, Box<Request>),
    Close,
    Describe,
    Watch,
}

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A session that says nothing for so long has been stopped.
const SILENCE: Duration = Duration::from_secs(10);
/// Longer than a browser may take to start.
const START_PATIENCE: Duration = Duration::from_secs(90);
/// From then on a person at a terminal is told of progress.
const LONG_CALL: Duration = Duration::from_secs(3);
const LOST: &str =
    "the session ended before it answered, so an action may or may not have been done";
/// A listing does not wait for a session that is busy.
const DESCRIBE_PATIENCE: Duration = Duration::from_secs(2);

/// With a `setup`, starts the session if it is not running.
pub async fn ask(session: &str, setup: Option<Setup>, request: Request) -> Result<Reply> {
    let place = Place::of(session)?;
    let setup = setup.map(Setup::absolute).transpose()?;
    if let Some(setup) = &setup {
        let _lock = place.lock()?;
        if local::connect(&place.socket).await.is_err() {
            let started = start(session, setup).await?;
            if started.status != Status::Ok {
                return Ok(started);
            }
            if crate::log::is_on() {
                eprintln!("note: session {session} logs to {}", place.log.display());
            }
        }
    }
    let socket = connect(session).await?;
    let named = setup.filter(|setup| *setup != Setup::default());
    exchange(socket, &Message::Ask(named.map(Box::new), request.into())).await
}

/// For a process that must outlive the terminal of the command that started it.
pub fn leave_terminal() {
    #[cfg(unix)]
    let _ = rustix::process::setsid();
}

async fn connect(session: &str) -> Result<Stream> {
    let advice = || format!("session {session} is not open; start it with `ace open ADDRESS`");
    Ok(local::connect(&Place::of(session)?.socket).await.map_err(|_| NotOpen(advice()))?)
}

pub async fn close(session: &str) -> Result<Reply> {
    let place = Place::of(session)?;
    let _lock = place.lock()?;
    match local::connect(&place.socket).await {
        Ok(socket) => exchange(socket, &Message::Close).await,
        Err(_) => Ok(Reply::new(
            format!("session {session} was not open"),
            serde_json::json!({"ok": true}),
        )),
    }
}

pub async fn list() -> Result<Reply> {
    let (mut lines, mut sessions) = (Vec::new(), Vec::new());
    for name in Place::sessions()? {
        let Ok(socket) = local::connect(&Place::of(&name)?.socket).await else { continue };
        let about = timeout(DESCRIBE_PATIENCE, exchange(socket, &Message::Describe)).await;
        let about = about.ok().transpose()?.filter(|about| about.status == Status::Ok);
        let Reply { text, json, .. } = about.unwrap_or_else(|| Reply::new("[busy]", ()));
        lines.push(format!("{name} {text}"));
        sessions.push(serde_json::json!({"name": name, "tab": json}));
    }
    let text = if lines.is_empty() { "[no session is open]".into() } else { lines.join("\n") };
    Ok(Reply::new(text, serde_json::json!({"sessions": sessions})))
}

async fn start(session: &str, setup: &Setup) -> Result<Reply> {
    setup.browser.note_wait()?;
    let mut command = tokio::process::Command::new(std::env::current_exe()?);
    command.args(["daemon", "--session", session]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut daemon =
        local::spawn_apart(&mut command).context("cannot start the session's process")?;
    let patience = if setup.browser.everyday().is_some() { Duration::MAX } else { START_PATIENCE };
    // An address to attach to may hold a token, which has no place in the list of processes.
    write(daemon.stdin.take().context("no pipe")?, setup).await?;
    let started = timeout(patience, read(daemon.stdout.take().context("no pipe")?)).await;
    let started = started.inspect_err(|_| _ = daemon.start_kill());
    started
        .context("the session's process did not start; try `ace doctor`")?
        .context("the session's process ended at its start")
}

async fn exchange(mut socket: Stream, message: &Message) -> Result<Reply> {
    let sent = Instant::now();
    let process = local::peer_process(&socket).unwrap_or_default();
    let stopped = || {
        let advice = if cfg!(windows) {
            format!("end it with `taskkill /F /PID {process}`")
        } else {
            format!(
                "continue it with `kill -CONT {process}`, or end it with `kill -KILL {process}`"
            )
        };
        let cause = format!(
            "the session's process is stopped, so an action may or may not have been done; {advice}"
        );
        Reply::silent(cause)
    };
    let Ok(written) = timeout(SILENCE, write(&mut socket, message)).await else {
        return Ok(stopped());
    };
    written?;
    let (mut lines, mut told) = (BufReader::new(socket).lines(), String::new());
    let reply = loop {
        let Ok(line) = timeout(SILENCE, lines.next_line()).await else { break stopped() };
        let line = line.ok().flatten().unwrap_or_default();
        match serde_json::from_str::<String>(&line) {
            Ok(progress)
                if progress != told && sent.elapsed() > LONG_CALL && stderr().is_terminal() =>
            {
                eprintln!("{progress}");
                told = progress;
            }
            Ok(_) => {}
            Err(_) => break serde_json::from_str(&line).unwrap_or_else(|_| Reply::lost(LOST)),
        }
    };
    tracing::debug!(target: "ace::session", status = ?reply.status, took = ?sent.elapsed(), "answered");
    Ok(reply)
}

async fn write(mut to: impl AsyncWrite + Unpin, message: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line).await?;
    Ok(to.flush().await?)
}

async fn read<T: DeserializeOwned>(from: impl AsyncRead + Unpin) -> Result<T> {
    let mut line = String::new();
    BufReader::new(from).read_line(&mut line).await?;
    Ok(serde_json::from_str(&line)?)
}

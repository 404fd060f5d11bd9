//! The process that holds a named session.

use std::fs;
use std::pin::pin;

use ace_cdp::local::{Listener, Stream};
use ace_client::Error;
use anyhow::{Context, Result};
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::{HEARTBEAT, Message, Place, SILENCE, read, write};
use crate::commands::stop_signal;
use crate::driver::{Caller, Driver, Queue, Reply, Request, Setup, Turn};
use crate::log;

const LONGEST_MESSAGE: u64 = 64 << 20;

/// Takes its set-up from standard input, and says on standard output whether it has started.
pub async fn serve(session: &str) -> Result<()> {
    super::leave_terminal();
    let setup: Setup = read(tokio::io::stdin()).await?;
    let place = Place::of(session)?;
    let (listener, driver) = match start(session, &place, &setup).await {
        Ok(started) => started,
        Err(error) => return write(tokio::io::stdout(), &Reply::from(error)).await,
    };
    write(tokio::io::stdout(), &Reply::new("", ())).await?;

    let queue = Queue::new(driver);
    let mut commands = JoinSet::new();
    let mut stop = pin!(stop_signal()?);
    let mut idle = Box::pin(queue.idle(setup.idle_timeout));
    let closer = loop {
        tokio::select! {
            accepted = listener.accept() => {
                commands.spawn(answer(accepted?, setup.clone(), queue.join(), queue.clone()));
            }
            Some(done) = commands.join_next() => {
                if let Ok(closer @ Some(_)) = done {
                    break closer;
                }
            }
            () = &mut stop => break None,
            () = &mut idle => break None,
        }
    };
    drop(idle);
    _ = fs::remove_file(&place.socket);
    // Closing does not wait for a command that is stuck.
    commands.shutdown().await;
    let closing = async { queue.join().driver().await.close().await };
    let Some(mut closer) = closer else {
        closing.await;
        return Ok(());
    };
    attend(&mut closer, &Caller::default(), closing).await;
    write(closer, &Reply::new("closed", json!({"ok": true}))).await
}

async fn start(session: &str, place: &Place, setup: &Setup) -> Result<(Listener, Driver)> {
    log::to_file(|| place.open_log())?;
    let mut driver = Driver::new(&format!("ace session {session}"), setup.clone())?;
    let browser = driver.browser(true).await?;
    // Only a tab can tell whether it is one, and no session should stay with a wrong flag.
    if driver.options().settings.timezone.is_some() {
        browser.new_page().await?.close().await?;
    }
    // The command that started this holds the lock, and found the socket dead.
    Ok((listen(place)?, driver))
}

fn listen(place: &Place) -> Result<Listener> {
    Listener::bind(&place.socket).with_context(|| {
        format!("cannot listen at {}; set XDG_RUNTIME_DIR to a short path", place.socket.display())
    })
}

/// Takes its socket away when it is dropped.
pub struct Door {
    place: Place,
    _task: JoinSet<()>,
}

impl Drop for Door {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.place.socket);
    }
}

/// Lets the user run `ace allow`, and nothing else, on a driver that a model works with.
pub fn accept_grants(session: &str, queue: Queue) -> Result<Door> {
    let place = Place::of(session)?;
    let (listener, mut task) = (listen(&place)?, JoinSet::new());
    task.spawn(async move {
        while let Ok(mut socket) = listener.accept().await {
            let reply = match read((&mut socket).take(LONGEST_MESSAGE)).await {
                Ok(Message::Describe) => describe(queue.join()).await,
                Ok(Message::Ask(_, request)) if matches!(*request, Request::Allow(_)) => {
                    let caller = Caller::default();
                    attend(&mut socket, &caller, queue.join().handle(*request, caller.clone()))
                        .await
                }
                _ => refuse("this session is an MCP server's, and takes only `ace allow`"),
            };
            _ = write(socket, &reply).await;
        }
    });
    Ok(Door { place, _task: task })
}

async fn describe(turn: Turn) -> Reply {
    let tab = turn.driver().await.current_tab().await;
    Reply::new(tab.as_ref().map_or("[no tab]".into(), ToString::to_string), &tab)
}

fn refuse(why: &str) -> Reply {
    anyhow::Error::from(Error::Invalid(why.to_owned())).into()
}

/// Gives the socket back if it asks to close the session.
async fn answer(mut socket: Stream, setup: Setup, turn: Turn, queue: Queue) -> Option<Stream> {
    let caller = Caller::default();
    let message = timeout(SILENCE, read((&mut socket).take(LONGEST_MESSAGE))).await.ok()?;
    let reply = match message {
        Ok(Message::Close) => return Some(socket),
        Ok(Message::Describe) => describe(turn).await,
        Ok(Message::Watch) => {
            _ = super::watch::stream(socket, turn, queue).await;
            return None;
        }
        Ok(Message::Ask(Some(named), _)) if !named.fits(&setup) => refuse(
            "this session runs with other browser flags; add a folder with `ace allow`, \
            or else `ace close` it or name another --session",
        ),
        Ok(Message::Ask(_, request)) => {
            queue.note_call();
            attend(&mut socket, &caller, turn.handle(*request, caller.clone())).await
        }
        Err(_) => {
            refuse("the request is malformed or over 64 MB; after an upgrade, `ace close` first")
        }
    };
    _ = write(socket, &reply).await;
    None
}

/// Tells the command how its work is going, and cancels that if the command hangs up.
async fn attend<T>(socket: &mut Stream, caller: &Caller, work: impl Future<Output = T>) -> T {
    let (mut from, mut to) = tokio::io::split(socket);
    let hang_up = async {
        _ = from.read(&mut [0]).await;
        caller.cancelled.cancel();
        std::future::pending().await
    };
    let (mut hang_up, mut work) = (pin!(hang_up), pin!(work));
    loop {
        tokio::select! {
            biased;
            () = &mut hang_up => {}
            done = &mut work => return done,
            () = tokio::time::sleep(HEARTBEAT) => {
                let progress = caller.progress.borrow().clone();
                _ = timeout(HEARTBEAT, write(&mut to, &progress)).await;
            }
        }
    }
}

//! `ace rpc`: the Rust client, for the Python and TypeScript packages.
//!
//! Each line of standard input is a [`Call`], and each line of output its [`Reply`] with the call's
//! `id`. A package ships with this program, so the two change together.

mod contexts;
mod pages;
mod watches;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ace_client::{Error, without_values};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::driver::{NotOpen, Reply};

const CLOSE_PATIENCE: Duration = Duration::from_secs(10);

/// Names a browser, a context, a page or a watch: it is the id of the call that made it.
type Handle = u64;

#[derive(Deserialize)]
struct Call {
    id: u64,
    /// Absent for `start`. For `cancel`, the id of the call to cancel.
    on: Option<Handle>,
    method: String,
    #[serde(default)]
    params: Value,
    #[serde(skip)]
    cancelled: CancellationToken,
}

impl Call {
    /// As the variant that has the method's name.
    fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        parse(json!({&self.method: self.params}))
    }
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    serde_json::from_value(value)
        .map_err(|error| Error::Invalid(without_values(&error.to_string())))
}

#[derive(Clone, Default)]
struct Server(Arc<Mutex<Routes>>);

#[derive(Default)]
struct Routes {
    /// Each takes its calls in the order of their arrival.
    queues: HashMap<Handle, mpsc::UnboundedSender<Call>>,
    running: HashMap<u64, CancellationToken>,
}

/// Serves until an empty line, or the end of the program that started it, and then ends this process.
pub async fn serve() -> ! {
    let (server, ending) = (Server::default(), CancellationToken::new());
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    let mut browser = None;
    let serving = async {
        while let Ok(Some(line)) = lines.next_line().await
            && !line.is_empty()
        {
            match serde_json::from_str::<Call>(&line) {
                Ok(call) if call.on.is_none() && browser.is_none() => {
                    browser =
                        Some(tokio::spawn(contexts::start(server.clone(), call, ending.clone())));
                }
                Ok(call) => server.route(call),
                Err(error) => {
                    // The packages write `id` first, and the fault may be anywhere after it.
                    let id =
                        line.split(|c: char| !c.is_ascii_digit()).find_map(|id| id.parse().ok());
                    let cause = Error::Invalid(without_values(&error.to_string()));
                    server.answer(id.unwrap_or(0), Err(cause.into()));
                }
            }
        }
    };
    tokio::select! { () = serving => {}, () = orphaned() => {} }
    server.routes().running.values().for_each(CancellationToken::cancel);
    ending.cancel();
    if let Some(browser) = browser {
        _ = tokio::time::timeout(CLOSE_PATIENCE, browser).await;
    }
    // The runtime would wait for the thread that reads standard input.
    std::process::exit(0)
}

/// A fork of the program may hold standard input open after the program has died.
async fn orphaned() {
    #[cfg(unix)]
    {
        let parent = rustix::process::getppid();
        while rustix::process::getppid() == parent {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
    #[cfg(not(unix))]
    std::future::pending().await
}

impl Server {
    fn routes(&self) -> MutexGuard<'_, Routes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn route(&self, call: Call) {
        let (id, on, mut routes) = (call.id, call.on.unwrap_or_default(), self.routes());
        if call.method == "cancel" {
            routes.running.get(&on).inspect(|call| call.cancel());
            return;
        }
        routes.running.insert(id, call.cancelled.clone());
        let is_taken = routes.queues.get(&on).is_some_and(|queue| queue.send(call).is_ok());
        drop(routes);
        if !is_taken {
            self.answer(id, Err(closed()));
        }
    }

    fn open_queue(&self, handle: Handle) -> Calls {
        let (queue, calls) = mpsc::unbounded_channel();
        self.routes().queues.insert(handle, queue);
        Calls { server: self.clone(), handle, current: handle, calls }
    }

    fn answer(&self, id: u64, reply: Result<Reply>) {
        #[derive(Serialize)]
        struct Answer {
            id: u64,
            #[serde(flatten)]
            reply: Reply,
        }
        self.routes().running.remove(&id);
        let mut reply = reply.unwrap_or_else(Reply::from);
        reply.text = ace_client::printable(&reply.text);
        let line = serde_json::to_string(&Answer { id, reply }).unwrap_or_default() + "\n";
        _ = std::io::Write::write_all(&mut std::io::stdout(), line.as_bytes());
    }
}

/// The calls to one handle. When it is dropped, those that are left are refused.
struct Calls {
    server: Server,
    handle: Handle,
    /// The id of the call that was taken last.
    current: u64,
    calls: mpsc::UnboundedReceiver<Call>,
}

impl Calls {
    /// One that was cancelled while it waited does nothing.
    async fn next(&mut self) -> Option<Call> {
        loop {
            let call = self.calls.recv().await?;
            if !call.cancelled.is_cancelled() {
                self.current = call.id;
                return Some(call);
            }
            self.server.answer(call.id, Err(Error::Interrupted.into()));
        }
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        self.server.routes().queues.remove(&self.handle);
        if self.server.routes().running.contains_key(&self.current) {
            let lost = "the context was closed during the call, so an action may or may not have been done";
            self.server.answer(self.current, Ok(Reply::lost(lost)));
        }
        while let Ok(call) = self.calls.try_recv() {
            self.server.answer(call.id, Err(closed()));
        }
    }
}

fn closed() -> anyhow::Error {
    NotOpen("this page or context has been closed; open another".into()).into()
}

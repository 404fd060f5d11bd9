//! Calls take turns in the order of their arrival, and each can be cancelled and watched.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, MaybeDone, maybe_done};
use tokio::sync::{Mutex, Notify, OwnedMutexGuard, watch};
use tokio_util::sync::CancellationToken;

use super::{Driver, Reply, Request};

/// Whoever waits for a call's answer.
#[derive(Clone)]
pub struct Caller {
    pub cancelled: CancellationToken,
    /// What the call is doing now.
    pub progress: watch::Sender<String>,
}

impl Caller {
    pub fn new(cancelled: CancellationToken) -> Self {
        Self { cancelled, progress: watch::Sender::new("waiting for an earlier call".into()) }
    }
}

impl Default for Caller {
    fn default() -> Self {
        Self::new(CancellationToken::new())
    }
}

#[derive(Clone)]
pub struct Queue(Arc<Mutex<Driver>>, Arc<Notify>);

/// A place in the queue, which is given up when this is dropped.
pub struct Turn(MaybeDone<BoxFuture<'static, OwnedMutexGuard<Driver>>>);

impl Queue {
    pub fn new(driver: Driver) -> Self {
        Self(Arc::new(Mutex::new(driver)), Arc::default())
    }

    /// Ends once no call has run or come for so many seconds. Without any, it never does.
    pub async fn idle(&self, seconds: Option<u32>) {
        let Some(seconds) = seconds else { return std::future::pending().await };
        loop {
            drop(self.0.lock().await);
            let patience = Duration::from_secs(seconds.into());
            if tokio::time::timeout(patience, self.1.notified()).await.is_err() {
                return;
            }
        }
    }

    /// For a call, which ends a time of idleness. A listing of the sessions is none.
    pub fn note_call(&self) {
        self.1.notify_one();
    }

    pub fn join(&self) -> Turn {
        let lock = tokio::task::unconstrained(self.0.clone().lock_owned());
        let mut turn = maybe_done(lock.boxed());
        // The lock is fair from its first poll on.
        (&mut turn).now_or_never();
        Turn(turn)
    }
}

impl Turn {
    pub async fn driver(mut self) -> OwnedMutexGuard<Driver> {
        (&mut self.0).await;
        Pin::new(&mut self.0).take_output().expect("the lock has been awaited once")
    }

    /// A call that is cancelled before its turn does nothing.
    pub async fn handle(self, request: Request, caller: Caller) -> Reply {
        match caller.cancelled.run_until_cancelled(self.driver()).await {
            Some(mut driver) => driver.handle(request, caller).await,
            None => Reply::from(anyhow::Error::from(ace_client::Error::Interrupted)),
        }
    }
}

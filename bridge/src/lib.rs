//! The ACE commands on a stock Chrome, Edge or Chromium.
//!
//! A [`Host`] starts a browser or attaches to one, and gives an endpoint that speaks ACE: the
//! browser's own if it is patched, and otherwise that of a CDP proxy. The proxy answers the three
//! commands from stock CDP and `ace-core`, and passes all else on.
//!
//! ```no_run
//! # async fn example() -> Result<(), ace_bridge::Error> {
//! let host = ace_bridge::Host::launch(&Default::default()).await?;
//! println!("{} at {}", host.kind(), host.endpoint());
//! host.close().await;
//! # Ok(()) }
//! ```

mod agent;
mod confine;
mod everyday;
mod gather;
mod host;
mod outlet;
mod proxy;
mod questions;
mod session;
#[doc(hidden)]
pub mod shared;
mod tab;
mod tabs;
mod upstream;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

#[doc(hidden)]
pub use everyday::{Choice, Everyday};
pub use host::{Error, Host, HostKind};

/// A panic in one client's command must not lock the others out.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn ms_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64() * 1000.0
}

/// The clock of all times that the core gets from the bridge.
fn now_ms() -> f64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    ms_since(*EPOCH)
}

fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

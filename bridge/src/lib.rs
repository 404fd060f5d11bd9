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

mod host;
mod proxy;

pub use host::{Error, Host, HostKind};

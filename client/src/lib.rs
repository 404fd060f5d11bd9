//! Read and operate web pages through the ACE protocol.

pub mod cdp;
mod error;
pub mod launch;

pub use ace_core::wire;
pub use error::{Error, Result};

//! Named sessions need Unix sockets.

use anyhow::{Result, bail};

use crate::driver::{Queue, Reply, Request, Setup};

const ADVICE: &str = "named sessions need a Unix system; use `ace mcp`, or `ace read ADDRESS`";

pub async fn ask(_: &str, _: Option<Setup>, _: Request) -> Result<Reply> {
    bail!(ADVICE)
}

pub async fn close(_: &str) -> Result<Reply> {
    bail!(ADVICE)
}

pub async fn watch(_: &str, _: bool) -> Result<std::process::ExitCode> {
    bail!(ADVICE)
}

pub async fn list() -> Result<Reply> {
    bail!(ADVICE)
}

pub fn accept_grants(_: &str, _: Queue) -> Result<()> {
    bail!(ADVICE)
}

pub async fn serve(_: &str) -> Result<()> {
    bail!(ADVICE)
}

//! `ace`: read and operate web pages from a shell or an MCP host.

mod commands;
#[cfg_attr(not(unix), path = "daemon/unsupported.rs")]
mod daemon;
mod driver;
mod log;
mod mcp;
mod rpc;

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    commands::Cli::from_arguments().run().await
}

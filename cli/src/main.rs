//! `ace`: read and operate web pages from a shell or an MCP host.

mod commands;
mod daemon;
mod driver;
mod log;
mod mcp;
mod rpc;

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    // A browser starts its native host with the extension's origin, and nothing of ours.
    if let Some(origin) = std::env::args_os().nth(1).and_then(|own| own.into_string().ok())
        && origin.starts_with("chrome-extension://")
    {
        commands::serve_browser(&origin).await;
    }
    Box::pin(commands::Cli::from_arguments().run()).await
}

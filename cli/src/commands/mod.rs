//! The commands, a module for each group.

mod browser_args;
mod completions;
mod doctor;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Read and operate web pages through the ACE protocol.
#[derive(Parser)]
#[command(name = "ace", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Offer a CDP endpoint with the ACE commands, on any Chrome, Edge or Chromium
    Serve(serve::Args),
    /// Say which browser and host would be used, and try a read
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Serve(args) => serve::run(args).await,
            Command::Doctor(args) => doctor::run(args).await,
            Command::Completions(args) => completions::run(args),
        }
    }
}

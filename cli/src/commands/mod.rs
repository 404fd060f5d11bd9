//! The commands, a module for each group.

mod completions;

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
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Completions(args) => completions::run(args),
        }
    }
}

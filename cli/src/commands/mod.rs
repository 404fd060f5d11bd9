//! The commands, a module for each group.

mod act;
mod batch;
mod browser_args;
mod completions;
mod doctor;
mod extension;
mod install;
mod pdf_text;
mod read;
mod serve;
mod session;
mod target;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use batch::{parse as parse_step, save_pictures};
pub use browser_args::{BrowserArgs, Running};
pub use extension::serve_browser;
pub use serve::stop_signal;
pub use session::address;

use crate::driver::{Grant, Reply, Request, Setup, Status};
use crate::{daemon, log, mcp, rpc};

const EXIT_CODES: &str = "\
Exit codes:
  0 done          2 bad usage or file    4 no browser or session   6 page fault        8 control unchanged
  1 other error   3 action refused       5 timed out               7 outcome unknown   9 forbidden";

/// The guide follows the front matter that makes it an agent skill.
const SKILL: &str = include_str!("../../../skills/ace/SKILL.md");

/// Read and operate web pages through the ACE protocol. A model should begin with `ace guide`.
#[derive(Parser)]
#[command(name = "ace", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common")]
struct Common {
    /// The named browser to use
    #[arg(
        short,
        long,
        global = true,
        env = "ACE_SESSION",
        default_value = "default",
        value_name = "NAME"
    )]
    session: String,
    /// Print the result, or the error, as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

#[derive(Subcommand)]
enum Command {
    /// Print all that a model needs to know
    Guide,
    /// Run steps in order, each written as its command is, up to the first that fails
    Do(batch::Do),
    /// Open an address or a file, and print the page; starts the session if need be
    Open(session::Open),
    /// Print the session's page; or open an address or a file, print it and clean up
    Read(read::Read),
    /// Print the nodes with a text, a role or an action, each in its row or card
    Find(read::Find),
    /// Print the page's changes as they come, until Ctrl-C or the tab's end
    Watch,
    #[command(flatten)]
    Act(act::Command),
    /// Run steps from a JSON file in order, up to the first that fails
    Batch(batch::Batch),
    /// Run a script in the page, and print its result as JSON
    Eval(session::Eval),
    /// List the tabs, switch to one, or close one
    Tabs(session::Tabs),
    /// Save a picture of the page
    Screenshot(session::Screenshot),
    /// Save a page that shows what a read kept, what it dropped, and why
    Inspect(read::Inspect),
    /// Let the running session upload from a folder, or download to one
    Allow(Grant),
    /// Save the session's logins, for --state
    State(session::State),
    /// Make one page of what --trace has recorded
    Trace(session::Trace),
    /// List the open sessions
    Sessions,
    /// End the session, and any browser that it started
    Close,
    /// Be an MCP server on standard input and output
    Mcp(mcp::Args),
    /// Offer a CDP endpoint with the ACE commands, on any Chrome, Edge or Chromium
    Serve(serve::Args),
    /// Check and unpack a patched browser, which ace then prefers
    Install(install::Args),
    /// Set up the extension with which a person shares a tab, or remove it
    #[command(subcommand)]
    Extension(extension::Command),
    /// Say which browser and host would be used, and try a read
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    #[command(hide = true)]
    Daemon,
    /// Hold the grants of shared tabs
    #[command(hide = true)]
    Hub,
    /// Serve the Python or TypeScript package on standard input and output
    #[command(hide = true)]
    Rpc,
    /// Turn a PDF on standard input into text
    #[command(hide = true)]
    PdfText,
}

impl Cli {
    /// Exits on bad usage.
    pub fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|error| match batch::stray_words(&error) {
            Some(advice) => clap::Error::raw(error.kind(), advice + "\n").exit(),
            None => error.exit(),
        })
    }

    pub async fn run(self) -> ExitCode {
        let Self { command, common } = self;
        command.run(&common).await.unwrap_or_else(|error| Reply::from(error).print(common.json))
    }
}

impl Command {
    async fn run(self, common: &Common) -> Result<ExitCode> {
        // A session's process has no terminal, and starts its own log.
        if !matches!(self, Self::Daemon) {
            log::to_stderr()?;
        }
        let reply = match self {
            Self::Open(args) => args.run(common).await?,
            Self::Read(args) => return args.run(common).await,
            Self::Find(args) => args.run(common).await?,
            Self::Watch => {
                if common.running != Running::default() {
                    let started = common.ask(Request::Tabs { switch: None, close: None }).await?;
                    if started.status != Status::Ok {
                        return Ok(started.print(common.json));
                    }
                }
                return daemon::watch(&common.session, common.json).await;
            }
            Self::Guide => {
                let guide = SKILL.rsplit("\n---\n").next().unwrap_or(SKILL).trim();
                Reply::new(guide, serde_json::json!({"guide": guide}))
            }
            Self::Act(command) => {
                let (step, budget) = command.step()?;
                batch::run(common, None, vec![step], budget).await?
            }
            Self::Do(args) => args.run(common).await?,
            Self::Batch(args) => args.run(common).await?,
            Self::Eval(args) => args.run(common).await?,
            Self::Allow(grant) => session::allow(grant, common).await?,
            Self::State(args) => args.run(common).await?,
            Self::Trace(args) => args.run()?,
            Self::Install(args) => install::run(args).await?,
            Self::Extension(command) => command.run().await?,
            Self::Hub => return extension::serve_hub().await,
            Self::Rpc => rpc::serve().await,
            Self::Sessions => daemon::list().await?,
            Self::Tabs(args) => args.run(common).await?,
            Self::Screenshot(args) => args.run(common).await?,
            Self::Inspect(args) => args.run(common).await?,
            Self::Close => daemon::close(&common.session).await?,
            Self::Mcp(args) => {
                return mcp::serve(args, &common.running).await.map(|()| ExitCode::SUCCESS);
            }
            Self::Serve(args) => return serve::run(args, &common.running).await,
            Self::Doctor(args) => return doctor::run(args, &common.running).await,
            Self::Completions(args) => return completions::run(args),
            Self::PdfText => return pdf_text::run(),
            Self::Daemon => {
                return daemon::serve(&common.session).await.map(|()| ExitCode::SUCCESS);
            }
        };
        Ok(reply.print(common.json))
    }
}

impl Common {
    /// Asks the running session.
    async fn ask(&self, request: Request) -> Result<Reply> {
        self.ask_with(None, request).await
    }

    /// With a `setup`, or with flags before the command, starts the session if need be.
    async fn ask_with(&self, setup: Option<Setup>, request: Request) -> Result<Reply> {
        let setup = setup.or_else(|| (self.running != Running::default()).then(Setup::default));
        daemon::ask(&self.session, setup.map(|own| own.after(&self.running)), request).await
    }
}

/// A protocol name, such as `input_submit`, as a value.
fn parse_name<T: serde::de::DeserializeOwned>(name: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(name.trim().replace('-', "_").into())
}

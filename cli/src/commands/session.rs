//! `ace open`, `tabs`, `screenshot`, `eval`, `allow`, `state` and `trace`.

use std::path::{Path, PathBuf};

use ace_client::{Error, Step, Verb};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use url::Url;

use super::Common;
use super::target::Choice;
use crate::driver::{Grant, Reply, Request, Setup};

const PICTURE_FILE: &str = "screenshot.png";

#[derive(clap::Args)]
pub struct Open {
    #[arg(value_name = "URL-OR-FILE", value_hint = clap::ValueHint::FilePath)]
    source: String,
    /// Open it in a new tab, which becomes the current one
    #[arg(long)]
    new_tab: bool,
    /// The most tokens to print; 0 for no limit [default: 4000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

impl Open {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let Self { source, new_tab, budget, setup } = self;
        let request = Request::Open { url: address(&source)?, new_tab, budget };
        common.ask_with(Some(setup), request).await
    }
}

#[derive(clap::Args)]
pub struct Tabs {
    /// Make this tab the current one, and print it; the start of its id will do
    #[arg(long, value_name = "ID")]
    switch: Option<String>,
    /// Close this tab
    #[arg(long, value_name = "ID")]
    close: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

impl Tabs {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        // With --attach, this is how a session starts on tabs that are already open.
        let setup = Some(self.setup).filter(|setup| *setup != Setup::default());
        common.ask_with(setup, Request::Tabs { switch: self.switch, close: self.close }).await
    }
}

#[derive(clap::Args)]
pub struct Screenshot {
    #[arg(default_value = PICTURE_FILE)]
    file: PathBuf,
    /// The whole page, not only the viewport
    #[arg(long)]
    full: bool,
    /// Draw the controls' ids on it
    #[arg(long)]
    marks: bool,
    /// Only this node. Points in the picture are then those of --at on it
    #[arg(long, value_name = "TARGET", conflicts_with = "full")]
    of: Option<String>,
    #[command(flatten)]
    choice: Choice,
}

impl Screenshot {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let file = self.file.clone();
        let mut reply = common.ask(Request::Look(self.step().into())).await?;
        match reply.pictures.pop() {
            Some(picture) => save(&file, &BASE64_STANDARD.decode(picture)?),
            None => Ok(reply),
        }
    }

    pub(super) fn step(self) -> Step {
        let mut step = Step::new(Verb::Screenshot);
        self.choice.aim(&mut step, self.of.as_deref());
        (step.files, step.full, step.marks) =
            (Some(vec![self.file]), Some(self.full), Some(self.marks));
        step
    }

    pub(super) fn file_of(step: &Step) -> PathBuf {
        step.files.iter().flatten().next().cloned().unwrap_or(PICTURE_FILE.into())
    }
}

#[derive(clap::Args)]
pub struct Eval {
    /// JavaScript; a promise is awaited
    #[arg(allow_hyphen_values = true)]
    script: String,
    /// How long it may take [default: 10000]
    #[arg(long, value_name = "MS")]
    timeout: Option<u32>,
}

impl Eval {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let mut step = Step::new(Verb::Eval).with_text(self.script);
        step.timeout_ms = self.timeout;
        common.ask(Request::Look(step.into())).await
    }
}

pub(super) async fn allow(mut grant: Grant, common: &Common) -> Result<Reply> {
    for folder in grant.uploads.iter_mut().chain(&mut grant.downloads) {
        *folder = std::path::absolute(&*folder)?;
    }
    common.ask(Request::Allow(grant)).await
}

#[derive(clap::Args)]
pub struct State {
    /// The JSON file to write. Whoever has it can act in your name
    file: PathBuf,
}

impl State {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        common.ask(Request::SaveState(std::path::absolute(self.file)?)).await
    }
}

#[derive(clap::Args)]
pub struct Trace {
    /// What --trace has named
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Trace {
    pub(super) fn run(self) -> Result<Reply> {
        save(&self.folder.join("index.html"), ace_client::trace_page(&self.folder)?.as_bytes())
    }
}

pub(super) fn save(file: &Path, content: &[u8]) -> Result<Reply> {
    let name = file.display();
    std::fs::write(file, content).with_context(|| format!("cannot write {name}"))?;
    Ok(Reply::saved(file))
}

/// The address of a file that exists; any other address as it is.
pub fn address(source: &str) -> Result<String, Error> {
    let file = Path::new(source).canonicalize().ok();
    let named = match source.rsplit_once('@') {
        Some((credentials, rest)) if credentials.contains(':') => format!("…@{rest}"),
        _ => source.to_owned(),
    };
    let refuse = |why| Err(Error::Invalid(format!("{named}: {why}")));
    match file {
        Some(folder) if folder.is_dir() => refuse("it is a folder; name a file in it"),
        Some(file) if let Ok(url) = Url::from_file_path(&file) => Ok(url.into()),
        _ if Url::parse(source).is_ok() => Ok(source.to_owned()),
        _ => refuse("no such file; for a site, begin the address with https:// or http://"),
    }
}

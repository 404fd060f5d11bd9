//! What the user, and never the agent, decides for a session.

use std::path::PathBuf;

use ace_bridge::Host;
use ace_client::{Error, Logins, Options, Policy};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::settings::SettingArgs;
use crate::commands::{BrowserArgs, Running};

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Browser")]
#[serde(default, rename_all = "camelCase")]
pub struct Setup {
    #[command(flatten)]
    #[serde(flatten)]
    pub browser: BrowserArgs,
    /// Work in a context of its own, apart from the browser's other tabs and cookies
    #[arg(long)]
    pub isolated: bool,
    /// Bind every command by this policy
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Save downloads in this folder [default: deny them]
    #[arg(long, value_name = "DIR")]
    pub downloads: Option<PathBuf>,
    /// Allow uploads from this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    pub uploads: Vec<PathBuf>,
    /// Let a step write this environment variable's value, which is never shown; may be repeated
    #[arg(long = "secret", value_name = "NAME")]
    pub secrets: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    settings: SettingArgs,
    /// Start with the logins that `ace state` or Playwright has saved
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Record every step in this folder, with its receipt and a picture
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// End the browser after this long without a command
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    pub idle_timeout: Option<u32>,
    /// A field of none of these names, which a program has misspelt.
    #[arg(skip)]
    #[serde(flatten, deserialize_with = "without_browser_fields")]
    unknown: Map<String, Value>,
}

/// A struct that flattens another leaves its fields for the next to see.
fn without_browser_fields<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Map<String, Value>, D::Error> {
    let (mut fields, known) = (Map::deserialize(from)?, json!(BrowserArgs::default()));
    fields.retain(|name, _| known.get(name).is_none());
    Ok(fields)
}

pub(super) fn check_upload_folders(folders: &[PathBuf]) -> Result<(), Error> {
    match folders.iter().find(|folder| !folder.is_dir()) {
        Some(path) => Err(Error::Invalid(format!("--uploads {}: no such folder", path.display()))),
        None => Ok(()),
    }
}

impl Setup {
    /// The same from any working directory.
    pub fn absolute(mut self) -> std::io::Result<Self> {
        let Self { policy, downloads, state, trace, browser, uploads, .. } = &mut self;
        let single = [policy, downloads, state, trace, &mut browser.profile];
        for path in single.into_iter().flatten().chain(uploads) {
            *path = std::path::absolute(&*path)?;
        }
        Ok(self)
    }

    pub fn after(self, lead: &Running) -> Self {
        Self { browser: self.browser.after(lead), ..self }
    }

    /// Whether a command that names this may be given to a session that runs with `own`.
    pub fn fits(&self, own: &Self) -> bool {
        self == own || *self == Self::default().after(&own.browser.running)
    }

    /// The endpoint, and what has to run for it. `name` is shown to a person who shares a tab.
    pub async fn reach(&self, name: &str) -> anyhow::Result<(String, Option<Host>)> {
        if self.browser.is_shared() {
            return Ok((format!("shared:{name}"), None));
        }
        let mut browser = self.browser.clone();
        let flags = self.settings.checked()?.browser_flags()?;
        browser.browser_args.extend(flags.into_iter().filter(|_| !self.browser.is_guest()));
        let host = Box::pin(browser.host()).await?;
        Ok((host.endpoint().to_owned(), Some(host)))
    }

    pub fn options(&self) -> Result<Options, Error> {
        if let Some(name) = self.unknown.keys().next() {
            return Err(Error::Invalid(format!("there is no setting {name:?}")));
        }
        self.browser.check()?;
        check_upload_folders(&self.uploads)?;
        let mut options = Options::default();
        options.isolated = self.isolated;
        options.settings = self.settings.checked()?;
        options.logins = self.state.as_ref().map(Logins::load).transpose()?;
        options.trace_folder.clone_from(&self.trace);
        if let Ok(own) = std::env::current_exe() {
            options.pdf_reader = vec![own.into(), "pdf-text".into()];
        }
        options.policy = self.policy.as_ref().map(Policy::load).transpose()?.unwrap_or_default();
        options.download_folder.clone_from(&self.downloads);
        options.upload_folders.clone_from(&self.uploads);
        options.is_guest = self.browser.is_guest();
        for name in &self.secrets {
            // What was given for a name may be the secret itself.
            let unset = || {
                Error::Invalid("--secret takes the name of an environment variable that is set and not empty; export it first".into())
            };
            let value =
                std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(unset)?;
            options.secrets.insert(name, value.trim_end_matches(['\r', '\n']));
        }
        Ok(options)
    }
}

//! What the user, and never the agent, decides for a session.

use std::path::PathBuf;

use ace_client::{Error, Options, Policy};
use serde::{Deserialize, Serialize};

use crate::commands::BrowserArgs;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Browser")]
pub struct Setup {
    #[command(flatten)]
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
    #[serde(default)]
    pub secrets: Vec<String>,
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
        let single = [&mut self.policy, &mut self.downloads, &mut self.browser.profile];
        for path in single.into_iter().flatten().chain(&mut self.uploads) {
            *path = std::path::absolute(&*path)?;
        }
        Ok(self)
    }

    pub fn options(&self) -> Result<Options, Error> {
        check_upload_folders(&self.uploads)?;
        let mut options = Options::default();
        options.isolated = self.isolated;
        options.policy = self.policy.as_ref().map(Policy::load).transpose()?.unwrap_or_default();
        options.download_folder.clone_from(&self.downloads);
        options.upload_folders.clone_from(&self.uploads);
        options.is_guest = self.browser.attach.is_some();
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

//! Folders that the user allows while a session runs, so that its logins stay.

use std::path::PathBuf;

use ace_client::{Error, Receipt, Verb};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Driver, Reply};

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(required = true, multiple = true)]
pub struct Grant {
    /// Allow uploads from this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    pub uploads: Vec<PathBuf>,
    /// Save downloads in this folder from now on
    #[arg(long, value_name = "DIR")]
    pub downloads: Option<PathBuf>,
}

impl Driver {
    pub(super) async fn allow(&mut self, Grant { uploads, downloads }: Grant) -> Result<Reply> {
        if self.setup.browser.is_shared() {
            Err(Error::Forbidden("a shared tab cannot be given a folder".into()))?;
        }
        super::setup::check_upload_folders(&uploads)?;
        let browser = self.browser.as_ref().filter(|browser| !browser.session().is_closed());
        if let Some(folder) = downloads {
            if let Some(browser) = browser {
                browser.allow_downloads(&folder).await?;
            }
            self.options.download_folder = Some(folder);
        }
        for folder in uploads {
            browser.inspect(|browser| browser.allow_uploads(&folder));
            self.options.upload_folders.push(folder);
        }
        Ok(Reply::new("allowed", json!({"ok": true})))
    }

    /// With the first receipt.
    pub(super) fn advice_on_secrets(&self, receipt: &Receipt) -> Option<String> {
        let names = self.options.secrets.names().collect::<Vec<_>>().join(", ");
        let is_first = receipt.ok && !self.has_advised;
        (is_first && !names.is_empty())
            .then(|| format!("[a step can write these as its secret: {names}]"))
    }

    /// What the session cannot do yet, the first time; and after that, when it has come to matter.
    pub(super) fn advice_on_folders(&mut self, receipt: &Receipt) -> Option<String> {
        let last = receipt.last();
        let is_first = receipt.ok && !std::mem::replace(&mut self.has_advised, true);
        let has_refused_upload = last.action == Verb::Upload
            && matches!(&last.error, Some(Error::Forbidden(cause)) if cause.contains("--uploads"));
        let has_denied_download = receipt
            .steps
            .iter()
            .flat_map(|step| &step.messages)
            .any(|message| message.contains("--downloads"));
        let lacks = [
            (
                has_refused_upload || is_first && self.options.upload_folders.is_empty(),
                " --uploads DIR",
            ),
            (
                self.options.download_folder.is_none() && (is_first || has_denied_download),
                " --downloads DIR",
            ),
        ];
        let flags: String =
            lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, flag)| flag).collect();
        (!flags.is_empty() && !self.setup.browser.is_shared()).then(|| match &self.users_session {
            Some(session) => {
                format!("[files need the user to run: ace allow{flags} --session {session}]")
            }
            None => format!("[files need: ace allow{flags}]"),
        })
    }
}

//! A record of every step, with its receipt and its picture.
//!
//! `trace.jsonl` has an [`Entry`] on each line, and the pictures lie beside it. Several connections
//! may add to one folder.

mod page;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use page::trace_page;

use crate::{Error, Result, Step};

const VERSION: u32 = 1;
const FILE: &str = "trace.jsonl";

/// One call: a batch, or a look at the page.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    version: u32,
    /// When it ended, in Unix milliseconds.
    time_ms: u64,
    tab: String,
    ok: bool,
    steps: Vec<Record>,
    /// What the agent was given.
    text: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Record {
    /// Without what may be a secret. It is kept as JSON, so that a later release's step opens too.
    step: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub result: Value,
    pub took_ms: u64,
    /// The name of a JPEG file of the viewport after the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// Why there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_picture: Option<String>,
}

impl Record {
    pub fn of(step: &Step) -> Self {
        Self { step: serde_json::json!(step), ..Self::default() }
    }
}

#[derive(Debug)]
pub(crate) struct Trace {
    folder: PathBuf,
    file: File,
}

impl Trace {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = fs::create_dir_all(folder)
            .and_then(|()| options.create(true).append(true).open(folder.join(FILE)))
            .map_err(|error| {
                Error::Invalid(format!("cannot trace to {}: {error}", folder.display()))
            })?;
        Ok(Self { folder: folder.to_owned(), file })
    }

    /// Gives the file's name.
    pub fn add_picture(&self, jpeg: &[u8]) -> io::Result<String> {
        let prefix = format!("{}-", now_ms());
        let mut file =
            tempfile::Builder::new().prefix(&prefix).suffix(".jpg").tempfile_in(&self.folder)?;
        file.write_all(jpeg)?;
        Ok(file.keep()?.1.file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub fn add(&self, tab: &str, ok: bool, steps: Vec<Record>, text: String) -> io::Result<()> {
        let entry =
            Entry { version: VERSION, time_ms: now_ms(), tab: tab.to_owned(), ok, steps, text };
        // One write, so that another connection's line cannot come in between.
        (&self.file).write_all((serde_json::to_string(&entry)? + "\n").as_bytes())
    }
}

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

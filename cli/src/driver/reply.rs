//! What a request comes to, for a person, a program and a shell.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use ace_client::wire::Code;
use ace_client::{Delivery, Error, Receipt, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The exit codes. Clap, too, exits with 2 on bad usage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Ok = 0,
    Other = 1,
    BadInput = 2,
    Refused = 3,
    NoBrowser = 4,
    Timeout = 5,
    PageFault = 6,
    OutcomeUnknown = 7,
    Unmet = 8,
    Forbidden = 9,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::Invalid(_) => Self::BadInput,
            Error::Connect { .. } | Error::Disconnected => Self::NoBrowser,
            Error::Timeout { .. } => Self::Timeout,
            Error::Fault(_)
            | Error::TargetClosed
            | Error::Navigation { .. }
            | Error::Refused { code: Code::Crashed | Code::Hung, .. } => Self::PageFault,
            Error::Refused { .. } | Error::NotFound(_) | Error::Ambiguous(_) => Self::Refused,
            Error::Forbidden(_) => Self::Forbidden,
            _ => Self::Other,
        }
    }
}

/// There is nothing to work on yet.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotOpen(pub String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    pub status: Status,
    pub text: String,
    pub json: Value,
    /// PNGs in Base64.
    #[serde(default)]
    pub pictures: Vec<String>,
    /// The request came to an error, not to a receipt that reports one.
    is_error: bool,
}

impl Reply {
    pub fn new(text: impl Display, json: impl Serialize) -> Self {
        Self {
            status: Status::Ok,
            text: text.to_string(),
            json: json!(json),
            pictures: Vec::new(),
            is_error: false,
        }
    }

    pub fn saved(file: &std::path::Path) -> Self {
        let name = file.display().to_string();
        Self::new(format!("saved {name}"), json!({"ok": true, "file": name}))
    }

    pub fn add_line(&mut self, line: &str) {
        self.text = format!("{}\n{line}", self.text).trim_start_matches('\n').to_owned();
    }

    /// Puts first what a cancelled call had done.
    pub fn begin_with(&mut self, cancelled: Self) {
        let Self { text, json, .. } = cancelled;
        self.text = format!(
            "[the last call was cancelled, and had got this far:]\n{text}\n[now this call:]\n{}",
            self.text
        );
        if let Some(fields) = self.json.as_object_mut() {
            fields.insert("cancelled".into(), json);
        }
    }

    /// Something has gone wrong after what the reply tells of.
    pub fn fail(&mut self, cause: &str) {
        self.add_line(&format!("error: {cause}"));
        (self.json["ok"], self.json["error"]) =
            (false.into(), json!({"code": "other", "message": cause}));
        if self.status == Status::Ok {
            self.status = Status::Other;
        }
    }

    /// A request was sent, and nothing came back.
    pub fn lost(text: &str) -> Self {
        Self::error(Status::OutcomeUnknown, "outcome_unknown", text.to_owned())
    }

    /// A request was sent, and nothing has come back in time.
    pub fn silent(text: String) -> Self {
        Self::error(Status::Timeout, "timeout", text)
    }

    fn error(status: Status, code: &str, text: String) -> Self {
        let json = json!({"ok": false, "error": {"code": code, "message": text}});
        Self { status, text, json, pictures: Vec::new(), is_error: true }
    }

    pub fn printed(&self, as_json: bool) -> String {
        if as_json { printable(&self.json.to_string()) } else { printable(&self.text) }
    }

    pub fn print(&self, as_json: bool) -> ExitCode {
        let text = self.printed(as_json);
        let written = if self.is_error && !as_json {
            writeln!(io::stderr(), "error: {text}")
        } else {
            writeln!(io::stdout(), "{text}")
        };
        match written {
            // A reader that has seen enough, as `head` does, is no failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                eprintln!("error: cannot write the output: {error}");
                ExitCode::from(Status::Other as u8)
            }
            _ => ExitCode::from(self.status as u8),
        }
    }
}

impl From<Receipt> for Reply {
    fn from(receipt: Receipt) -> Self {
        let status = match receipt.last() {
            _ if receipt.ok => Status::Ok,
            last if last.delivery == Delivery::Unknown => Status::OutcomeUnknown,
            last => last.error.as_ref().map_or(Status::Unmet, Status::from),
        };
        let pictures = receipt.steps.iter().filter_map(|step| step.picture.as_ref());
        let pictures = pictures.map(|png| BASE64_STANDARD.encode(png)).collect();
        Self { status, pictures, ..Self::new(&receipt, &receipt) }
    }
}

impl From<anyhow::Error> for Reply {
    fn from(error: anyhow::Error) -> Self {
        let (status, code) = if let Some(error) = error.downcast_ref::<Error>() {
            (error.into(), error.code())
        } else if error.is::<NotOpen>() {
            (Status::NoBrowser, "not_open".into())
        } else if error.is::<ace_bridge::Error>() || error.is::<ace_client::launch::LaunchError>() {
            (Status::NoBrowser, "no_browser".into())
        } else {
            (Status::Other, "other".into())
        };
        Self::error(status, &code, format!("{error:#}"))
    }
}

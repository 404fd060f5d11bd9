//! The rules for the files of an upload. Whether a path is a regular file is the host's to find out.

use std::path::Path;

use crate::limits;
use crate::wire::{ActionParams, Code, Refusal};

/// The paths that the host must find to be regular files before it plans the action.
pub fn paths(params: &ActionParams) -> Result<&[String], Refusal> {
    let files = params
        .files
        .as_deref()
        .ok_or_else(|| super::missing("`files`: a list of absolute paths"))?;
    if files.len() > limits::FILES {
        return Err(Refusal::new(
            Code::InvalidValue,
            format!("`files` has {} paths. Give at most {}.", files.len(), limits::FILES),
        ));
    }
    match files.iter().find(|path| !Path::new(path).is_absolute()) {
        Some(path) => Err(Refusal::new(
            Code::InvalidValue,
            format!("{path:?} is a relative path. Give an absolute one."),
        )),
        None => Ok(files),
    }
}

pub fn not_a_file(path: &str) -> Refusal {
    Refusal::new(
        Code::InvalidValue,
        format!("{path:?} is not a regular file on the browser's machine. Check the path."),
    )
}

pub fn forbidden() -> Refusal {
    Refusal::new(
        Code::Unsupported,
        "This client may not read local files. Upload from one that may.",
    )
}

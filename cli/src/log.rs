//! The log that `ACE_LOG` asks for.

use std::fs::File;
use std::sync::Mutex;

use ace_client::Error;
use anyhow::Result;
use tracing_subscriber::filter::{EnvFilter, filter_fn};
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;

fn directives() -> Option<String> {
    std::env::var("ACE_LOG").ok().filter(|directives| !directives.is_empty())
}

pub fn is_on() -> bool {
    directives().is_some()
}

pub fn to_stderr() -> Result<()> {
    directives().map_or(Ok(()), |directives| start(&directives, std::io::stderr))
}

pub fn to_file(open: impl FnOnce() -> Result<File>) -> Result<()> {
    directives().map_or(Ok(()), |directives| start(&directives, Mutex::new(open()?)))
}

fn start(
    directives: &str,
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
) -> Result<()> {
    let wanted = EnvFilter::try_new(directives)
        .map_err(|cause| Error::Invalid(format!("ACE_LOG: {cause}; try ACE_LOG=debug")))?;
    // Libraries log whole messages, with the text that was typed.
    let own = filter_fn(|metadata| metadata.target().starts_with("ace"));
    let lines = fmt::layer().with_writer(writer);
    Ok(tracing_subscriber::registry().with(wanted).with(own).with(lines).try_init()?)
}

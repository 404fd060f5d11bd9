//! `ace pdf-text`, which a session runs as a process of its own.

use std::io::{Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use pdf_extract::{Document, PlainTextOutput, output_doc_page};

pub fn run() -> Result<ExitCode> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // A small file may unpack without end.
        const MOST_MEMORY: Option<u64> = Some(2 << 30);
        _ = setrlimit(Resource::Data, Rlimit { current: MOST_MEMORY, maximum: MOST_MEMORY });
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let document = Document::load_mem(&bytes).context("standard input is not a PDF")?;
    let pages = document.get_pages();
    ensure!(!pages.is_empty(), "the PDF has no pages, or needs a password");
    for page in pages.into_keys() {
        let mut text = String::new();
        output_doc_page(&document, &mut PlainTextOutput::new(&mut text), page)?;
        write!(std::io::stdout(), "{}\u{c}", text.replace('\u{c}', ""))?;
    }
    Ok(ExitCode::SUCCESS)
}

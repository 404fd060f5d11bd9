//! One page to look through a trace. It has no script, and loads nothing.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Entry, FILE, Record, VERSION};
use crate::text::{clip, decode, html};
use crate::{Error, Result};

const TEMPLATE: &str = include_str!("page.html");

/// An HTML page with all that [`Options::trace_folder`](crate::Options::trace_folder) holds.
pub fn trace_page(folder: impl AsRef<Path>) -> Result<String> {
    let folder = folder.as_ref();
    let invalid =
        |cause: String| Error::Invalid(format!("{}: {cause}", folder.join(FILE).display()));
    let bytes = fs::read(folder.join(FILE))
        .map_err(|error| invalid(format!("{error}; name a folder that --trace has written")))?;
    let text = decode(&bytes).map_err(|error| invalid(error.to_string()))?;
    let (mut index, mut calls, mut start, mut failures) = (String::new(), String::new(), None, 0);
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    for (n, line) in (1..).zip(&lines) {
        let entry: Value = serde_json::from_str(line).unwrap_or_default();
        if entry["version"].as_u64() > Some(VERSION.into()) {
            return Err(invalid("a newer ace has written it; upgrade".into()));
        }
        // A process that was killed may have left half a line.
        let Ok(entry) = serde_json::from_value::<Entry>(entry) else {
            _ = writeln!(index, "<li class=failed>damaged, and left out");
            continue;
        };
        failures += usize::from(!entry.ok);
        let (class, mark) = if entry.ok { ("ok", "") } else { ("failed", "failed: ") };
        let title = entry.steps.iter().map(words).collect::<Vec<_>>().join("; ");
        _ = writeln!(
            index,
            "<li class={class}><a href=#call-{n}>{mark}{}</a>",
            html(&clip(&title, 80))
        );
        let seconds =
            entry.time_ms.saturating_sub(*start.get_or_insert(entry.time_ms)) as f64 / 1e3;
        let tab = html(&crate::browser::short_id(&entry.tab));
        _ = writeln!(
            calls,
            "<section id=call-{n} class={class}><h2>{n}. {mark}{}</h2><p>at {seconds:.1} s, in tab {tab}\
             <div class=call><pre>{}</pre><div>{}</div></div></section>",
            html(&clip(&title, 200)),
            html(&entry.text),
            entry.steps.iter().map(|record| figure(record, folder)).collect::<String>(),
        );
    }
    Ok(format!(
        "{TEMPLATE}<nav aria-label=Calls><h1>Trace</h1><p>Calls: {}. Failed: {failures}.<ol>\n{index}</ol></nav>\n<main>\n{calls}</main>\n",
        lines.len(),
    ))
}

/// The step's action, then its arguments.
fn words(record: &Record) -> String {
    let fields = record.step.as_object().into_iter().flatten();
    let fields = fields.filter(|(name, value)| *name != "exact" && **value != false);
    let words = fields.map(|(name, value)| match &**name {
        "action" | "url" => value.as_str().unwrap_or_default().to_owned(),
        "id" | "name" | "text" | "value" | "key" => value.to_string(),
        _ => format!("{name}={value}"),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn figure(record: &Record, folder: &Path) -> String {
    if record.result.is_null() {
        return String::new();
    }
    // A trace may come from anyone, and must not bring another file into the page.
    let name = record.picture.as_deref().and_then(|name| Path::new(name).file_name());
    let file = name.map(|name| folder.join(name)).filter(|file| !file.is_symlink());
    let step = html(&clip(&words(record), 200));
    let picture =
        match file.and_then(|file| fs::read(file).ok()).map(|jpeg| BASE64_STANDARD.encode(jpeg)) {
            Some(jpeg) => {
                format!("<img alt=\"The page after {step}\" src=\"data:image/jpeg;base64,{jpeg}\">")
            }
            None => format!(
                "<p>No picture: {}",
                html(record.no_picture.as_deref().unwrap_or("its file is missing"))
            ),
        };
    let (took, result) = (record.took_ms, html(&format!("{:#}", record.result)));
    format!(
        "<figure><figcaption>{step} ({took} ms)</figcaption>{picture}\
         <details><summary>Result</summary><pre>{result}</pre></details></figure>"
    )
}

//! Reading a PDF, which a browser only downloads or draws.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use url::Url;

use super::Page;
use crate::wire::{Code, Node, NodeId, PageContent};
use crate::{Error, Result, StepResult, address};

const MOST_BYTES: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(30);
/// No host gives such an id, so none of these can be taken for a node of the tab.
const FIRST_ID: NodeId = 2_000_000_000;

#[derive(Debug)]
pub(super) struct Pdf {
    pub content: Arc<PageContent>,
    /// It came as a download, so the tab still has its page.
    pub is_over_page: bool,
}

pub(super) fn is_pdf_name(name: &str) -> bool {
    name.to_lowercase().ends_with(".pdf")
}

impl Page {
    pub(super) fn reads_pdfs(&self) -> bool {
        !self.browser.0.options.pdf_reader.is_empty()
    }

    /// After an address has turned out to be a download.
    pub(super) async fn read_downloaded_pdf(
        &mut self,
        url: &Url,
        result: &mut StepResult,
    ) -> Result<()> {
        let saved = {
            let ledger = self.browser.0.downloads.ledger();
            if !self.reads_pdfs() || !is_pdf_name(&ledger.latest_name) && !is_pdf_name(url.path()) {
                return Ok(());
            }
            ledger.ended[self.downloads_reported..].last().map(|(_, saved)| saved.clone())
        };
        let copy = saved.clone().and_then(|saved| Url::from_file_path(saved.ok()?).ok());
        self.read_pdf(url, copy.as_ref().unwrap_or(url), true).await?;
        // That it was not saved is no news, since it was opened to be read.
        self.downloads_reported += usize::from(matches!(saved, Some(Err(_))));
        result.messages.clear();
        Ok(())
    }

    /// After a navigation, which may have led to the browser's own viewer.
    pub(super) async fn read_shown_pdf(&mut self) -> Result<()> {
        let is_bare = |page: &&Arc<PageContent>| {
            page.content.children.len() <= 1
                && page.content.children.iter().all(|only| only.text.is_empty())
        };
        let Some(url) =
            self.latest.as_ref().filter(is_bare).and_then(|page| Url::parse(&page.url).ok())
        else {
            return Ok(());
        };
        let kind = json!({"expression": "document.contentType"});
        if self.reads_pdfs()
            && self
                .session
                .send("Runtime.evaluate", kind)
                .await
                .is_ok_and(|answer| answer["result"]["value"] == "application/pdf")
        {
            self.read_pdf(&url, &url, false).await?;
        }
        Ok(())
    }

    async fn read_pdf(&mut self, url: &Url, source: &Url, is_over_page: bool) -> Result<()> {
        let reading = async { self.extract(self.bytes_of(source).await?).await };
        let text = tokio::time::timeout(PATIENCE, reading)
            .await
            .unwrap_or(Err("it takes too long".into()));
        let text = text.map_err(|cause| {
            let reason =
                format!("the PDF's text cannot be read: {cause}; look for another form of it");
            Error::refused(Code::Unsupported, reason)
        })?;
        let mut page = document(&text);
        page.url = url.to_string();
        address::strip(&mut page.url);
        self.reads += 1;
        let content = self.latest.insert(Arc::new(page)).clone();
        self.pdf = Some(Pdf { content, is_over_page });
        Ok(())
    }

    /// With the browser's cookies.
    async fn bytes_of(&self, url: &Url) -> Result<Vec<u8>, String> {
        let too_large = || format!("it is over {} MiB", MOST_BYTES >> 20);
        if let Some(path) = url.to_file_path().ok().filter(|_| url.scheme() == "file") {
            let size = tokio::fs::metadata(&path).await.map_err(|error| error.to_string())?.len();
            return if size > MOST_BYTES as u64 {
                Err(too_large())
            } else {
                tokio::fs::read(path).await.map_err(|error| error.to_string())
            };
        }
        let send = async |method, params| {
            self.session.send(method, params).await.map_err(|error| error.to_string())
        };
        let options = json!({"disableCache": false, "includeCredentials": true});
        let params = json!({"frameId": self.target_id, "url": url.as_str(), "options": options});
        let loaded = send("Network.loadNetworkResource", params).await?;
        let stream = loaded["resource"]
            .get("stream")
            .ok_or("it could not be fetched again; allow downloads")?;
        let mut bytes = Vec::new();
        let mut has_ended = false;
        while !has_ended && bytes.len() <= MOST_BYTES {
            let part = send("IO.read", json!({"handle": stream})).await?;
            let data = part["data"].as_str().unwrap_or_default();
            match part["base64Encoded"].as_bool() {
                Some(true) => BASE64_STANDARD
                    .decode_vec(data, &mut bytes)
                    .map_err(|error| error.to_string())?,
                _ => bytes.extend(data.bytes()),
            }
            has_ended = part["eof"] != false;
        }
        send("IO.close", json!({"handle": stream})).await?;
        if bytes.len() > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    /// In a process of its own, since a PDF can make any parser crash or spin.
    async fn extract(&self, pdf: Vec<u8>) -> Result<String, String> {
        let command = &self.browser.0.options.pdf_reader;
        let mut reader = tokio::process::Command::new(&command[0]);
        reader
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut reader = reader
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| format!("its reader did not start: {error}"))?;
        let (Some(mut input), Some(output)) = (reader.stdin.take(), reader.stdout.take()) else {
            return Err("its reader has no pipes".into());
        };
        let (mut text, mut output) = (Vec::new(), output.take(MOST_BYTES as u64));
        _ = tokio::join!(async move { input.write_all(&pdf).await }, output.read_to_end(&mut text));
        drop(output);
        match reader.wait().await {
            Ok(status) if status.success() => Ok(String::from_utf8_lossy(&text).into_owned()),
            _ => Err("it is damaged, or needs a password".into()),
        }
    }
}

/// A heading for each sheet, and a node for each line.
fn document(text: &str) -> PageContent {
    let mut ids = FIRST_ID..;
    let mut node = |role: &'static str, text: String| {
        let mut node = Node::default();
        (node.id, node.role, node.text) = (ids.next().unwrap_or(0), role.into(), text);
        node
    };
    let mut page = PageContent::default();
    (page.title, page.ready, page.content) = ("PDF".into(), true, node("document", String::new()));
    for (number, sheet) in (1..).zip(text.split_terminator('\u{c}')) {
        let bare = if sheet.trim().is_empty() { " (no text; it may be a scan)" } else { "" };
        page.content.children.push(node("heading", format!("Page {number}{bare}")));
        let lines = sheet.lines().map(str::trim).filter(|line| !line.is_empty());
        page.content.children.extend(lines.map(|line| node("", line.to_owned())));
    }
    page
}

//! Opening, going back and reloading: also the ways out of a crashed or hung page.

use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::Page;
use crate::text::{clip, escape, quote};
use crate::wire::{PageContent, ReadParams};
use crate::{Delivery, Error, Result, Step, StepResult, Verb};

/// A page that takes this long over nothing is asked whether it has hung.
const SUSPICION: Duration = Duration::from_secs(1);
/// How long the old document may stay after a reload or a step back.
const DEPARTURE: Duration = Duration::from_secs(30);

impl Page {
    /// Navigates, and waits until the page is ready. [`Step::open`] also gives the page's outline.
    pub async fn navigate(&mut self, url: &str) -> Result<()> {
        let step = Step::open(url);
        let outcome = self.travel(&step, &mut StepResult::new(&step)).await;
        self.take_refusal().await.map_or(outcome, Err)?;
        // Only a download ends well without a page to read.
        match self.latest {
            Some(_) => Ok(()),
            None => {
                Err(Error::navigation(shown(checked_address(url)?), "it is a download, not a page"))
            }
        }
    }

    pub(super) async fn travel(&mut self, step: &Step, result: &mut StepResult) -> Result<()> {
        match step.action {
            Verb::Open => self.open(step, result).await,
            Verb::Back => {
                let history = self.session.send("Page.getNavigationHistory", json!({})).await?;
                let previous = history["currentIndex"].as_u64().and_then(|at| at.checked_sub(1));
                let Some(entry) = previous.map(|at| &history["entries"][at as usize]) else {
                    return Err(Error::NotFound(
                        "this tab has no earlier page; open an address".into(),
                    ));
                };
                self.policy().check_address(entry["url"].as_str().unwrap_or_default())?;
                let same_address =
                    entry["url"] == history["entries"][previous.unwrap_or(0) as usize + 1]["url"];
                let params = json!({"entryId": entry["id"]});
                self.leave("Page.navigateToHistoryEntry", params, same_address, result).await
            }
            Verb::Reload => self.leave("Page.reload", json!({}), false, result).await,
            _ => {
                if !self.stop_hung_script().await? {
                    result.messages.push("no script was hanging".into());
                }
                result.delivery = Delivery::Dispatched;
                self.fetch().await.map(drop)
            }
        }
    }

    async fn open(&mut self, step: &Step, result: &mut StepResult) -> Result<()> {
        let url = checked_address(step.url.as_deref().unwrap_or_default())?;
        self.policy().check_address(url.as_str())?;
        let answer = self.start("Page.navigate", json!({"url": url.as_str()}), result).await?;
        if answer["isDownload"] == true {
            result.messages.push("it is a download".into());
            self.follow_next_download(step).await;
            return Ok(());
        }
        match answer["errorText"].as_str().filter(|cause| !cause.is_empty()) {
            Some(cause) => Err(Error::navigation(shown(url), escape(cause))),
            None => self.fetch().await.map(drop),
        }
    }

    /// For commands that answer before the old document has gone.
    async fn leave(
        &mut self,
        method: &str,
        params: Value,
        may_stay: bool,
        result: &mut StepResult,
    ) -> Result<()> {
        let old = if self.is_hung { None } else { self.glance().await.ok() };
        self.start(method, params, result).await?;
        if let Some(old) = old.filter(|_| !may_stay) {
            let has_left = |page: &PageContent| page.content.id != old.0 || page.url != old.1;
            if self.poll(DEPARTURE, has_left).await?.is_none() {
                return Err(Error::timeout("the next page", DEPARTURE));
            }
        }
        self.fetch().await.map(drop)
    }

    async fn start(
        &mut self,
        method: &str,
        params: Value,
        result: &mut StepResult,
    ) -> Result<Value> {
        // Once a navigation is pending, nothing reaches a script that stands in its way.
        self.stop_hung_script().await?;
        self.latest = None;
        let answer = self.session.send(method, params).await;
        result.delivery = match answer {
            Ok(_) => Delivery::Dispatched,
            Err(Error::Cdp { .. }) => Delivery::Refused,
            Err(_) => Delivery::Unknown,
        };
        answer
    }

    /// The root's id and the address as the agent sees it, without waiting for readiness.
    async fn glance(&mut self) -> Result<(u32, String)> {
        let mut params = ReadParams::default();
        params.wait_for_ready_ms = Some(0);
        let page = self.fetch_with(params).await?;
        let page = self.censored(page);
        Ok((page.content.id, page.url.clone()))
    }

    async fn probe(&self) -> Result<Value> {
        self.session
            .with_deadline(SUSPICION)
            .send("Runtime.evaluate", json!({"expression": ""}))
            .await
    }

    /// Says whether there was one. With no script running, the command would end the next one.
    async fn stop_hung_script(&mut self) -> Result<bool> {
        match self.probe().await {
            Err(Error::Timeout { .. }) if self.is_hung => {}
            Err(Error::Timeout { .. }) => _ = self.glance().await,
            _ => self.is_hung = false,
        }
        let was_hung = std::mem::take(&mut self.is_hung);
        if was_hung {
            self.session.send("Runtime.terminateExecution", json!({})).await?;
            // The host calls the page hung until what was queued behind the script has run.
            _ = self.probe().await;
        }
        Ok(was_hung)
    }
}

/// Other schemes run script or open the browser's own pages.
fn checked_address(url: &str) -> Result<Url> {
    match Url::parse(url) {
        Ok(url)
            if matches!(url.scheme(), "http" | "https" | "file" | "data")
                || url.as_str() == "about:blank" =>
        {
            Ok(url)
        }
        _ => Err(Error::Invalid(format!(
            "{} is not an address to open; begin it with https://, http:// or file://",
            quote(url)
        ))),
    }
}

/// Without the parts that may hold a secret.
fn shown(mut url: Url) -> String {
    url.set_query(None);
    _ = url.set_password(None);
    escape(&clip(url.as_str(), 200))
}

//! Opening, going back and reloading: also the ways out of a crashed or hung page.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use url::Url;

use super::Page;
use super::fetch::LOAD_PATIENCE;
use super::wait::IS_DOWNLOAD;
use crate::text::{clip, escape, quote};
use crate::wire::{PageContent, ReadParams};
use crate::{Delivery, Error, Receipt, Result, Step, StepResult, Verb, View, address};

/// A page that takes this long over nothing is asked whether it has hung.
const SUSPICION: Duration = Duration::from_secs(1);
/// How long a script may run on before it is ended to make way for a navigation.
const SCRIPT_GRACE: Duration = Duration::from_secs(10);
/// The server has answered, but with nothing to show.
const BARE_STATUSES: &[&str] = &[
    "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
    "net::ERR_INVALID_AUTH_CREDENTIALS",
    "net::ERR_INVALID_RESPONSE",
    "net::ERR_UNEXPECTED_PROXY_AUTH",
];

impl Page {
    /// Navigates, and waits until the page is ready. [`Step::open`] also gives the page's outline.
    pub async fn navigate(&mut self, url: &str) -> Result<()> {
        let step = Step::open(url);
        self.pdf = None;
        let (started, mut result) = (Instant::now(), StepResult::new(&step));
        let outcome = self.travel(&step, &mut result).await;
        result.finish(&step, self.take_refusal().await.or(outcome.err()));
        let record = self.record_step(&step, &result, started.elapsed()).await;
        let receipt = Receipt::new(vec![result], 0, View::default());
        let mut receipt = self.record_receipt(Vec::from_iter(record), receipt);
        receipt.steps[0].error.take().map_or(Ok(()), Err)?;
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
            Verb::Back | Verb::Forward => {
                let history = self.session.send("Page.getNavigationHistory", json!({})).await?;
                let (by, which) =
                    if step.action == Verb::Back { (-1, "earlier") } else { (1, "later") };
                let now = history["currentIndex"].as_u64().unwrap_or(0) as usize;
                let Some(entry) =
                    now.checked_add_signed(by).and_then(|at| history["entries"].get(at))
                else {
                    return Err(Error::NotFound(format!(
                        "this tab has no {which} page; open an address"
                    )));
                };
                self.policy().check_address(entry["url"].as_str().unwrap_or_default())?;
                let same_address = entry["url"] == history["entries"][now]["url"];
                let params = json!({"entryId": entry["id"]});
                self.leave("Page.navigateToHistoryEntry", params, same_address, step, result).await
            }
            Verb::Reload => self.leave("Page.reload", json!({}), false, step, result).await,
            _ => {
                if !self.stop_hung_script(Duration::ZERO).await? {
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
        self.browser.0.outfitter.before_open(&url);
        self.secrets().learn_credential(url.password().unwrap_or_default());
        let answer =
            self.start("Page.navigate", json!({"url": url.as_str()}), step, result).await?;
        if answer["isDownload"] == true {
            result.messages.push(IS_DOWNLOAD.into());
            self.follow_next_download(step).await;
            return self.read_downloaded_pdf(&url, result).await;
        }
        match answer["errorText"].as_str().filter(|cause| !cause.is_empty()) {
            Some(cause) => {
                if BARE_STATUSES.contains(&cause) {
                    _ = self.arrive(step, result).await;
                    // The browser's error page is no view of the address.
                    self.latest = None;
                }
                let status = result.status.map(|status| format!("HTTP {status}"));
                Err(Error::navigation(shown(url), status.unwrap_or_else(|| escape(cause))))
            }
            None => self.arrive(step, result).await,
        }
    }

    async fn arrive(&mut self, step: &Step, result: &mut StepResult) -> Result<()> {
        result.arrive(&*self.load(step).await?);
        self.read_shown_pdf().await
    }

    /// For commands that answer before the old document has gone.
    async fn leave(
        &mut self,
        method: &str,
        params: Value,
        may_stay: bool,
        step: &Step,
        result: &mut StepResult,
    ) -> Result<()> {
        self.stop_hung_script(step.patience(SCRIPT_GRACE)).await?;
        let old = self.glance().await.ok();
        self.start(method, params, step, result).await?;
        if let Some(old) = old.filter(|_| !may_stay) {
            let has_left = |page: &PageContent| page.content.id != old.0 || page.url != old.1;
            let patience = step.patience(LOAD_PATIENCE).max(LOAD_PATIENCE);
            if self.until(patience, has_left).await?.is_none() {
                return Err(Error::timeout("the next page", patience));
            }
        }
        self.arrive(step, result).await
    }

    async fn start(
        &mut self,
        method: &str,
        params: Value,
        step: &Step,
        result: &mut StepResult,
    ) -> Result<Value> {
        // Once a navigation is pending, nothing reaches a script that stands in its way.
        self.stop_hung_script(step.patience(SCRIPT_GRACE)).await?;
        (self.latest, result.delivery) = (None, Delivery::Unknown);
        let answer = self.session_for(step.timeout_ms).send(method, params).await;
        result.delivery = match answer {
            Ok(_) => Delivery::Dispatched,
            Err(Error::Cdp { .. } | Error::Forbidden(_)) => Delivery::Refused,
            Err(_) => Delivery::Unknown,
        };
        answer
    }

    /// The root's id and the address as the agent sees it, without waiting for readiness.
    async fn glance(&mut self) -> Result<(u32, String)> {
        let page = self.ask(ReadParams::default()).await?;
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
    /// One that has not been seen to hang gets `grace` to finish.
    async fn stop_hung_script(&mut self, grace: Duration) -> Result<bool> {
        let deadline = Instant::now() + grace;
        match self.probe().await {
            Err(Error::Timeout { .. }) if self.is_hung => {}
            Err(Error::Timeout { .. }) => _ = self.outlast(&ReadParams::default(), deadline).await,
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
            quote(&address::after_credentials(url))
        ))),
    }
}

/// Without the parts that may hold a secret.
fn shown(mut url: Url) -> String {
    url.set_query(None);
    _ = url.set_password(None);
    _ = url.set_username("");
    escape(&clip(url.as_str(), 200))
}

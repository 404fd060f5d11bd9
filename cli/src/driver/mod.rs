//! One agent's browser and current tab, behind both the command line and MCP.

mod grant;
mod popup;
mod queue;
mod reply;
mod settings;
mod setup;

use std::collections::HashMap;

use ace_bridge::Host;
use ace_client::wire::NodeId;
use ace_client::{Browser, Error, Field, Find, Options, Page, PageInfo, Read, Step, Verb, View};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use grant::Grant;
pub use queue::{Caller, Queue, Turn};
pub use reply::{NotOpen, Reply, Status};
pub use setup::Setup;

/// Tokens in a view, where a request names no budget.
const READ_BUDGET: usize = 4_000;
const RECEIPT_BUDGET: usize = 2_000;

/// Most MCP tools are the variant of their name, with the fields as arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Request {
    Open {
        url: String,
        #[serde(default)]
        new_tab: bool,
        budget: Option<usize>,
    },
    Read {
        scope: Option<NodeId>,
        #[serde(default)]
        fields: Vec<Field>,
        budget: Option<usize>,
        #[serde(default)]
        changes: bool,
        #[serde(default)]
        more: bool,
    },
    Tree(Read),
    Find(Find),
    Act {
        steps: Vec<Step>,
        budget: Option<usize>,
    },
    Tabs {
        switch: Option<String>,
        close: Option<String>,
    },
    /// A step whose picture or value is the whole answer.
    Look(Box<Step>),
    Inspect,
    Allow(Grant),
    SaveState(std::path::PathBuf),
}

pub struct Driver {
    /// What a person who shares a tab is shown.
    name: String,
    setup: Setup,
    options: Options,
    host: Option<Host>,
    browser: Option<Browser>,
    /// The tabs that have been used, by target id. Each remembers what was shown of it.
    pages: HashMap<String, Page>,
    current: Option<String>,
    /// The tabs to close at the end, since a browser that was attached to stays.
    opened: Vec<String>,
    /// Since a new connection, nothing has been shown; and a new bridge numbers nodes afresh.
    ids_are_void: bool,
    has_advised: bool,
    /// Of the call that is running.
    caller: Caller,
    /// What a cancelled call had done, which its caller never heard.
    unheard: Option<Reply>,
    /// Under MCP: the session by which the user, and not the model, can allow a folder.
    pub users_session: Option<String>,
}

impl Driver {
    /// Checks the set-up. The browser starts with the first request that needs one.
    pub fn new(name: &str, setup: Setup) -> Result<Self> {
        let mut options = setup.options()?;
        options.budget = Some(READ_BUDGET);
        Ok(Self {
            name: name.to_owned(),
            setup,
            options,
            host: None,
            browser: None,
            pages: HashMap::new(),
            current: None,
            opened: Vec::new(),
            ids_are_void: false,
            has_advised: false,
            caller: Caller::default(),
            unheard: None,
            users_session: None,
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn limit_pictures(&mut self, side: u32) {
        self.options.picture_side = Some(side);
    }

    pub async fn handle(&mut self, mut request: Request, caller: Caller) -> Reply {
        let steps = match &mut request {
            Request::Act { steps, .. } => steps,
            Request::Look(step) => std::slice::from_mut(&mut **step),
            _ => &mut [],
        };
        steps.iter_mut().for_each(|step| _ = step.exact.get_or_insert(false));
        let shows_ids = matches!(
            request,
            Request::Open { .. }
                | Request::Read { more: false, .. }
                | Request::Tree(_)
                | Request::Find(_)
                | Request::Tabs { switch: Some(_), .. }
        );
        let has_steps = matches!(request, Request::Open { .. } | Request::Act { .. });
        // These answers are data, or go to the user, and have no room for news.
        let takes_news = !matches!(
            request,
            Request::Tree(_)
                | Request::Look(_)
                | Request::Inspect
                | Request::Allow(_)
                | Request::SaveState(_)
        );
        caller.progress.send_replace("working".into());
        let cancelled = caller.cancelled.clone();
        self.caller = caller;
        let answer = self.answer_past_popups(request);
        // Steps end by themselves, with a receipt.
        let reply = if has_steps {
            Some(answer.await)
        } else {
            cancelled.run_until_cancelled(answer).await
        };
        let mut reply = reply.unwrap_or_else(|| anyhow::Error::from(Error::Interrupted).into());
        self.ids_are_void &= !(shows_ids && reply.status == Status::Ok);
        if (has_steps || takes_news && !cancelled.is_cancelled())
            && let Some(unheard) = self.unheard.take()
        {
            reply.begin_with(unheard);
        }
        if has_steps && cancelled.is_cancelled() {
            self.unheard = Some(reply.clone());
        }
        reply
    }

    async fn answer(&mut self, request: Request) -> Result<Reply> {
        let shown = |view: View| Reply::new(&view, &view);
        Ok(match request {
            Request::Open { url, new_tab, budget } => {
                self.page_to_navigate(new_tab).await?;
                self.run_steps(&[Step::open(url)], budget).await?
            }
            Request::Act { steps, budget } => {
                if steps.first().is_some_and(|step| step.action == Verb::Open) {
                    self.page_to_navigate(false).await?;
                }
                self.page().await?;
                if self.ids_are_void && steps.iter().any(|step| step.id.or(step.to_id).is_some()) {
                    let cause = "the connection was lost and is back, but ids may have changed";
                    Err(Error::NotFound(format!("{cause}; read the page again")))?;
                }
                self.run_steps(&steps, budget.or(Some(RECEIPT_BUDGET))).await?
            }
            Request::Read { scope, fields, budget, changes, more } => {
                let is_narrowed = scope.is_some() || !fields.is_empty();
                let mut read = Read::default();
                (read.scope, read.fields, read.budget) = (scope, fields, budget);
                let page = self.page().await?;
                shown(match (is_narrowed, changes, more) {
                    (_, false, false) => page.read(&read).await?,
                    (false, true, false) => page.changes(budget).await?,
                    (false, false, true) => page.more(budget),
                    _ => Err(Error::Invalid(
                        "changes and more each go with nothing but budget".into(),
                    ))?,
                })
            }
            Request::Tree(read) => Reply::new("", self.page().await?.tree(&read).await?),
            Request::Find(find) => shown(self.page().await?.find(&find).await?),
            Request::Tabs { switch, close } => self.tabs(switch, close).await?,
            Request::Look(step) => {
                let mut receipt = self.page().await?.act(*step).await?;
                let result = &mut receipt.steps[0];
                match (result.error.take(), result.value.take()) {
                    (Some(error), _) => Err(error)?,
                    (_, Some(value)) => Reply::new(&value, &value),
                    _ => receipt.into(),
                }
            }
            Request::Allow(grant) => self.allow(grant).await?,
            Request::SaveState(file) => {
                self.browser(false).await?.logins().await?.save(&file)?;
                Reply::saved(&file)
            }
            Request::Inspect => Reply::new(self.page().await?.inspect().await?, ()),
        })
    }

    async fn run_steps(&mut self, steps: &[Step], budget: Option<usize>) -> Result<Reply> {
        let Caller { cancelled, progress } = self.caller.clone();
        let on_step = |n: usize| {
            progress.send_replace(format!(
                "step {} of {}: {}",
                n + 1,
                steps.len(),
                steps[n].action
            ));
        };
        let page = self.page().await?;
        let receipt = page.batch_until(steps, budget, cancelled.cancelled(), on_step).await?;
        let secrets = self.advice_on_secrets(&receipt);
        let advice = secrets.into_iter().chain(self.advice_on_folders(&receipt));
        let mut reply = Reply::from(receipt);
        advice.for_each(|advice| reply.add_line(&advice));
        Ok(reply)
    }

    /// The current tab, if that can be told without starting anything.
    pub async fn current_tab(&self) -> Option<PageInfo> {
        let tabs = self.browser.as_ref()?.pages().await.ok()?;
        tabs.into_iter().find(|tab| Some(&tab.target_id) == self.current.as_ref())
    }

    async fn tabs(&mut self, switch: Option<String>, close: Option<String>) -> Result<Reply> {
        let browser = self.browser(true).await?;
        if let Some(id) = close {
            let page = browser.attach(&id).await?;
            let closed = page.target_id().to_owned();
            page.close().await?;
            self.pages.remove(&closed);
            self.current.take_if(|current| *current == closed);
        }
        if let Some(id) = switch {
            self.make_current(browser.attach(&id).await?);
            let view = self.page().await?.read(&Read::default()).await?;
            return Ok(Reply::new(&view, &view));
        }
        let tabs = browser.pages().await?;
        let mark = |id: &String| if self.current.as_ref() == Some(id) { "*" } else { " " };
        let lines: Vec<_> =
            tabs.iter().map(|tab| format!("{} {tab}", mark(&tab.target_id))).collect();
        let text = if tabs.is_empty() { "[no tab is open]".into() } else { lines.join("\n") };
        Ok(Reply::new(text, json!({"current": self.current, "tabs": tabs})))
    }

    /// Connects, also after a dropped socket. A browser that has died is replaced only if `may_start`,
    /// since its pages are lost.
    pub async fn browser(&mut self, may_start: bool) -> Result<Browser> {
        if let Some(browser) =
            self.browser.as_ref().filter(|browser| !browser.session().is_closed())
        {
            return Ok(browser.clone());
        }
        self.pages.clear();
        // A bridge to an attached browser has lost its own connection too.
        if let Some(host) = self.host.as_ref().filter(|_| !self.setup.browser.is_guest())
            && let Ok(browser) = Browser::connect(host.endpoint(), self.options.clone()).await
        {
            return Ok(self.adopt(browser));
        }
        if self.setup.browser.is_guest() {
            self.ids_are_void = self.current.is_some();
        } else if may_start {
            self.current = None;
        } else {
            Err(NotOpen("the browser has ended, and its pages with it; open an address".into()))?;
        }
        self.host = None;
        let endpoint;
        (endpoint, self.host) = self.setup.reach(&self.name).await?;
        let browser = Browser::connect(&endpoint, self.options.clone()).await?;
        Ok(self.adopt(browser))
    }

    fn adopt(&mut self, browser: Browser) -> Browser {
        if let Some(earlier) = self.browser.replace(browser.clone()) {
            browser.succeed(&earlier);
        }
        browser
    }

    pub async fn page(&mut self) -> Result<&mut Page> {
        let no_tab = || NotOpen("no tab is chosen; open an address, or switch to a tab".into());
        if self.current.is_none() {
            self.current = Box::pin(self.only_lent_tab()).await?;
        }
        let current = self.current.clone().ok_or_else(no_tab)?;
        let browser = self.browser(false).await?;
        // A tab that was suspended or taken back may be shared again.
        let is_lost = |page: &Page| self.setup.browser.is_shared() && page.has_ended();
        if self.pages.get(&current).is_some_and(|page| !is_lost(page)) {
            return Ok(self.pages.get_mut(&current).ok_or_else(no_tab)?);
        }
        Ok(self.make_current(browser.attach(&current).await?))
    }

    /// Where a person has chosen the tabs, a single one needs no second choice.
    async fn only_lent_tab(&mut self) -> Result<Option<String>> {
        if !self.setup.browser.is_shared() && self.setup.browser.everyday().is_none() {
            return Ok(None);
        }
        match &self.browser(true).await?.pages().await?[..] {
            [] if self.setup.browser.is_shared() => Err(NotOpen(
                "no tab is shared, or another session has it; ask the person to share one".into(),
            ))?,
            [] => Err(NotOpen("no tab was named with --tab or --window; open an address".into()))?,
            [only] => Ok(Some(only.target_id.clone())),
            several => {
                let lines: String = several.iter().map(|tab| format!("\n {tab}")).collect();
                Err(Error::Ambiguous(format!("there are several tabs; switch to one:{lines}")))?
            }
        }
    }

    /// The current tab, or a new one if there is none.
    pub async fn page_to_navigate(&mut self, new_tab: bool) -> Result<&mut Page> {
        let browser = self.browser(true).await?;
        let tabs = browser.pages().await?;
        if !new_tab && tabs.iter().any(|tab| Some(&tab.target_id) == self.current.as_ref()) {
            return self.page().await;
        }
        let is_ours = !self.setup.browser.is_guest() && self.current.is_none();
        let page = match &tabs[..] {
            [first] if is_ours && first.url == "about:blank" => {
                browser.attach(&first.target_id).await?
            }
            _ => browser.new_page().await?,
        };
        self.opened.push(page.target_id().to_owned());
        Ok(self.make_current(page))
    }

    fn make_current(&mut self, page: Page) -> &mut Page {
        let id = self.current.insert(page.target_id().to_owned());
        if self.pages.get(id).is_some_and(Page::has_ended) {
            self.pages.remove(id);
        }
        self.pages.entry(id.clone()).or_insert(page)
    }

    pub async fn close(&mut self) {
        if self.setup.browser.is_guest() {
            for page in self.opened.iter().filter_map(|id| self.pages.remove(id)) {
                _ = page.close().await;
            }
        }
        if let Some(host) = self.host.take() {
            Box::pin(host.close()).await;
        } else if self.setup.browser.is_shared() {
            // The tabs are free for another session once the connection has gone.
            (self.pages, self.browser) = Default::default();
        }
        self.current = None;
    }
}

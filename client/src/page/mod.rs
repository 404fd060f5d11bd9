//! A tab: reading it here, and acting on it in the modules below.

mod act;
mod capture;
mod navigate;
mod select;
mod wait;

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::json;

use crate::act::stale;
use crate::cdp::Session;
use crate::policy::Guard;
use crate::text::{escape, quote};
use crate::view::{Snapshot, keep_only, outline};
use crate::wire::{PageContent, ReadParams};
use crate::{Browser, Change, Error, Field, Find, Line, Policy, Read, Result, View};

/// Longer than a host lets slow requests hold a document back.
const READY_WAIT_MS: u32 = 12_000;
/// A receipt counts the removed lines past these.
const REMOVED_LISTED: usize = 2;

/// A tab, and what has been shown of it.
///
/// Dropping it leaves the tab open.
#[derive(Debug)]
pub struct Page {
    browser: Browser,
    target_id: String,
    session: Session,
    guard: Guard,
    /// The latest read, uncensored.
    latest: Option<Arc<PageContent>>,
    /// Whether the latest read found the page hung.
    is_hung: bool,
    /// What the agent has been shown, and so what changes are measured from.
    seen: Snapshot,
    /// What the latest view had no room for.
    rest: VecDeque<Line>,
    /// Whether the policy's words have been shown.
    is_briefed: bool,
    /// How many ended downloads had been reported: before the latest action, and by now.
    downloads_before: usize,
    downloads_reported: usize,
}

impl Page {
    pub(crate) fn new(browser: Browser, target_id: &str, session: Session, guard: Guard) -> Self {
        let downloads = browser.0.downloads.ledger().ended.len();
        Self {
            browser,
            target_id: target_id.to_owned(),
            session,
            guard,
            latest: None,
            is_hung: false,
            seen: Snapshot::default(),
            rest: VecDeque::new(),
            is_briefed: false,
            downloads_before: downloads,
            downloads_reported: downloads,
        }
    }

    /// The tab's target id.
    pub fn target_id(&self) -> &str {
        &self.target_id
    }

    /// For any other CDP command on this tab. The policy does not bind it.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Closes the tab, whatever its page is doing.
    pub async fn close(self) -> Result<()> {
        let mut events = self.session.events();
        self.browser
            .session()
            .send("Target.closeTarget", json!({"targetId": self.target_id}))
            .await?;
        // The answer comes before the tab has gone.
        let gone = async { while events.next().await.is_some() {} };
        let patience = std::time::Duration::from_secs(10);
        tokio::time::timeout(patience, gone)
            .await
            .map_err(|_| Error::timeout("the tab's closing", patience))
    }

    /// The tree, once the page is ready. The budget does not apply.
    pub async fn tree(&mut self, read: &Read) -> Result<PageContent> {
        let mut params = ReadParams::default();
        params.include_links = read.fields.contains(&Field::Href);
        let page = self.fetch_with(params).await?;
        let mut page = Arc::unwrap_or_clone(self.censored(page));
        if let Some(scope) = read.scope {
            page.content = page.content.find(scope).ok_or_else(|| stale(scope))?.clone();
        }
        keep_only(&read.fields, &mut page.content);
        Ok(page)
    }

    /// The outline, once the page is ready. A read of the whole page with every field is what
    /// later changes are measured from.
    pub async fn read(&mut self, read: &Read) -> Result<View> {
        let lines = if read.scope.is_none() && read.fields.is_empty() {
            let page = self.fetch().await?;
            let page = self.censored(page);
            self.seen = Snapshot::new(&page);
            self.whole(&page, self.seen.lines())
        } else {
            let page = self.tree(read).await?;
            match read.scope {
                Some(_) => outline::scoped(page.content),
                None => self.whole(&page, Snapshot::new(&page).lines()),
            }
        };
        Ok(self.show(lines, read.budget))
    }

    /// The lines that were added, updated and removed since the last read, receipt or call of
    /// this; or the whole outline, if the document is another.
    pub async fn changes(&mut self, budget: Option<usize>) -> Result<View> {
        let page = self.fetch().await?;
        let mut lines = self.news(page, usize::MAX);
        if lines.is_empty() {
            lines.push(Line::new(0, "[no change]".into()));
        }
        Ok(self.show(lines, budget))
    }

    /// The matching nodes, each in its row or card.
    pub async fn find(&mut self, find: &Find) -> Result<View> {
        if find.text.is_none() && find.role.is_none() && find.action.is_none() {
            return Err(Error::Invalid("find needs a text, a role or an action".into()));
        }
        if find.action == Some(crate::wire::Action::Other) {
            let offered = "click, input, select, upload, keydown, scroll or drag";
            return Err(Error::Invalid(format!("there is no such action; nodes offer {offered}")));
        }
        let page = self.fetch().await?;
        let lines = find.lines(&self.censored(page).content);
        Ok(self.show(lines, find.budget))
    }

    /// Goes on where the latest view was cut, with the page as it was then.
    pub fn more(&mut self, budget: Option<usize>) -> View {
        if self.rest.is_empty() {
            self.rest.push_back(Line::new(0, "[nothing more]".into()));
        }
        View::take(&mut self.rest, budget.or(self.browser.0.options.budget))
    }

    fn policy(&self) -> &Policy {
        &self.browser.0.options.policy
    }

    async fn fetch(&mut self) -> Result<Arc<PageContent>> {
        self.fetch_with(ReadParams::default()).await
    }

    async fn fetch_with(&mut self, mut params: ReadParams) -> Result<Arc<PageContent>> {
        params.wait_for_ready_ms.get_or_insert(READY_WAIT_MS);
        self.latest = None;
        let page = self.session.execute(&params).await.map_err(explain_stock_browser)?;
        self.is_hung = page.fault == Some(crate::wire::Fault::Hung);
        if let Some(fault) = page.fault {
            return Err(Error::Fault(fault));
        }
        self.policy().check_address(&page.url)?;
        Ok(self.latest.insert(Arc::new(page)).clone())
    }

    fn censored(&self, mut page: Arc<PageContent>) -> Arc<PageContent> {
        if self.policy().censors() {
            self.policy().censor(Arc::make_mut(&mut page));
        }
        page
    }

    fn whole(&mut self, page: &PageContent, body: Vec<Line>) -> Vec<Line> {
        self.briefing().into_iter().chain([outline::header(page)]).chain(body).collect()
    }

    /// The policy's words, the first time.
    fn briefing(&mut self) -> Option<Line> {
        let is_first = !std::mem::replace(&mut self.is_briefed, true);
        let (name, behavior) = (self.policy().name(), self.policy().behavior());
        (is_first && !behavior.is_empty())
            .then(|| Line::new(0, format!("[policy {}: {}]", quote(name), escape(behavior))))
    }

    /// What brings the agent up to date: the changes, or the whole of a new document.
    fn news(&mut self, page: Arc<PageContent>, removed_listed: usize) -> Vec<Line> {
        let page = self.censored(page);
        let Some(mut changes) = self.seen.advance(Snapshot::new(&page)) else {
            return self.whole(&page, self.seen.lines());
        };
        let removed = changes.iter().filter(|line| line.change == Some(Change::Removed)).count();
        if let unlisted @ 2.. = removed.saturating_sub(removed_listed) {
            changes.truncate(changes.len() - unlisted);
            changes.push(Line::new(0, format!("[{unlisted} more lines were removed]")));
        }
        changes
    }

    fn show(&mut self, lines: Vec<Line>, budget: Option<usize>) -> View {
        self.rest = lines.into();
        View::take(&mut self.rest, budget.or(self.browser.0.options.budget))
    }
}

/// A session that stayed would go on holding requests for a guard that has gone.
impl Drop for Page {
    fn drop(&mut self) {
        let params = json!({"sessionId": self.session.id()});
        drop(self.browser.session().send("Target.detachFromTarget", params));
    }
}

fn explain_stock_browser(mut error: Error) -> Error {
    const UNKNOWN_METHOD: i64 = -32601;
    if let Error::Cdp { code: UNKNOWN_METHOD, message, .. } = &mut error {
        *message = "this browser is not patched; put `ace serve --attach` before it".into();
    }
    error
}

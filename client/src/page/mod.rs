//! A tab: reading it here, and acting on it in the modules below.

mod act;
mod capture;
mod cell;
mod fetch;
mod locate;
mod look;
mod mirror;
mod navigate;
mod news;
mod operate;
mod pdf;
mod perform;
mod record;
mod report;
mod select;
mod selector;
mod show;
mod stirs;
mod tenure;
mod wait;
mod watch;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, MutexGuard};

use serde_json::json;

use mirror::Mirror;
use pdf::Pdf;
use record::look;
use show::Draft;
use tenure::Tenure;
pub use watch::Watch;

use crate::act::stale;
use crate::cdp::Session;
use crate::ids::{Heirs, Shown};
use crate::policy::Guard;
use crate::secrets::Known;
use crate::settings::Sizing;
use crate::tree::for_each_mut;
use crate::view::{Restless, Snapshot, keep_only, outline};
use crate::wire::{Node, NodeId, PageContent, ReadParams};
use crate::{Browser, Error, Field, Find, Line, Policy, Read, Result, Verb, View};

/// A tab, and what has been shown of it.
///
/// Dropping it leaves the tab open.
#[derive(Debug)]
pub struct Page {
    browser: Browser,
    target_id: String,
    session: Session,
    guard: Guard,
    _sizing: Option<Sizing>,
    tenure: Option<Tenure>,
    mirror: Box<Mirror>,
    /// The latest read, uncensored.
    latest: Option<Arc<PageContent>>,
    /// How many there have been.
    reads: u64,
    /// The read before the action that last moved the focus, uncensored.
    before_focus: Option<Arc<PageContent>>,
    /// Whether the latest read found the page hung.
    is_hung: bool,
    /// What the agent has been shown, and so what changes are measured from.
    seen: Snapshot,
    /// What each id stood for then.
    shown: Shown,
    /// The nodes that have taken the place of those shown, without a word to the agent.
    heirs: Heirs,
    /// The lines that have been shown, since the page before `seen`.
    told: HashSet<NodeId>,
    /// What `read` steps have given since then, which the next changes need not repeat.
    glimpsed: HashMap<NodeId, String>,
    restless: Restless,
    /// The PDF that was opened last, which is read in place of the tab until the next action.
    pdf: Option<Pdf>,
    /// What the latest view had no room for.
    rest: Draft,
    /// Whether the host has been seen to know of bans.
    enforces_bans: bool,
    /// Whether the policy's words have been shown.
    is_briefed: bool,
    /// How many ended downloads had been reported: before the latest action, and by now.
    downloads_before: usize,
    downloads_reported: usize,
}

impl Page {
    pub(crate) fn new(
        browser: Browser,
        target_id: &str,
        session: Session,
        guard: Guard,
        sizing: Option<Sizing>,
        opener: Option<String>,
    ) -> Self {
        let downloads = browser.0.downloads.ledger().ended.len();
        let tenure =
            (opener.is_some() || browser.0.is_shared).then(|| Tenure::watch(&session, opener));
        Self {
            browser,
            target_id: target_id.to_owned(),
            tenure,
            session,
            guard,
            _sizing: sizing,
            mirror: Box::default(),
            latest: None,
            reads: 0,
            before_focus: None,
            is_hung: false,
            seen: Snapshot::default(),
            shown: Shown::default(),
            heirs: Heirs::default(),
            told: HashSet::new(),
            glimpsed: HashMap::new(),
            restless: Restless::default(),
            pdf: None,
            rest: Draft::default(),
            enforces_bans: false,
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
        let (source, part) = self.narrowed(read).await?;
        self.shown.note(&source, part.content.descendants().map(|node| node.id));
        Ok(part)
    }

    /// The page as the agent sees it, and the part that is asked for.
    async fn narrowed(&mut self, read: &Read) -> Result<(Arc<PageContent>, PageContent)> {
        read.scope.map(|scope| self.check_owner(scope)).transpose()?;
        let mut params = ReadParams::default();
        params.include_links = read.fields.contains(&Field::Href);
        let source = self.fetch_with(params).await?;
        let source = self.censored_with_links(source);
        let mut part = PageContent::clone(&source);
        if let Some(scope) = read.scope {
            let heir = self.heir_of(scope, &source);
            part.content = source.content.find(heir).ok_or_else(|| stale(scope))?.clone();
        }
        self.add_formatting(&mut part.content).await?;
        keep_only(&read.fields, &mut part.content);
        Ok((source, part))
    }

    /// Read by itself, an editor shows its formatting.
    async fn add_formatting(&self, node: &mut Node) -> Result<()> {
        if node.role == "textbox" && !self.policy().censors() {
            let mut params = ReadParams::default();
            params.root_id = Some(node.id);
            let alone = Arc::unwrap_or_clone(self.peek(params).await?).content;
            if alone.id == node.id {
                node.value = alone.value;
            }
        }
        Ok(())
    }

    /// The outline, once the page is ready. A read of the whole page with every field is what
    /// later changes are measured from.
    pub async fn read(&mut self, read: &Read) -> Result<View> {
        let (lines, source) = if read.scope.is_none() && read.fields.is_empty() {
            let page = self.fetch().await?;
            let page = self.censored(page);
            self.seen = Snapshot::of(&page);
            (self.whole(&page, self.seen.lines()), page)
        } else {
            let (source, part) = self.narrowed(read).await?;
            match read.scope {
                Some(_) => (outline::scoped(part.content), source),
                None => (self.whole(&part, Snapshot::new(&part).lines()), source),
            }
        };
        let view = self.show(Draft::of(lines, &source), read.budget);
        Ok(self.record_view(look(Verb::Read, read.scope, None), view))
    }

    /// The lines that were added, updated and removed since the last read, receipt or call of
    /// this; or the whole outline, if the document is another.
    pub async fn changes(&mut self, budget: Option<usize>) -> Result<View> {
        let page = self.fetch().await?;
        let page = self.censored(page);
        let mut lines = self.news(&page, usize::MAX);
        if lines.is_empty() {
            lines.push(Line::new(0, "[no change]".into()));
        }
        let view = self.show(Draft::of(lines, &page), budget);
        if view.more == 0 {
            self.shown.known = Some(page);
        }
        Ok(self.record_view(look(Verb::Read, None, None), view))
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
        let page = self.censored(page);
        let view = self.show(Draft::of(find.lines(&page.content), &page), find.budget);
        Ok(self.record_view(look(Verb::Find, None, find.text.clone()), view))
    }

    /// Goes on where the latest view was cut, with the page as it was then.
    pub fn more(&mut self, budget: Option<usize>) -> View {
        if self.rest.is_empty() {
            self.rest = Draft::of(vec![Line::new(0, "[nothing more]".into())], &Arc::default());
        }
        let view = self.show_rest(budget);
        self.record_view(look(Verb::Read, None, None), view)
    }

    fn policy(&self) -> &Policy {
        &self.browser.0.options.policy
    }

    fn secrets(&self) -> MutexGuard<'_, Known> {
        self.browser.0.secrets.lock()
    }

    /// Also without the addresses of links, which a policy's check may have asked for.
    fn censored(&self, mut page: Arc<PageContent>) -> Arc<PageContent> {
        if self.policy().limits_origins()
            && page.content.descendants().any(|node| !node.href.is_empty())
        {
            for_each_mut(&mut Arc::make_mut(&mut page).content, &mut |node| node.href.clear());
        }
        self.censored_with_links(page)
    }

    fn censored_with_links(&self, mut page: Arc<PageContent>) -> Arc<PageContent> {
        if self.policy().censors() {
            self.policy().censor(Arc::make_mut(&mut page));
        }
        page
    }
}

/// A session that stayed would go on holding requests for a guard that has gone.
impl Drop for Page {
    fn drop(&mut self) {
        let params = json!({"sessionId": self.session.id()});
        drop(self.browser.session().send("Target.detachFromTarget", params));
    }
}

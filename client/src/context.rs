//! The browser context that a connection works in, and what belongs to it.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::cdp::Session;
use crate::logins::Visited;
use crate::settings::Proxy;
use crate::{PageInfo, Result};

#[derive(Clone, Debug)]
pub(crate) struct Context {
    /// The browser's own session.
    pub session: Session,
    /// `None` for the default context.
    id: Option<String>,
    pub tabs: OwnTabs,
    pub visited: Visited,
}

/// The target ids of the tabs that the connection has worked in, or that those have opened.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnTabs(watch::Sender<HashSet<String>>);

impl OwnTabs {
    pub fn add(&self, target_id: &str) {
        self.0.send_modify(|tabs| _ = tabs.insert(target_id.to_owned()));
    }

    pub fn has(&self, target_id: &str) -> bool {
        self.0.borrow().contains(target_id)
    }
}

impl Context {
    /// An isolated context ends with the connection.
    pub async fn enter(session: Session, isolated: bool, proxy: Option<Proxy>) -> Result<Self> {
        let mut id = None;
        if isolated {
            let mut terms = proxy.map(|proxy| proxy.terms()).unwrap_or_default();
            terms["disposeOnDetach"] = true.into();
            let made = session.send("Target.createBrowserContext", terms).await?;
            id = made["browserContextId"].as_str().map(str::to_owned);
        } else if let Some(proxy) = proxy {
            proxy.check_in_use(&session).await?;
        }
        Ok(Self { session, id, tabs: OwnTabs::default(), visited: Visited::default() })
    }

    /// Sends a command that takes a `browserContextId`.
    pub async fn send(&self, method: &str, mut params: Value) -> Result<Value> {
        if let Some(id) = &self.id {
            params["browserContextId"] = id.as_str().into();
        }
        self.session.send(method, params).await
    }

    /// Its tabs and cross-site frames.
    pub async fn targets(&self) -> Result<Vec<PageInfo>> {
        let (mut targets, isolated) = self.survey().await?;
        targets.retain(|target| self.owns(target, &isolated));
        Ok(targets)
    }

    /// The tabs of every context.
    pub async fn all_tabs(&self) -> Result<Vec<PageInfo>> {
        Ok(self.survey().await?.0.into_iter().filter(PageInfo::is_tab).collect())
    }

    /// Whether a frame is in one of its own tabs, and not just in its context. `None` if that cannot be told.
    pub async fn drives(&self, frame_id: &str) -> Option<bool> {
        let tabs = self.all_tabs().await.ok()?;
        let is_own = |tab: &PageInfo| {
            [Some(&tab.target_id), tab.opener_id.as_ref()]
                .into_iter()
                .flatten()
                .any(|id| self.tabs.has(id))
        };
        match tabs.iter().find(|tab| tab.target_id == frame_id) {
            Some(tab) => Some(is_own(tab)),
            None => tabs.iter().all(|tab| is_own(tab) || tab.url == "about:blank").then_some(true),
        }
    }

    /// Whether a frame is one of its own. `None` if it may as well be another context's, since it
    /// is no target, or no longer one.
    pub async fn holds(&self, frame_id: &str) -> Option<bool> {
        let (targets, isolated) = self.survey().await.ok()?;
        match targets.iter().find(|target| target.target_id == frame_id) {
            Some(target) => Some(self.owns(target, &isolated)),
            None => {
                let is_alone = targets.iter().all(|target| self.owns(target, &isolated));
                is_alone.then_some(true)
            }
        }
    }

    fn owns(&self, target: &PageInfo, isolated: &[String]) -> bool {
        match self.id {
            Some(_) => target.browser_context_id == self.id,
            None => target.browser_context_id.as_ref().is_none_or(|id| !isolated.contains(id)),
        }
    }

    /// The tabs and frames of all contexts, and the ids of the isolated ones.
    async fn survey(&self) -> Result<(Vec<PageInfo>, Vec<String>)> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Targets {
            target_infos: Vec<PageInfo>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Contexts {
            browser_context_ids: Vec<String>,
        }
        let filter = json!({"filter": [{"type": "page"}, {"type": "iframe"}]});
        let (targets, contexts): (Targets, Contexts) = tokio::try_join!(
            self.session.call("Target.getTargets", filter),
            self.session.call("Target.getBrowserContexts", json!({})),
        )?;
        Ok((targets.target_infos, contexts.browser_context_ids))
    }
}

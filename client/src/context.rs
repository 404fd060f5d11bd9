//! The browser context that a connection works in, and what belongs to it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::cdp::Session;
use crate::{PageInfo, Result};

#[derive(Clone, Debug)]
pub(crate) struct Context {
    /// The browser's own session.
    pub session: Session,
    /// `None` for the default context.
    id: Option<String>,
}

impl Context {
    /// An isolated context ends with the connection.
    pub async fn enter(session: Session, isolated: bool) -> Result<Self> {
        let mut id = None;
        if isolated {
            let made =
                session.send("Target.createBrowserContext", json!({"disposeOnDetach": true}));
            id = made.await?["browserContextId"].as_str().map(str::to_owned);
        }
        Ok(Self { session, id })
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

//! One action: sending it, waiting for what it started, and judging it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Page;
use super::pdf::is_pdf_name;
use crate::act::verify;
use crate::cdp::Command;
use crate::text::{clip, escape};
use crate::tree::focused;
use crate::wire::{
    ActionChanges, ActionParams, ChangesParams, Code, EffectKind, Node, PageContent, ReadParams,
};
use crate::{Delivery, Error, Result, Step, StepResult, address};

/// How long to wait for what an action started.
const SETTLE_MS: u32 = 5_000;
/// The code of a command that was refused unread.
const INVALID_PARAMS: i64 = -32602;

impl Page {
    /// Sends one action, once, and gives the page after it. Every action passes through here.
    pub(super) async fn perform(
        &mut self,
        action: &ActionParams,
        step: &Step,
        before: &Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<Arc<PageContent>> {
        self.policy().check_action(&before.content, action)?;
        let mut action = action.clone();
        action.bans = self.policy().bans_for_host();
        if !action.bans.is_empty() {
            self.check_host_enforces_bans().await?;
        }
        if !action.modifiers.is_empty() || action.key.as_ref().is_some_and(|key| key.contains('+'))
        {
            self.browser.0.warden.expect_tab();
        }
        self.secrets().before_action(&action, step.secret.is_some(), &before.content)?;
        let after = Box::pin(self.carry_out(&action, step, before, result)).await;
        self.secrets().after_action();
        after
    }

    /// A host from before `bans` would ignore them, and so takes nonsense in their place.
    async fn check_host_enforces_bans(&mut self) -> Result<()> {
        let probe = json!({"id": 0, "action": "click", "bans": 0});
        if !self.enforces_bans {
            match self.session.send(ActionParams::METHOD, probe).await {
                Err(Error::Cdp { code: INVALID_PARAMS, .. }) => self.enforces_bans = true,
                Err(error) => return Err(error),
                Ok(_) => {
                    return Err(Error::Forbidden(
                        "this host is too old to enforce a ban; upgrade it".into(),
                    ));
                }
            }
        }
        Ok(())
    }

    async fn carry_out(
        &mut self,
        action: &ActionParams,
        step: &Step,
        before: &Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<Arc<PageContent>> {
        let deadline = Instant::now() + step.patience(Duration::ZERO);
        if let Err(error) = self.dispatch(action, step, before, result).await {
            // The page that a slow handler leaves behind tells what the host could not.
            if result.delivery == Delivery::Unknown && Instant::now() < deadline {
                _ = self.fetch_until(ReadParams::default(), deadline).await;
            }
            return Err(error);
        }
        self.latest = None;

        let mut wait = ChangesParams::default();
        wait.wait_ms = step.timeout_ms.or(Some(SETTLE_MS));
        let changes = self.session_for(wait.wait_ms).execute(&wait).await?;
        let opened = self.check_new_tabs(&changes);
        let has_left = changes.effects.iter().any(|effect| {
            matches!(effect.kind, EffectKind::Navigation { same_document: false, .. })
        });
        // A short timeout limits the wait for effects, and not that for the next page.
        let after = if has_left && step.timeout_ms.is_none() {
            self.load(step).await
        } else {
            self.fetch_until(ReadParams::default(), deadline).await
        };
        let pages: Vec<_> =
            [Some(&**before), after.as_deref().ok()].into_iter().flatten().collect();
        result.record(self.fit_to_show(changes, &pages));

        let after = after?;
        let shown = self.censored(after.clone());
        if has_left {
            result.arrive(&after);
        }
        if focused(&before.content) != focused(&after.content) {
            self.before_focus = Some(before.clone());
        }
        result.postcondition =
            verify::postcondition(action, &before.content, &after.content, &result.effects);
        result.messages = verify::messages(&result.effects, &shown.content);
        result.focus = verify::focus(&result.effects, &shown.content);
        for effect in &result.effects {
            if self.browser.0.is_shared && may_raise(&effect.kind) {
                result.messages.push("the browser may have put that in front of the person".into());
            } else if let EffectKind::Download { download, .. } = &effect.kind
                && is_pdf_name(&download.suggested_filename)
                && download.url.starts_with("http")
                && self.reads_pdfs()
            {
                result
                    .messages
                    .push(format!("to read it, open {}", escape(&clip(&download.url, 400))));
            }
        }
        if has_left {
            self.read_shown_pdf().await?;
        }
        self.follow_downloads(&result.effects, step).await;
        opened?;
        Ok(after)
    }

    /// The warden stops such a tab, but may not have said so yet.
    fn check_new_tabs(&self, changes: &ActionChanges) -> Result<()> {
        changes.effects.iter().try_for_each(|effect| match &effect.kind {
            EffectKind::NewTarget { url, .. } if url.starts_with("http") => {
                self.policy().check_address(url)
            }
            _ => Ok(()),
        })
    }

    async fn dispatch(
        &self,
        action: &ActionParams,
        step: &Step,
        before: &PageContent,
        result: &mut StepResult,
    ) -> Result<()> {
        if self.session.is_closed() {
            return Err(Error::Disconnected);
        }
        // So it stays if the call is cancelled before the answer.
        let earlier = std::mem::replace(&mut result.delivery, Delivery::Unknown);
        let answer = self.session_for(step.timeout_ms).execute(action).await;
        match &answer {
            Ok(answer) if answer.ok => result.delivery = Delivery::Dispatched,
            Ok(answer) if answer.code != Some(Code::OutcomeUnknown) => result.delivery = earlier,
            Err(Error::Cdp { code: INVALID_PARAMS, .. } | Error::Forbidden(_)) => {
                result.delivery = earlier
            }
            _ => {}
        }
        let answer = answer?;
        if answer.ok {
            result.synthetic |= answer.synthetic;
            return Ok(());
        }
        let changes = self.session.execute(&ChangesParams::default()).await.unwrap_or_default();
        // Keys may have gone astray, and only the page tells which fields hold a secret now.
        let has_effects = changes
            .effects
            .iter()
            .any(|effect| matches!(effect.kind, EffectKind::ValueChanged { .. }));
        let now = if has_effects { self.peek(ReadParams::default()).await.ok() } else { None };
        result.record(
            self.fit_to_show(changes, &Vec::from_iter([before].into_iter().chain(now.as_deref()))),
        );
        let mut reason = answer.reason;
        self.policy().censor_reason(&mut reason, before);
        match answer.code.unwrap_or(Code::Other) {
            Code::Forbidden => Err(self.policy().banned()),
            code => Err(Error::refused(code, escape(&reason))),
        }
    }

    /// Without credentials, secrets, or what the policy hides. `pages` are uncensored.
    fn fit_to_show(&self, mut changes: ActionChanges, pages: &[&PageContent]) -> ActionChanges {
        address::strip_changes(&mut changes);
        self.secrets().filter_changes(&mut changes, pages);
        self.policy().censor_changes(&mut changes, pages);
        changes
    }

    /// The tree, with each node's id in the DOM domain.
    pub(super) async fn detailed(&self) -> Result<Arc<PageContent>> {
        let mut params = ReadParams::default();
        params.include_debug_info = true;
        self.peek(params).await
    }

    /// Of a node of that tree. One in another process has none.
    pub(super) async fn attributes(&self, node: &Node) -> Result<HashMap<String, String>> {
        let Some(element) = node.backend_node_id else { return Ok(HashMap::new()) };
        let described =
            self.session.send("DOM.describeNode", json!({"backendNodeId": element})).await?;
        let flat = described["node"]["attributes"].as_array().map_or(&[][..], Vec::as_slice);
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        Ok(flat.chunks_exact(2).map(|pair| (text(&pair[0]), text(&pair[1]))).collect())
    }
}

/// Other dialogs wait until the person comes to their tab.
fn may_raise(effect: &EffectKind) -> bool {
    match effect {
        EffectKind::Dialog { dialog_type, .. } => dialog_type == "beforeunload",
        _ => matches!(effect, EffectKind::NewTarget { .. }),
    }
}

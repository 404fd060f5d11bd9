//! Checks input at the moment of its delivery. See gate.js for the half that is in the page.

use std::sync::Arc;

use ace_core::action::Outcome;
use ace_core::action::aim::Role;
use futures_util::FutureExt;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::perform::{Performer, Progress, ask};
use crate::agent::{Argument, Handle};
use crate::tab::Interruption;

/// Controls nested in the target beyond these are avoided only by the aim.
const MOST_AVOIDED: usize = 64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Guarded {
    /// Why nothing should be sent.
    outcome: Option<Outcome>,
    /// The gate will not see the event: the frame runs no script, or the target is itself a frame.
    is_blind: bool,
}

impl Performer<'_> {
    /// Sets the gate for the pointer's next event, which is a `move`, a `press` or a `release`.
    pub async fn guard_pointer(&mut self, kind: &str) -> Result<Option<Outcome>, Interruption> {
        let frame = &mut self.watching.frames[self.frame];
        let aim = frame.watch.aim(Role::Target);
        let (wanted, avoided) =
            (aim.wanted.clone(), Vec::from_iter(aim.avoided.iter().copied().take(MOST_AVOIDED)));
        let mut nodes = frame.resolve(&wanted).await?;
        let point = [self.spot.in_frame.x, self.spot.in_frame.y];
        let terms = json!({"kind": kind, "point": point, "wanted": nodes.len()});
        nodes.extend(frame.resolve(&avoided).await?);
        self.guard(terms, &nodes).await
    }

    /// Sets the gate on these terms. Gives the op's outcome if nothing should be sent.
    pub async fn guard(
        &mut self,
        terms: Value,
        nodes: &[Arc<Handle>],
    ) -> Result<Option<Outcome>, Interruption> {
        let agent = &self.document.clone().agent;
        let arguments = [self.occasion(), Argument::Value(terms)]
            .into_iter()
            .chain(nodes.iter().map(|node| Argument::of(node)));
        let arrival = agent.call::<bool>("arrival", vec![]);
        let guarded = agent.call::<Guarded>("guard", arguments.collect());
        let Guarded { outcome, is_blind } =
            crate::tab::promptly(async { Ok(guarded.await?) }).await?;
        if outcome.is_none() {
            if !is_blind && !std::mem::replace(&mut self.watching.has_shut_frames, true) {
                self.ask_other_frames("shut").await;
            }
            self.progress = if is_blind {
                Progress::Sent
            } else {
                Progress::Gated(arrival.map(Result::ok).boxed())
            };
        }
        Ok(outcome)
    }

    pub async fn hold_click(&mut self) -> Result<(), Interruption> {
        ask(&self.document.agent, "holdClick", vec![]).await
    }

    /// What came of the input that the gate was set for.
    pub async fn verdict(&mut self) -> Result<Outcome, Interruption> {
        match ask(&self.document.agent, "verdict", vec![self.occasion()]).await? {
            Outcome::Unseen if self.ask_other_frames("hasStopped").await => Ok(Outcome::Stopped),
            outcome => Ok(outcome),
        }
    }

    /// Tells whether any answered `true`. One that is slow to answer must not hold the action up.
    async fn ask_other_frames(&mut self, name: &str) -> bool {
        let renderers = self.tab.renderers();
        let others =
            self.watching.frames.iter().filter(|frame| frame.document.id != self.document.id);
        let answers = others.map(async |frame| {
            let agent = &frame.document.agent;
            let renderer =
                renderers.iter().find(|renderer| renderer.session.id() == agent.session().id())?;
            renderer.in_time(|| agent.call::<Option<bool>>(name, vec![])).await.ok()?
        });
        join_all(answers).await.contains(&Some(true))
    }
}

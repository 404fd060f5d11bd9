//! Carries out one of the core's ops, with the browser's own trusted input where it has any.

use std::sync::Arc;
use std::time::Duration;

use ace_cdp::Session;
use ace_core::action::aim::{Role, Spot};
use ace_core::action::{Op, Outcome};
use ace_core::engine::{Event, Ticket};
use ace_core::page::DocumentId;
use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::aim::drawn;
use super::watch::Watching;
use crate::agent::{Agent, Argument, Handle};
use crate::now_ms;
use crate::tab::{Document, Interruption, Tab, promptly};

/// The gate reports an event before the page's handlers run, but by another way than the browser
/// reports the dialog or the navigation that they cause.
const ARRIVAL_DEADLINE: Duration = Duration::from_millis(250);

/// How far the op's input has got.
pub(super) enum Progress {
    Unsent,
    /// No gate watches it.
    Sent,
    /// This tells whether the gate let it through.
    Gated(BoxFuture<'static, Option<bool>>),
}

pub(super) struct Performer<'a> {
    pub tab: &'a Tab,
    pub watching: &'a mut Watching,
    /// The place of the target's frame.
    pub frame: usize,
    pub document: Arc<Document>,
    pub spot: Spot,
    /// The modifier bits of the pointer's events.
    pub modifiers: u8,
    pub is_lead_up: bool,
    pub progress: Progress,
}

impl<'a> Performer<'a> {
    pub fn new(
        tab: &'a Tab,
        watching: &'a mut Watching,
        document: DocumentId,
        spot: Spot,
        modifiers: u8,
        is_lead_up: bool,
    ) -> Result<Self, Interruption> {
        let frame = watching.place_of(document)?;
        // Input goes to whatever document the frame has now.
        if !tab.state().has_document(document) {
            return Err(Interruption::Gone);
        }
        let document = watching.frames[frame].document.clone();
        Ok(Self {
            tab,
            watching,
            frame,
            document,
            spot,
            modifiers,
            is_lead_up,
            progress: Progress::Unsent,
        })
    }

    pub async fn perform(mut self, ticket: Ticket, op: Op) -> Result<Outcome, Interruption> {
        let tab = self.tab;
        tab.state().network.recorder.acts(now_ms());
        let outcome = tab.guard(self.run(op)).await;
        let Err(interruption) = &outcome else { return outcome };
        let arrival = match self.progress {
            Progress::Unsent => Some(false),
            Progress::Sent => {
                matches!(interruption, Interruption::Dialog | Interruption::Navigating)
                    .then_some(true)
            }
            Progress::Gated(arrival) => {
                tokio::time::timeout(ARRIVAL_DEADLINE, arrival).await.ok().flatten()
            }
        };
        if arrival != Some(false) {
            tab.state().tell(Event::Delivered { ticket, is_certain: arrival.is_some() });
        }
        outcome
    }

    async fn run(&mut self, op: Op) -> Result<Outcome, Interruption> {
        match op {
            Op::Show => {
                let outcome = self.act("show", json!(null)).await?;
                if outcome == Outcome::Scrolled {
                    drawn(&self.document.agent).await;
                }
                Ok(outcome)
            }
            Op::Reveal => self.act("reveal", json!(null)).await,
            Op::ScrollBy { x, y } => self.act("scrollBy", json!([x, y])).await,
            Op::Hover => self.hover().await,
            Op::Press { is_secondary, count } => self.press(is_secondary, count).await,
            Op::Release { is_secondary, count, is_guarded } => {
                self.release(is_secondary, count, is_guarded).await
            }
            Op::Grab => self.grab().await,
            Op::Carry { to } => self.carry(to).await,
            Op::Drop => self.end_drag(true).await,
            Op::Abandon => self.end_drag(false).await,
            Op::Wheel { x, y } => self.wheel(x, y).await,
            Op::OfferFiles(files) => self.offer_files(&files).await,
            Op::DropFiles(files) => self.drop_files(&files).await,
            Op::Focus => self.act("focus", json!(null)).await,
            Op::CaretToEnd => self.act("caretToEnd", json!(null)).await,
            Op::Commit => self.act("commit", json!(null)).await,
            Op::Key { press, guards_text, follows } => self.key(&press, guards_text, follows).await,
            Op::ReplaceText { text, at_once } => self.replace_text(&text, at_once).await,
            Op::SelectRange(ends) => self.select_range(ends).await,
            Op::Compose(text) => self.compose(&text).await,
            Op::Paste(text) => self.act("paste", json!(text)).await,
            // Each pointer op of the bridge shuts the frames around its own.
            Op::Shut => Ok(Outcome::Done),
            Op::ReadValue => self.act("readValue", json!(null)).await,
            Op::PickValue(value) => self.pick(json!(value)).await,
            Op::Select(options) => self.pick(json!(options)).await,
            Op::SetFiles(files) => self.set_files(files).await,
        }
    }

    pub async fn target(&mut self) -> Result<Option<Arc<Handle>>, Interruption> {
        let frame = &mut self.watching.frames[self.frame];
        let key = frame.loose_input.unwrap_or(frame.watch.node(Role::Target));
        Ok(frame.resolve(&[key]).await?.pop())
    }

    /// What the agent needs to know of every op.
    pub fn occasion(&self) -> Argument<'static> {
        Argument::Value(json!({"watch": self.watching.id, "isLeadUp": self.is_lead_up}))
    }

    /// An op that is one function of the agent's.
    async fn act(&mut self, name: &str, argument: Value) -> Result<Outcome, Interruption> {
        self.act_with(name, argument, &[]).await
    }

    pub async fn act_with(
        &mut self,
        name: &str,
        argument: Value,
        nodes: &[Arc<Handle>],
    ) -> Result<Outcome, Interruption> {
        let Some(target) = self.target().await? else { return Ok(Outcome::Gone) };
        self.progress = Progress::Sent;
        let mut arguments = vec![
            self.occasion(),
            Argument::Value(name.into()),
            Argument::of(&target),
            Argument::Value(argument),
        ];
        arguments.extend(nodes.iter().map(|node| Argument::of(node)));
        ask(&self.document.agent, "act", arguments).await
    }
}

pub(super) async fn ask<R: DeserializeOwned>(
    agent: &Agent,
    name: &str,
    arguments: Vec<Argument<'_>>,
) -> Result<R, Interruption> {
    let answer = agent.call(name, arguments);
    promptly(async { Ok(answer.await?) }).await
}

/// Queues the command at once.
pub(super) fn send(
    session: &Session,
    method: &str,
    params: Value,
) -> impl Future<Output = Result<(), Interruption>> + use<> {
    let answer = session.send(method, params);
    promptly(async { Ok(answer.await.map(drop)?) })
}

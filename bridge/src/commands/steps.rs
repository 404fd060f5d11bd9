//! Carries out the steps of the core's plan, with the browser's own trusted input.

use std::sync::Arc;

use ace_cdp::Session;
use ace_core::action::key::{self, Press};
use ace_core::action::{Plan, Step};
use ace_core::page::{Address, refusal};
use ace_core::wire::{Action, ActionParams, Refusal};
use serde_json::{Value, json};

use super::aim::{Aimer, Spot, ask, drawn, resolve, reveal};
use super::trail::Trail;
use crate::agent::{Agent, Argument, Handle};
use crate::tab::{Document, Interruption, Tab, promptly};

/// Why the steps ended early.
pub(super) enum Stop {
    Refused(Refusal),
    Interrupted(Interruption),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Interruption> for Stop {
    fn from(interruption: Interruption) -> Self {
        Self::Interrupted(interruption)
    }
}

pub(super) struct Performer {
    pub tab: Arc<Tab>,
    pub target: Address,
    pub spot: Option<Spot>,
    /// Where the button is held down.
    pub held: Option<[f32; 2]>,
    /// The document in which a pick is under way.
    picking: Option<Arc<Document>>,
    pub has_begun: bool,
    /// What the action is about may have reached the page; not just the hover or focus before it.
    pub is_delivered: bool,
    pub is_synthetic: bool,
}

impl Performer {
    pub fn new(tab: Arc<Tab>, target: Address) -> Self {
        Self {
            tab,
            target,
            spot: None,
            held: None,
            picking: None,
            has_begun: false,
            is_delivered: false,
            is_synthetic: false,
        }
    }

    /// Tells whether it had to scroll.
    pub async fn bring_into_view(&mut self, trail: &Trail, plan: &Plan) -> Result<bool, Stop> {
        if let Some(aim) = &plan.aim {
            let mut aimer = Aimer::new(trail, self.target.document, aim)?;
            self.spot = Some(aimer.find().await?);
            return Ok(aimer.has_scrolled);
        }
        if !matches!(plan.steps.first(), Some(Step::Focus { .. })) {
            return Ok(false);
        }
        let frame = trail.frame(self.target.document).ok_or_else(refusal::stale)?;
        let (agent, (key, node)) = (&frame.document.agent, resolve(frame, self.target.key).await?);
        let boxes: Vec<Value> = ask(agent, "boxes", vec![Argument::of(&node)]).await?;
        let is_out_of_view = boxes.len() < 2;
        if is_out_of_view {
            reveal(agent, key).await?;
            drawn(agent).await;
        }
        Ok(is_out_of_view)
    }

    pub async fn perform(
        &mut self,
        trail: &mut Trail,
        plan: &Plan,
        params: &ActionParams,
    ) -> Result<(), Stop> {
        self.has_begun = true;
        let frame = trail.frame(self.target.document).ok_or_else(refusal::stale)?;
        let (document, (key, node)) =
            (frame.document.clone(), resolve(frame, self.target.key).await?);
        let agent = &document.agent;
        let with_node = |value: Value| vec![Argument::Value(value), Argument::of(&node)];
        for (place, step) in plan.steps.iter().enumerate() {
            let leads_up =
                matches!(step, Step::Hover | Step::Focus { .. } | Step::CaretToEnd | Step::Drag);
            self.is_delivered |= !leads_up || place + 1 == plan.steps.len() && *step != Step::Drag;
            match step {
                Step::Hover => self.hover(trail, plan, params.action != Action::Mousemove).await?,
                Step::Click { is_secondary, count } => self.click(*is_secondary, *count).await?,
                Step::Drag => self.drag(trail, plan, params).await?,
                Step::Reveal => reveal(agent, key).await?,
                Step::Focus { strict } => {
                    if !ask::<bool>(agent, "focus", vec![Argument::of(&node)]).await? && *strict {
                        return Err(refusal::unfocusable().into());
                    }
                }
                Step::ReplaceText(text) => replace_text(agent, &node, text).await?,
                Step::PickValue(value) => self.pick(&document, with_node(json!(value))).await?,
                Step::Select(options) => self.pick(&document, with_node(json!(options))).await?,
                Step::CaretToEnd => ask(agent, "caretToEnd", vec![Argument::of(&node)]).await?,
                Step::Press(key) => press(agent.session(), key).await?,
                Step::Commit => ask(agent, "commit", vec![Argument::of(&node)]).await?,
                Step::ScrollBy { x, y } => ask(agent, "scrollBy", with_node(json!([x, y]))).await?,
                // The browser ignores an empty list.
                Step::SetFiles if params.files.as_ref().is_none_or(Vec::is_empty) => {
                    self.pick(&document, with_node(json!(""))).await?;
                }
                Step::SetFiles => {
                    let files = json!({"objectId": node.id(), "files": params.files});
                    send(agent.session(), "DOM.setFileInputFiles", files).await?;
                }
            }
        }
        Ok(())
    }

    /// Undoes what an interrupted step has left half done.
    pub fn finish(self) {
        if let Some(point) = self.held {
            drop(self.mouse("mouseReleased", point, "left", 1));
            drop(self.tab.session().send("Input.setInterceptDrags", json!({"enabled": false})));
        }
        if let Some(document) = self.picking {
            drop(document.agent.call::<bool>("endPick", vec![]));
        }
    }

    /// See `beginPick` in edit.js.
    async fn pick(
        &mut self,
        document: &Arc<Document>,
        arguments: Vec<Argument<'_>>,
    ) -> Result<(), Stop> {
        let agent = &document.agent;
        let Some(keys) = ask::<Option<Vec<String>>>(agent, "beginPick", arguments).await? else {
            return Ok(());
        };
        self.picking = Some(document.clone());
        for name in keys {
            press(agent.session(), &key::chord(&name)?).await?;
        }
        self.picking = None;
        self.is_synthetic = ask(agent, "endPick", vec![]).await?;
        Ok(())
    }
}

async fn replace_text(agent: &Agent, field: &Handle, text: &str) -> Result<(), Stop> {
    let is_editor: bool = ask(agent, "selectAll", vec![Argument::of(field)]).await?;
    if is_editor {
        drawn(agent).await;
    }
    send(agent.session(), "Input.insertText", json!({"text": text})).await?;
    if is_editor {
        drawn(agent).await;
    }
    match ask(agent, "wasCancelled", vec![Argument::Value(text.into()), Argument::of(field)])
        .await?
    {
        true => Err(refusal::cancelled().into()),
        false => Ok(()),
    }
}

/// Keys go to the frame's own session: the browser may not know yet that the frame has the focus.
async fn press(
    session: &Session,
    Press { key, code, key_code, text, modifiers }: &Press,
) -> Result<(), Stop> {
    let event = |kind: &str, text: &str| {
        let event = json!({
            "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code,
            "text": text, "unmodifiedText": text, "modifiers": modifiers,
        });
        send(session, "Input.dispatchKeyEvent", event)
    };
    let (down, up) =
        (event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", ""));
    down.await?;
    up.await
}

/// Queues the command at once.
pub(super) fn send(
    session: &Session,
    method: &str,
    params: Value,
) -> impl Future<Output = Result<(), Stop>> + use<> {
    let answer = session.send(method, params);
    async { Ok(promptly(async { Ok(answer.await.map(drop)?) }).await?) }
}

//! Carries out the steps of the core's plan, with the browser's own trusted input.

use std::sync::Arc;

use ace_client::cdp::Session;
use ace_core::action::key::{self, Press};
use ace_core::action::{Plan, Step};
use ace_core::page::{Address, refusal};
use ace_core::wire::{Action, ActionParams, Refusal};
use serde_json::{Value, json};

use super::aim::{Aimer, Spot, ask, drawn, resolve, reveal};
use super::trail::Trail;
use crate::agent::{Agent, Argument, Handle};
use crate::tab::{Interruption, Tab, promptly};

/// Tries at getting the pointer onto a node that moves, or that hovering covers.
const MOST_HOVERS: usize = 4;
/// Past the distance at which a press becomes a drag.
const DRAG_START: f32 = 8.0;
const DRAG_MOVES: u8 = 4;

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
    tab: Arc<Tab>,
    target: Address,
    spot: Option<Spot>,
    /// Where the button is held down.
    held: Option<[f32; 2]>,
    /// The document in which a pick is under way.
    picking: Option<Arc<crate::tab::Document>>,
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

    fn mouse(
        &self,
        kind: &str,
        [x, y]: [f32; 2],
        button: &str,
        count: u8,
    ) -> impl Future<Output = Result<(), Stop>> + use<> {
        let buttons = match (kind, button) {
            ("mouseReleased", _) | (_, "none") => 0,
            (_, "right") => 2,
            _ => 1,
        };
        let force = if buttons == 0 { 0.0 } else { 0.5 };
        let event = json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count, "force": force});
        send(self.tab.session(), "Input.dispatchMouseEvent", event)
    }

    /// With `presses`, makes sure that a press now would reach the target.
    async fn hover(&mut self, trail: &Trail, plan: &Plan, presses: bool) -> Result<(), Stop> {
        let Some(aim) = &plan.aim else { return Ok(()) };
        let mut aimer = Aimer::new(trail, self.target.document, aim)?;
        for _ in 0..MOST_HOVERS {
            let spot = match self.spot.take() {
                Some(spot) => spot,
                None => aimer.find().await?,
            };
            self.mouse("mouseMoved", spot.in_page, "none", 0).await?;
            if !presses || aimer.confirms(spot).await? {
                self.spot = Some(spot);
                return Ok(());
            }
            aimer.await_drawing().await;
        }
        Err(aimer.refusal())
    }

    async fn click(&self, is_secondary: bool, count: u8) -> Result<(), Stop> {
        let point = self.spot.ok_or_else(refusal::stale)?.in_page;
        let button = if is_secondary { "right" } else { "left" };
        let (down, up) = (
            self.mouse("mousePressed", point, button, count),
            self.mouse("mouseReleased", point, button, count),
        );
        down.await?;
        up.await
    }

    /// The browser hands an HTML drag over instead of starting the system's; any other is just the pointer.
    async fn drag(
        &mut self,
        trail: &mut Trail,
        plan: &Plan,
        params: &ActionParams,
    ) -> Result<(), Stop> {
        let goal = params.to_id.and_then(|id| Some((id, self.tab.ids().address(id)?)));
        let (goal_id, goal) = goal.ok_or_else(refusal::stale)?;
        let watch = trail.watch(goal.document).ok_or_else(refusal::stale)?;
        let goal_aim = watch
            .plan(goal.key, &ActionParams::new(goal_id, Action::Mousemove))
            .1?
            .aim
            .unwrap_or_default();
        self.hover(trail, plan, true).await?;
        let from = self.spot.ok_or_else(refusal::stale)?.in_page;
        let mut aimer = Aimer::new(trail, goal.document, &goal_aim)?;
        // What is dragged may come to cover the goal, so that is aimed at first if it can be.
        let in_view = aimer.find_in_view().await?;

        let session = self.tab.session().clone();
        let mut events = session.events();
        send(&session, "Input.setInterceptDrags", json!({"enabled": true})).await?;
        (self.held, self.is_delivered) = (Some(from), true);
        self.mouse("mousePressed", from, "left", 1).await?;
        self.mouse("mouseMoved", [from[0] + DRAG_START, from[1] + DRAG_START], "left", 0).await?;
        let to = match aimer.find_in_view().await?.or(in_view) {
            Some(spot) => spot.in_page,
            None => aimer.find().await?.in_page,
        };
        let mut data = None;
        for step in (1..=DRAG_MOVES).chain([DRAG_MOVES]) {
            while let Some(event) = events.try_next() {
                data = data
                    .or((event.method == "Input.dragIntercepted")
                        .then(|| event.params["data"].clone()));
            }
            if data.is_some() {
                break;
            }
            let along = |axis: usize| {
                from[axis] + (to[axis] - from[axis]) * f32::from(step) / f32::from(DRAG_MOVES)
            };
            self.mouse("mouseMoved", [along(0), along(1)], "left", 0).await?;
        }
        if let Some(data) = data {
            for kind in ["dragEnter", "dragOver", "drop"] {
                send(
                    &session,
                    "Input.dispatchDragEvent",
                    json!({"type": kind, "x": to[0], "y": to[1], "data": data}),
                )
                .await?;
            }
        }
        self.held = None;
        let released = self.mouse("mouseReleased", to, "left", 1);
        drop(session.send("Input.setInterceptDrags", json!({"enabled": false})));
        released.await
    }

    /// See `beginPick` in edit.js.
    async fn pick(
        &mut self,
        document: &Arc<crate::tab::Document>,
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
fn send(
    session: &Session,
    method: &str,
    params: Value,
) -> impl Future<Output = Result<(), Stop>> + use<> {
    let answer = session.send(method, params);
    async { Ok(promptly(async { Ok(answer.await.map(drop)?) }).await?) }
}

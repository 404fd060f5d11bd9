//! The steps that use the mouse.

use ace_core::action::Plan;
use ace_core::page::refusal;
use ace_core::wire::{Action, ActionParams};
use serde_json::json;

use super::aim::Aimer;
use super::steps::{Performer, Stop, send};
use super::trail::Trail;

/// Tries at getting the pointer onto a node that moves, or that hovering covers.
const MOST_HOVERS: usize = 4;
/// Past the distance at which a press becomes a drag.
const DRAG_START: f32 = 8.0;
const DRAG_MOVES: u8 = 4;

impl Performer {
    pub fn mouse(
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
    pub async fn hover(&mut self, trail: &Trail, plan: &Plan, presses: bool) -> Result<(), Stop> {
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

    pub async fn click(&self, is_secondary: bool, count: u8) -> Result<(), Stop> {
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
    pub async fn drag(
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
}

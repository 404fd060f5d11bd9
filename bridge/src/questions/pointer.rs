//! The ops that use the mouse.

use ace_cdp::Events;
use ace_core::action::Outcome;
use ace_core::scene::Point;
use serde_json::{Value, json};

use super::perform::{Performer, Progress, send};
use super::watch::Watching;
use crate::tab::{Interruption, Tab};

/// The browser hands an HTML drag over instead of starting the system's. Any other is just the pointer.
#[derive(Default)]
pub(super) enum Drag {
    #[default]
    None,
    /// The button is down, and these will tell if an HTML drag begins.
    Awaited(Events),
    Html {
        data: Value,
        has_entered: bool,
    },
}

fn button(is_secondary: bool) -> &'static str {
    if is_secondary { "right" } else { "left" }
}

fn mouse(
    tab: &Tab,
    modifiers: u8,
    kind: &str,
    Point { x, y }: Point,
    button: &str,
    count: u8,
) -> impl Future<Output = Result<(), Interruption>> + use<> {
    let buttons = match (kind, button) {
        ("mouseReleased", _) | (_, "none") => 0,
        (_, "right") => 2,
        _ => 1,
    };
    let force = if buttons == 0 { 0.0 } else { 0.5 };
    let event = json!({
        "type": kind, "x": x, "y": y, "modifiers": modifiers,
        "button": button, "buttons": buttons, "clickCount": count, "force": force,
    });
    send(tab.session(), "Input.dispatchMouseEvent", event)
}

fn drag_event(
    tab: &Tab,
    modifiers: u8,
    kind: &str,
    Point { x, y }: Point,
    data: &Value,
) -> impl Future<Output = Result<(), Interruption>> + use<> {
    send(
        tab.session(),
        "Input.dispatchDragEvent",
        json!({"type": kind, "x": x, "y": y, "modifiers": modifiers, "data": data}),
    )
}

fn dragged(files: &[String]) -> Value {
    const COPY: u8 = 1;
    json!({"items": [], "files": files, "dragOperationsMask": COPY})
}

impl Watching {
    /// Ends a press or a drag that was cut short, with no `drop`.
    pub fn let_go(&mut self, tab: &Tab) {
        let (held, drag) = (self.held.take(), std::mem::take(&mut self.drag));
        if let Some((point, is_secondary)) = held {
            if let Drag::Html { data, .. } = &drag {
                drop(drag_event(tab, 0, "dragCancel", point, data));
            }
            drop(mouse(tab, 0, "mouseReleased", point, button(is_secondary), 0));
        }
        if !matches!(drag, Drag::None) {
            drop(tab.session().send("Input.setInterceptDrags", json!({"enabled": false})));
        }
    }
}

impl Performer<'_> {
    pub async fn hover(&mut self) -> Result<Outcome, Interruption> {
        if !self.is_lead_up
            && let Some(outcome) = self.guard_pointer("move").await?
        {
            return Ok(outcome);
        }
        mouse(self.tab, self.modifiers, "mouseMoved", self.spot.in_page, "none", 0).await?;
        match if self.is_lead_up { Outcome::Done } else { self.verdict().await? } {
            // A move that another frame has got does no harm.
            Outcome::Unseen => self.stopped().await,
            outcome => Ok(outcome),
        }
    }

    /// The browser may not know yet where a cross-site frame is, and learns that with the next frame.
    async fn stopped(&mut self) -> Result<Outcome, Interruption> {
        if self.watching.frames.len() > 1 {
            super::aim::drawn(&self.watching.frames[0].document.agent).await;
        }
        Ok(Outcome::Stopped)
    }

    pub async fn press(&mut self, is_secondary: bool, count: u8) -> Result<Outcome, Interruption> {
        if let Some(outcome) = self.guard_pointer("press").await? {
            return Ok(outcome);
        }
        let point = self.spot.in_page;
        self.watching.held = Some((point, is_secondary));
        mouse(self.tab, self.modifiers, "mousePressed", point, button(is_secondary), count).await?;
        let outcome = self.verdict().await?;
        if outcome != Outcome::Stopped {
            return Ok(outcome);
        }
        // The gate that has stopped the press stops this too.
        self.watching.held = None;
        mouse(self.tab, self.modifiers, "mouseReleased", point, button(is_secondary), 0).await?;
        self.stopped().await
    }

    pub async fn release(
        &mut self,
        is_secondary: bool,
        count: u8,
        is_guarded: bool,
    ) -> Result<Outcome, Interruption> {
        // The gate has stopped an earlier try at it.
        if self.watching.held.is_none() {
            return Ok(Outcome::Stopped);
        }
        if count == 0 {
            self.hold_click().await?;
        }
        if !is_guarded {
            self.progress = Progress::Sent;
        } else if let Some(outcome) = self.guard_pointer("release").await? {
            return Ok(outcome);
        }
        self.watching.held = None;
        mouse(
            self.tab,
            self.modifiers,
            "mouseReleased",
            self.spot.in_page,
            button(is_secondary),
            count,
        )
        .await?;
        if is_guarded { self.verdict().await } else { Ok(Outcome::Done) }
    }

    pub async fn wheel(&mut self, delta_x: f32, delta_y: f32) -> Result<Outcome, Interruption> {
        let Point { x, y } = self.spot.in_page;
        let event = json!({
            "type": "mouseWheel", "x": x, "y": y, "modifiers": self.modifiers,
            "deltaX": delta_x, "deltaY": delta_y,
        });
        self.progress = Progress::Sent;
        send(self.tab.session(), "Input.dispatchMouseEvent", event).await.map(|()| Outcome::Done)
    }

    pub async fn offer_files(&mut self, files: &[String]) -> Result<Outcome, Interruption> {
        if let Some(outcome) = self.guard_pointer("offer").await? {
            return Ok(outcome);
        }
        // An overlay that comes up for the drop is entered by the first `dragover`.
        for kind in ["dragEnter", "dragOver", "dragOver"] {
            drag_event(self.tab, self.modifiers, kind, self.spot.in_page, &dragged(files)).await?;
        }
        self.verdict().await
    }

    pub async fn drop_files(&mut self, files: &[String]) -> Result<Outcome, Interruption> {
        self.progress = Progress::Sent;
        let kind = if files.is_empty() { "dragCancel" } else { "drop" };
        drag_event(self.tab, self.modifiers, kind, self.spot.in_page, &dragged(files))
            .await
            .map(|()| Outcome::Done)
    }

    pub async fn grab(&mut self) -> Result<Outcome, Interruption> {
        self.watching.drag = Drag::Awaited(self.tab.session().events());
        send(self.tab.session(), "Input.setInterceptDrags", json!({"enabled": true})).await?;
        self.press(false, 1).await
    }

    /// The data of the HTML drag, if one has begun, and whether the page has seen it enter.
    fn html_drag(&mut self) -> Option<(Value, bool)> {
        if let Drag::Awaited(events) = &mut self.watching.drag
            && let Some(begun) = std::iter::from_fn(|| events.try_next())
                .find(|event| event.method == "Input.dragIntercepted")
        {
            self.watching.drag =
                Drag::Html { data: begun.params["data"].clone(), has_entered: false };
        }
        match &mut self.watching.drag {
            Drag::Html { data, has_entered } => {
                Some((data.clone(), std::mem::replace(has_entered, true)))
            }
            _ => None,
        }
    }

    pub async fn carry(&mut self, to: Point) -> Result<Outcome, Interruption> {
        (self.progress, self.watching.held) = (Progress::Sent, Some((to, false)));
        match self.html_drag() {
            Some((data, has_entered)) => {
                drag_event(
                    self.tab,
                    self.modifiers,
                    if has_entered { "dragOver" } else { "dragEnter" },
                    to,
                    &data,
                )
                .await?
            }
            None => mouse(self.tab, self.modifiers, "mouseMoved", to, "left", 0).await?,
        }
        Ok(Outcome::Done)
    }

    pub async fn end_drag(&mut self, drops: bool) -> Result<Outcome, Interruption> {
        let point = self.spot.in_page;
        self.progress = Progress::Sent;
        if !drops {
            self.hold_click().await?;
        }
        let html = self.html_drag();
        if let Some((data, _)) = &html {
            for kind in if drops { &["dragOver", "drop"][..] } else { &["dragCancel"] } {
                drag_event(self.tab, self.modifiers, kind, point, data).await?;
            }
        }
        self.watching.held = None;
        let released = mouse(self.tab, self.modifiers, "mouseReleased", point, "left", 1);
        self.watching.let_go(self.tab);
        released.await.map(|()| Outcome::Done)
    }
}

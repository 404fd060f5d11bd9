//! Many sessions on a tab, over the one that the browser gives an extension.

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::grant::Lapse;
use super::hub::{Hub, parse};
use super::line::Outcome;
use super::messages::Task;
use super::terms;
use super::visit::{Caller, Side, Visit, VisitId};
use crate::session::Rejection;

/// One session of the bridge's or the agent's, on a tab or on a frame or worker in it.
#[derive(Clone)]
pub(super) struct Seat {
    pub id: String,
    pub side: Side,
    /// The tab's target id.
    pub tab: String,
    /// The browser's session; `None` for the tab's own.
    inner: Option<String>,
    parent: Option<String>,
    info: Value,
    follows_frames: bool,
    holds_requests: bool,
    /// Its target waits until every such seat has let it run.
    holds_start: bool,
}

impl Visit {
    /// Gives the session's id.
    fn seat(&mut self, side: Side, tab: &str, parent: Option<String>, attached: &Value) -> String {
        let inner = attached["sessionId"].as_str().map(str::to_owned);
        self.last_seat += 1;
        let id = inner
            .clone()
            .filter(|_| side == Side::Bridge)
            .unwrap_or(format!("seat-{}", self.last_seat));
        let (info, holds_start) =
            (attached["targetInfo"].clone(), attached["waitingForDebugger"] == true);
        let news = json!({"sessionId": id, "targetInfo": info, "waitingForDebugger": holds_start});
        self.tell(side, parent.as_deref(), "Target.attachedToTarget", &news);
        let (tab, follows_frames) = (tab.to_owned(), side == Side::Bridge);
        self.seats.push(Seat {
            id: id.clone(),
            side,
            tab,
            inner,
            parent,
            info,
            follows_frames,
            holds_requests: false,
            holds_start,
        });
        id
    }

    /// With the seats below them.
    fn unseat(&mut self, is_ended: impl Fn(&Seat) -> bool) -> Vec<Seat> {
        let mut ended: Vec<Seat> = Vec::new();
        for seat in std::mem::take(&mut self.seats) {
            let is_orphan = ended.iter().any(|gone| Some(&gone.id) == seat.parent.as_ref());
            if is_orphan || is_ended(&seat) { &mut ended } else { &mut self.seats }.push(seat);
        }
        for seat in ended.iter().rev() {
            let news = json!({"sessionId": seat.id, "targetId": seat.info["targetId"]});
            self.tell(seat.side, seat.parent.as_deref(), "Target.detachedFromTarget", &news);
        }
        ended
    }

    fn seats_at<'a>(
        &'a self,
        tab: &'a str,
        inner: &'a Option<String>,
    ) -> impl Iterator<Item = &'a Seat> {
        self.seats.iter().filter(move |seat| seat.tab == tab && seat.inner == *inner)
    }
}

impl Hub {
    fn holder_of(&mut self, tab: &str) -> Option<&mut Visit> {
        let holder = self.find(tab)?.0.holder?;
        self.visits.get_mut(&holder)
    }

    /// The debugger comes with the bridge's seat, and goes with it.
    pub fn seat_bridge(&mut self, tab: &str) -> Option<()> {
        let info = self.find(tab).map(|(grant, tab)| grant.target_info(tab))?;
        let visit =
            self.holder_of(tab).filter(|visit| visit.seats_at(tab, &None).next().is_none())?;
        visit.seat(Side::Bridge, tab, None, &json!({"targetInfo": info}));
        self.forget_lapse(tab);
        // The extension obeys only for the tabs that it has been shown.
        self.show();
        // A barred page refuses to be left too, and its old session would not tell of its frames.
        self.order(tab, Task::Detach, |_, _| {});
        let target_id = tab.to_owned();
        self.order(tab, Task::Attach, move |hub, outcome| match outcome {
            Err(cause) if !cause.contains("already attached") => {
                hub.withdraw(&target_id, Lapse::Barred(cause))
            }
            _ => {}
        });
        Some(())
    }

    pub fn seat_agent(&mut self, tab: &str) -> Option<String> {
        self.seat_bridge(tab);
        let info = self.find(tab).map(|(grant, tab)| grant.target_info(tab))?;
        Some(self.holder_of(tab)?.seat(Side::Agent, tab, None, &json!({"targetInfo": info})))
    }

    pub fn unseat(&mut self, tab: &str) {
        if self.holder_of(tab).is_some_and(|visit| !visit.unseat(|seat| seat.tab == tab).is_empty())
        {
            self.order(tab, Task::Detach, |_, _| {});
        }
    }

    /// Nothing may go on waiting for a session that has left.
    pub fn leave_seat(&mut self, visit: VisitId, id: &Value) -> Option<()> {
        for seat in
            self.visits.get_mut(&visit)?.unseat(|seat| seat.side == Side::Agent && seat.id == *id)
        {
            let others: Vec<_> =
                self.visits.get(&visit)?.seats_at(&seat.tab, &seat.inner).cloned().collect();
            if seat.holds_requests && !others.iter().any(|other| other.holds_requests) {
                self.send_at(&seat, "Fetch.disable", json!({}), |_, _| {});
            }
            if seat.holds_start && !others.iter().any(|other| other.holds_start) {
                self.send_at(&seat, "Runtime.runIfWaitingForDebugger", json!({}), |_, _| {});
            }
        }
        Some(())
    }

    pub fn pass_event(
        &mut self,
        tab: &str,
        inner: Option<String>,
        method: &str,
        params: &RawValue,
    ) -> Option<()> {
        let visit = self.holder_of(tab)?;
        let seats: Vec<_> = visit
            .seats_at(tab, &inner)
            .map(|seat| (seat.side, seat.id.clone(), seat.follows_frames, seat.holds_requests))
            .collect();
        for (side, id, follows_frames, holds_requests) in seats {
            match method {
                "Target.attachedToTarget" => {
                    let attached = parse(params);
                    if follows_frames
                        && (side == Side::Bridge || attached["targetInfo"]["type"] == "iframe")
                    {
                        visit.seat(side, tab, Some(id), &attached);
                    }
                }
                "Target.detachedFromTarget" => {
                    let ended = &parse(params)["sessionId"];
                    visit.unseat(|seat| seat.inner.as_ref().is_some_and(|inner| ended == inner));
                }
                "Fetch.requestPaused" if holds_requests => {
                    visit.tell(side, Some(&id), method, &terms::paused_request(&parse(params)));
                }
                _ if side == Side::Bridge => visit.tell(side, Some(&id), method, params),
                _ => {}
            }
        }
        Some(())
    }

    /// A command on one of the caller's sessions.
    pub fn obey_at_seat(&mut self, caller: Caller, method: &str, params: Value) -> Option<()> {
        let visit = self.visits.get_mut(&caller.visit)?;
        let is_own = |seat: &&mut Seat| {
            seat.side == caller.side && Some(&seat.id) == caller.session.as_ref()
        };
        let Some(own) = visit.seats.iter_mut().find(is_own) else {
            return self.reply(&caller, Err(Rejection::no_session()));
        };
        own.holds_requests |= method == "Fetch.enable";
        let seat = own.clone();
        let (method, params) = match (method, caller.side) {
            ("Runtime.runIfWaitingForDebugger", _) => {
                own.holds_start = false;
                if visit.seats_at(&seat.tab, &seat.inner).any(|other| other.holds_start) {
                    return self.reply(&caller, Ok(json!({})));
                }
                (method, json!({}))
            }
            (_, Side::Bridge) => (method, params),
            ("Target.setAutoAttach", _) => {
                own.follows_frames = true;
                let is_frame =
                    |child: &&Seat| child.side == Side::Bridge && child.info["type"] == "iframe";
                let above = visit
                    .seats_at(&seat.tab, &seat.inner)
                    .find(|own| own.side == Side::Bridge)?
                    .id
                    .clone();
                let frames = visit
                    .seats
                    .iter()
                    .filter(is_frame)
                    .filter(|child| child.parent.as_ref() == Some(&above));
                for frame in frames.cloned().collect::<Vec<_>>() {
                    let attached = json!({"sessionId": frame.inner, "targetInfo": frame.info});
                    visit.seat(Side::Agent, &seat.tab, Some(seat.id.clone()), &attached);
                }
                return self.reply(&caller, Ok(json!({})));
            }
            // A frame can be read wherever it is, so it must not be sent to a site of the agent's choice.
            ("Page.navigate", _) if seat.inner.is_some() => {
                return self.reply(&caller, Err(Rejection::forbidden(terms::NO_CDP)));
            }
            _ => match terms::command(method, &params) {
                Ok(Some(command)) => command,
                Ok(None) => return self.reply(&caller, Ok(json!({}))),
                Err(refusal) => return self.reply(&caller, Err(Rejection::forbidden(refusal))),
            },
        };
        let grant = self.grant_of(&seat.tab)?;
        match method {
            "Page.navigate" => grant.note_action("Opened an address".into()),
            "Page.reload" => grant.note_action("Reloaded the page".into()),
            "Page.navigateToHistoryEntry" => grant.note_action("Went back or forward".into()),
            "Page.captureScreenshot" => grant.note_look("Took a picture"),
            _ => {}
        }
        if method == "Page.navigate" && !grant.allows(params["url"].as_str().unwrap_or_default()) {
            // Back skips a page that was left without a gesture, and the person will want it.
            let gesture = json!({"expression": "", "userGesture": true});
            self.send_at(&seat, "Runtime.evaluate", gesture, |_, _| {});
        }
        let (name, own) = (method.to_owned(), seat.clone());
        self.send_at(&seat, method, params, move |hub, outcome| {
            _ = hub.pass_answer(&caller, &own, &name, outcome)
        });
        Some(())
    }

    fn pass_answer(
        &mut self,
        caller: &Caller,
        seat: &Seat,
        method: &str,
        outcome: Outcome,
    ) -> Option<()> {
        if let (Ok(tree), "Page.getFrameTree") = (&outcome, method) {
            self.note_frame(&seat.tab, &parse(tree)["frameTree"]["frame"]);
        }
        // What arrives after the tab was withdrawn may be of another site.
        let visit = self
            .visits
            .get(&caller.visit)
            .filter(|visit| visit.seats.iter().any(|own| own.id == seat.id))?;
        match outcome {
            Ok(result) if caller.side == Side::Bridge => visit.answer(caller, "result", &result),
            Ok(result) => visit.answer(
                caller,
                "result",
                &terms::answer(method, parse(&result), self.find(&seat.tab)?.0),
            ),
            // The browser's own error comes as JSON.
            Err(cause) => {
                match cause.parse::<Value>().ok().filter(|error| error["code"].is_i64()) {
                    Some(error) => visit.answer(caller, "error", &error),
                    // The session stays, but the browser refuses every command on it.
                    None if cause.contains("chrome-extension://") => {
                        self.withdraw(&seat.tab, Lapse::Barred(cause))
                    }
                    None => visit.answer(caller, "error", &Rejection::failed(cause)),
                }
            }
        }
        Some(())
    }

    fn send_at(
        &mut self,
        seat: &Seat,
        method: &str,
        params: Value,
        then: impl FnOnce(&mut Self, Outcome) + Send + 'static,
    ) {
        self.order(
            &seat.tab,
            Task::Send { session_id: seat.inner.clone(), method: method.into(), params },
            then,
        );
    }
}

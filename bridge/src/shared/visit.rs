//! One agent's connection. To it and to its bridge, the hub is a browser that has only the shared tabs.

use ace_cdp::sharing::{END_ALL, INTRODUCE};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::grant::{Grant, Lapse, Lent};
use super::hub::Hub;
use super::messages::{Described, Task};
use super::seats::Seat;
use super::terms::NO_CDP;
use crate::session::Rejection;

const LONGEST_NAME: usize = 60;

pub(super) type VisitId = u64;

/// The bridge may send anything to a tab, and the agent only what the terms allow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Bridge,
    Agent,
}

pub(super) struct Visit {
    pub name: String,
    /// By side.
    links: [UnboundedSender<String>; 2],
    hears_of_tabs: bool,
    /// A parent comes before its children.
    pub seats: Vec<Seat>,
    pub last_seat: u64,
}

/// Where a command's answer goes.
pub(super) struct Caller {
    pub visit: VisitId,
    pub side: Side,
    pub session: Option<String>,
    id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Command {
    id: i64,
    method: String,
    #[serde(default)]
    params: Value,
    session_id: Option<String>,
}

impl Visit {
    pub fn new(links: [UnboundedSender<String>; 2]) -> Self {
        Self {
            name: "a program".into(),
            links,
            hears_of_tabs: false,
            seats: Vec::new(),
            last_seat: 0,
        }
    }

    pub fn tell(
        &self,
        side: Side,
        session: Option<&str>,
        method: &str,
        params: &(impl Serialize + ?Sized),
    ) {
        self.write(side, format!(r#""method":{}"#, json!(method)), "params", params, session);
    }

    pub fn answer(&self, caller: &Caller, field: &str, body: &impl Serialize) {
        self.write(
            caller.side,
            format!(r#""id":{}"#, caller.id),
            field,
            body,
            caller.session.as_deref(),
        );
    }

    /// In Chromium's order, which the relay relies on.
    fn write(
        &self,
        side: Side,
        lead: String,
        field: &str,
        body: &(impl Serialize + ?Sized),
        session: Option<&str>,
    ) {
        let body = serde_json::to_string(body).unwrap_or_default();
        let session =
            session.map(|id| format!(r#","sessionId":{}"#, json!(id))).unwrap_or_default();
        _ = self.links[side as usize].send(format!(r#"{{{lead},"{field}":{body}{session}}}"#));
    }
}

impl Hub {
    pub fn obey(&mut self, visit: VisitId, side: Side, command: &str) -> Option<()> {
        let Command { id, method, params, session_id } = serde_json::from_str(command).ok()?;
        let caller = Caller { visit, side, session: session_id, id };
        if caller.session.is_some() {
            return self.obey_at_seat(caller, &method, params);
        }
        let target_id = params["targetId"].as_str().unwrap_or_default();
        let is_offered = |grant: &&Grant| grant.is_offered_to(visit);
        let result = match &*method {
            INTRODUCE => {
                let name = params["name"].as_str().unwrap_or_default().chars().take(LONGEST_NAME);
                self.visits.get_mut(&visit)?.name = name.collect();
                Ok(json!({}))
            }
            END_ALL => {
                self.end_grants(|_| Some(Lapse::Stopped));
                Ok(json!({}))
            }
            "Browser.getVersion" => {
                let agent = self.lines.values().next().map_or("", |line| &line.user_agent);
                Ok(
                    json!({"product": agent.split(' ').find(|part| part.contains("Chrome/")), "userAgent": agent}),
                )
            }
            "Target.getTargets" => {
                let grants = self.grants.iter().filter(is_offered);
                let tabs =
                    grants.flat_map(|grant| grant.tabs.iter().map(|tab| grant.target_info(tab)));
                Ok(json!({"targetInfos": tabs.collect::<Vec<_>>()}))
            }
            "Target.getBrowserContexts" => Ok(json!({"browserContextIds": []})),
            // This is how a client learns why its session has ended.
            "Target.getTargetInfo" => match (self.lapse_of(target_id), self.find(target_id)) {
                (Some(lapse), _) => Err(Rejection::forbidden(lapse)),
                (_, Some((grant, tab))) if is_offered(&grant) => {
                    Ok(json!({"targetInfo": grant.target_info(tab)}))
                }
                _ => Err(Rejection::no_session()),
            },
            "Target.attachToTarget" => self
                .claim(visit, target_id)
                .map(|()| json!({"sessionId": self.seat_agent(target_id)})),
            "Target.detachFromTarget" => {
                self.leave_seat(visit, &params["sessionId"]);
                Ok(json!({}))
            }
            "Target.setDiscoverTargets" => {
                self.visits.get_mut(&visit)?.hears_of_tabs = params["discover"] == true;
                Ok(json!({}))
            }
            "Target.createTarget" if params["url"] == "about:blank" => {
                return self.open_tab(caller);
            }
            "Target.closeTarget" => return self.close_tab(caller, target_id),
            // No request or tab of the whole browser is to be had.
            "Fetch.enable" | "Target.setAutoAttach" => Ok(json!({})),
            _ => Err(Rejection::forbidden(NO_CDP)),
        };
        self.reply(&caller, result)
    }

    pub fn reply(&self, caller: &Caller, result: Result<Value, Rejection>) -> Option<()> {
        let visit = self.visits.get(&caller.visit)?;
        match result {
            Ok(result) => visit.answer(caller, "result", &result),
            Err(rejection) => visit.answer(caller, "error", &rejection),
        }
        Some(())
    }

    /// The agent has gone. Its tabs stay shared, for the next.
    pub fn end_visit(&mut self, visit: VisitId) {
        let held = self.grants.iter().filter(|grant| grant.holder == Some(visit));
        for tab in
            held.flat_map(|grant| &grant.tabs).map(|tab| tab.target_id.clone()).collect::<Vec<_>>()
        {
            self.unseat(&tab);
        }
        self.grants.iter_mut().filter(|grant| grant.holder == Some(visit)).for_each(Grant::release);
        self.visits.remove(&visit);
    }

    /// A grant has one session at a time.
    fn claim(&mut self, visit: VisitId, target_id: &str) -> Result<(), Rejection> {
        match self.find(target_id).filter(|(grant, _)| grant.is_offered_to(visit)) {
            Some((grant, tab)) if !grant.allows(&tab.address) => {
                Err(Rejection::forbidden(Lapse::Suspended))
            }
            Some(_) => {
                self.grant_of(target_id).into_iter().for_each(|grant| grant.holder = Some(visit));
                Ok(())
            }
            None => Err(self.lapse_of(target_id).map_or_else(
                || Rejection::forbidden("no such tab is shared; list the tabs"),
                Rejection::forbidden,
            )),
        }
    }

    fn open_tab(&mut self, caller: Caller) -> Option<()> {
        let with = |holder| -> Vec<_> {
            self.grants.iter().filter(|grant| grant.holder == holder).collect()
        };
        let grant = match (&with(Some(caller.visit))[..], &with(None)[..]) {
            ([.., grant], _) | ([], [grant]) if grant.has_room() => {
                Ok(grant.tabs[0].target_id.clone())
            }
            ([_, ..], _) | ([], [_]) => Err("so many tabs are open; close one"),
            ([], []) => {
                Err("no tab is shared, or another session has it; ask the person to share one")
            }
            _ => Err("several tabs are shared; switch to the one to open a tab from"),
        };
        let beside = match grant {
            Ok(beside) => beside,
            Err(refusal) => return self.reply(&caller, Err(Rejection::forbidden(refusal))),
        };
        self.grant_of(&beside)?.holder = Some(caller.visit);
        self.order(&beside.clone(), Task::Open, move |hub, outcome| {
            let made = outcome.and_then(|made| {
                serde_json::from_str::<Described>(made.get()).map_err(|error| error.to_string())
            });
            let result = made.map_err(Rejection::failed).and_then(|made| {
                let grant =
                    hub.grant_of(&beside).ok_or_else(|| Rejection::forbidden(Lapse::Stopped))?;
                let result = json!({"targetId": made.target_id});
                grant.tabs.push(Lent { address: String::new(), ..made.into() });
                grant.note_look("Opened a tab");
                Ok(result)
            });
            hub.reply(&caller, result);
        });
        Some(())
    }

    fn close_tab(&mut self, caller: Caller, target_id: &str) -> Option<()> {
        let grant = self
            .find(target_id)
            .map(|(grant, _)| grant)
            .filter(|grant| grant.holder == Some(caller.visit));
        if grant.is_none_or(|grant| grant.tabs[0].target_id == target_id) {
            return self.reply(
                &caller,
                Err(Rejection::forbidden(
                    "only the person closes a tab that the agent has not opened",
                )),
            );
        }
        let closed = target_id.to_owned();
        self.order(target_id, Task::Close, move |hub, outcome| {
            let is_gone = outcome.is_ok() || hub.find(&closed).is_none();
            let result =
                if is_gone { Ok(json!({"success": true})) } else { outcome.map(|_| json!({})) };
            hub.reply(&caller, result.map_err(Rejection::failed));
            if is_gone {
                hub.note_closed(&closed);
            }
        });
        Some(())
    }

    /// The bridge must hear of it to put it in the receipt, even if it is suspended from the start.
    pub fn announce_popup(&mut self, target_id: &str) {
        self.seat_bridge(target_id);
        if self.find(target_id).is_some_and(|(grant, tab)| !grant.allows(&tab.address)) {
            self.withdraw(target_id, Lapse::Suspended);
        }
        self.announce("Target.targetCreated", target_id);
    }

    pub fn announce_change(&self, target_id: &str) {
        self.announce("Target.targetInfoChanged", target_id);
    }

    pub fn announce_end(&self, target_id: &str) {
        self.announce("Target.targetDestroyed", target_id);
    }

    fn announce(&self, event: &str, target_id: &str) -> Option<()> {
        let (grant, tab) = self.find(target_id)?;
        let visit = self.visits.get(&grant.holder?).filter(|visit| visit.hears_of_tabs)?;
        visit.tell(
            Side::Agent,
            None,
            event,
            &json!({"targetId": target_id, "targetInfo": grant.target_info(tab)}),
        );
        Some(())
    }
}

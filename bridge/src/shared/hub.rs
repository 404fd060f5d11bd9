//! The grants, and what the browsers' news does to them.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::mpsc::UnboundedSender;

use super::grant::{Grant, Lapse, Lent, site_of};
use super::line::{Line, Outcome};
use super::messages::{News, TabId, Task};
use super::visit::{Visit, VisitId};

/// A browser whose worker has not come back by then has ended.
pub(super) const WORKER_GRACE: Duration = Duration::from_secs(10);
const LAPSES_KEPT: usize = 256;

#[derive(Default)]
pub(super) struct Hub {
    /// By instance.
    pub lines: HashMap<String, Line>,
    pub grants: Vec<Grant>,
    pub visits: HashMap<VisitId, Visit>,
    /// Why each of these targets was last taken from its agent, the latest first.
    lapses: VecDeque<(String, Lapse)>,
}

impl Hub {
    pub fn greet(
        &mut self,
        instance: &str,
        user_agent: String,
        tabs: &[TabId],
        to_worker: UnboundedSender<String>,
    ) {
        let is_gone =
            |grant: &Grant| grant.instance == instance && !tabs.contains(&grant.tabs[0].id);
        self.end_grants(|grant| is_gone(grant).then_some(Lapse::Stopped));
        match self.lines.get_mut(instance) {
            Some(line) => line.resume(to_worker),
            None => _ = self.lines.insert(instance.to_owned(), Line::new(user_agent, to_worker)),
        }
    }

    /// Nothing is lost yet if that worker has already been replaced.
    pub fn lose(&mut self, instance: &str, to_worker: &UnboundedSender<String>) {
        if let Some(line) =
            self.lines.get_mut(instance).filter(|line| line.to_worker.same_channel(to_worker))
        {
            line.lost_at = Some(Instant::now());
        }
    }

    /// Ends what has run out.
    pub fn sweep(&mut self) {
        self.lines.retain(|_, line| line.lost_at.is_none_or(|at| at.elapsed() < WORKER_GRACE));
        let running: Vec<_> = self.lines.keys().cloned().collect();
        self.end_grants(|grant| match running.contains(&grant.instance) {
            true => grant.expiry(),
            false => Some(Lapse::BrowserGone),
        });
    }

    /// Brings each browser's popup and badges up to date.
    pub fn show(&mut self) {
        for (instance, line) in &mut self.lines {
            let grants = self.grants.iter().filter(|grant| grant.instance == *instance);
            let cards = grants.flat_map(|grant| {
                let holder = grant.holder.and_then(|holder| self.visits.get(&holder));
                grant
                    .tabs
                    .iter()
                    .map(move |tab| grant.card(tab, holder.map(|visit| visit.name.clone())))
            });
            line.show(cards.collect());
        }
    }

    pub fn find(&self, target_id: &str) -> Option<(&Grant, &Lent)> {
        let mut tabs =
            self.grants.iter().flat_map(|grant| grant.tabs.iter().map(move |tab| (grant, tab)));
        tabs.find(|(_, tab)| tab.target_id == target_id)
    }

    pub fn grant_of(&mut self, target_id: &str) -> Option<&mut Grant> {
        self.grants.iter_mut().find(|grant| grant.tabs.iter().any(|tab| tab.target_id == target_id))
    }

    pub fn lapse_of(&self, target_id: &str) -> Option<&Lapse> {
        self.lapses.iter().find(|(own, _)| own == target_id).map(|(_, lapse)| lapse)
    }

    pub fn forget_lapse(&mut self, target_id: &str) {
        self.lapses.retain(|(own, _)| own != target_id);
    }

    /// `then` is not called if the tab is no longer shared.
    pub fn order(
        &mut self,
        target_id: &str,
        task: Task,
        then: impl FnOnce(&mut Self, Outcome) + Send + 'static,
    ) {
        if let Some((instance, tab)) =
            self.find(target_id).map(|(grant, tab)| (grant.instance.clone(), tab.id))
            && let Some(line) = self.lines.get_mut(&instance)
        {
            line.order(tab, task, Box::new(then));
        }
    }

    pub fn hear(&mut self, instance: &str, news: News) -> Option<()> {
        let target_of = |hub: &Self, id: TabId| {
            let grants = hub.grants.iter().filter(|grant| grant.instance == instance);
            grants
                .flat_map(|grant| &grant.tabs)
                .find(|tab| tab.id == id)
                .map(|tab| tab.target_id.clone())
        };
        match news {
            News::Hello { .. } => {}
            News::Took(id) => self.lines.get_mut(instance)?.note_taken(id),
            News::Answered { id, result } => {
                self.lines.get_mut(instance)?.finish(id)?(self, Ok(result))
            }
            News::Failed { id, cause } => {
                self.lines.get_mut(instance)?.finish(id)?(self, Err(cause))
            }
            News::Event { tab, session_id, method, params } => {
                let target_id = target_of(self, tab)?;
                if method == "Page.frameNavigated" && session_id.is_none() {
                    self.note_frame(&target_id, &parse(&params)["frame"]);
                }
                self.pass_event(&target_id, session_id, &method, &params);
            }
            News::Share(tab) if target_of(self, tab.tab).is_none() => {
                self.grants.extend(Grant::new(instance, tab.into()));
            }
            News::Share(_) => {}
            News::Stop { tab } => {
                let target_id = target_of(self, tab)?;
                self.end_grants(|grant| {
                    grant
                        .tabs
                        .iter()
                        .any(|tab| tab.target_id == target_id)
                        .then_some(Lapse::Stopped)
                });
            }
            News::Allow { tab, site } => self.grant_of(&target_of(self, tab)?)?.allow(site),
            News::Moved { tab, url } => self.note_address(&target_of(self, tab)?, url),
            News::Retitled { tab, url, title } => {
                let grant = self.grant_of(&target_of(self, tab)?)?;
                let place = grant.tabs.iter().position(|own| own.id == tab)?;
                if site_of(&url) == site_of(&grant.tabs[place].address) {
                    (grant.tabs[place].address, grant.tabs[place].title) = (url, title);
                }
                self.announce_change(&target_of(self, tab)?);
            }
            News::Spawned { from, tab } => {
                let (opener, target_id) = (target_of(self, from)?, tab.target_id.clone());
                let grant = self
                    .grant_of(&opener)
                    .filter(|grant| grant.follows_input() && grant.has_room())?;
                grant.tabs.push(Lent { opener: Some(opener), ..tab.into() });
                self.announce_popup(&target_id);
            }
            News::Detached { tab } => {
                self.withdraw(
                    &target_of(self, tab)?,
                    Lapse::Barred("it has ended the session".into()),
                );
            }
            News::Closed { tab } => self.note_closed(&target_of(self, tab)?),
        }
        Some(())
    }

    /// The browser tells of a document by several routes, and the first to arrive counts.
    pub fn note_frame(&mut self, target_id: &str, frame: &Value) {
        let address = frame.get("unreachableUrl").unwrap_or(&frame["url"]).as_str();
        let is_foreign =
            |address: &&str| self.find(target_id).is_some_and(|(grant, _)| !grant.allows(address));
        // A tab that has yet to commit anything has this for an address.
        if let Some(address) =
            address.filter(|&own| frame["id"] == target_id && own != ":").filter(is_foreign)
        {
            self.note_address(target_id, address.to_owned());
        }
    }

    fn note_address(&mut self, target_id: &str, address: String) {
        let Some(grant) = self.grant_of(target_id) else { return };
        let is_allowed = grant.allows(&address);
        if let Some(tab) = grant.tabs.iter_mut().find(|tab| tab.target_id == target_id) {
            // A title must not outlast its site.
            if site_of(&tab.address) != site_of(&address) {
                tab.title.clear();
            }
            tab.address = address;
        }
        if !is_allowed {
            self.withdraw(target_id, Lapse::Suspended);
        }
        self.announce_change(target_id);
    }

    pub fn note_closed(&mut self, target_id: &str) {
        self.end_grants(|grant| (grant.tabs[0].target_id == target_id).then_some(Lapse::Closed));
        if self.find(target_id).is_some() {
            self.unseat(target_id);
            self.forget_lapse(target_id);
            self.announce_end(target_id);
            self.grants
                .iter_mut()
                .for_each(|grant| grant.tabs.retain(|tab| tab.target_id != target_id));
        }
    }

    /// Ends every session on the tab, and gives it back to the person until the next.
    pub fn withdraw(&mut self, target_id: &str, lapse: Lapse) {
        self.lapses.push_front((target_id.to_owned(), lapse));
        self.lapses.truncate(LAPSES_KEPT);
        self.unseat(target_id);
    }

    pub fn end_grants(&mut self, lapse_of: impl Fn(&Grant) -> Option<Lapse>) {
        while let Some((place, lapse)) =
            self.grants.iter().enumerate().find_map(|(place, own)| Some((place, lapse_of(own)?)))
        {
            let targets: Vec<_> =
                self.grants[place].tabs.iter().map(|tab| tab.target_id.clone()).collect();
            for target_id in targets {
                self.withdraw(&target_id, lapse.clone());
                self.announce_end(&target_id);
            }
            self.grants.remove(place);
        }
    }
}

pub(super) fn parse(json: &RawValue) -> Value {
    json.get().parse().unwrap_or_default()
}

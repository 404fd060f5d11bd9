//! `performDOMAction`.

use std::sync::Arc;

use ace_core::action::{Plan, files};
use ace_core::effects::{Observation, Watch};
use ace_core::limits;
use ace_core::page::{Address, Answer, refusal};
use ace_core::wire::{Action, ActionParams, ActionResult, Code, Fault, Refusal};
use serde_json::json;

use super::steps::{Performer, Stop};
use super::{Trail, await_navigation, changes, deadline};
use crate::gather::{chooser_scene, gather};
use crate::lock;
use crate::tab::{ClientId, Interruption, Observed, Tab};

pub(super) async fn act(tab: Arc<Tab>, client: ClientId, params: ActionParams) -> ActionResult {
    let mut act =
        Act { tab: &tab, client, params: &params, label: String::new(), is_synthetic: false };
    let url = tab.state().url.clone();
    let observation = Observation::new(&params, url);
    tab.state().observed.insert(
        client,
        Observed { observation, choosers: Vec::new(), last_changes: Some(Vec::new()) },
    );

    let outcome = act.run().await;
    let mut state = tab.state();
    if let (Err(refusal), Some(observed)) = (&outcome, state.observed.get_mut(&client)) {
        observed.observation.failed(refusal.clone());
    }
    let mut result = ActionResult::new(outcome, act.label);
    result.synthetic = act.is_synthetic;
    result
}

struct Act<'a> {
    tab: &'a Arc<Tab>,
    client: ClientId,
    params: &'a ActionParams,
    label: String,
    is_synthetic: bool,
}

impl Act<'_> {
    async fn run(&mut self) -> Result<(), Refusal> {
        let tab = self.tab;
        let turn = &mut *tab.turn.lock().await;
        await_navigation(tab, deadline(Some(limits::HUNG_MS))).await;
        let target = tab.ids().address(self.params.id);
        if tab.state().dialog.is_some() {
            return self.on_dialog(turn, target);
        }
        let mut performer = None;
        let outcome =
            tab.guard(async { Ok(self.on_page(turn, target, &mut performer).await) }).await;
        let (has_begun, is_delivered) =
            performer.as_ref().map_or((false, false), |own| (own.has_begun, own.is_delivered));
        if let Some(performer) = performer {
            self.is_synthetic = performer.is_synthetic;
            performer.finish();
        }
        if has_begun {
            self.follow(turn);
        }
        let interruption = match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(Stop::Refused(refusal))) => return Err(refusal),
            Ok(Err(Stop::Interrupted(own))) => tab.state().interruption().unwrap_or(own),
            Err(interruption) => interruption,
        };
        match interruption {
            Interruption::Dialog | Interruption::Navigating if is_delivered => Ok(()),
            Interruption::Failed(_) if is_delivered && self.has_left_document() => Ok(()),
            Interruption::Fault(Fault::Hung) if is_delivered => {
                tab.top.hangs();
                Err(refusal::outcome_unknown())
            }
            _ if is_delivered => Err(refusal::outcome_unknown()),
            Interruption::Dialog => Err(refusal::dialog_open()),
            Interruption::Fault(fault) => Err(refusal::fault(fault)),
            Interruption::Navigating => Err(Refusal::new(
                Code::StaleId,
                "The page is navigating. Read it again once it is ready.",
            )),
            Interruption::Closed | Interruption::Failed(_) => Err(refusal::stale()),
        }
    }

    fn has_left_document(&self) -> bool {
        self.tab
            .state()
            .observed
            .get(&self.client)
            .is_some_and(|observed| observed.observation.has_left_document())
    }

    async fn on_page(
        &mut self,
        turn: &mut Option<Trail>,
        target: Option<Address>,
        performer: &mut Option<Performer>,
    ) -> Result<(), Stop> {
        let (tab, params) = (self.tab, self.params);
        let target = target.ok_or_else(refusal::stale)?;
        if params.action == Action::Upload {
            check_files(params).await?;
        }
        // A tab in the background draws no frames, which input waits for, and fires no focus events.
        drop(tab.session().send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})));
        let (mut trail, mut plan) = self.plan(turn, target).await?;
        let performer = performer.insert(Performer::new(tab.clone(), target));
        // What only the scrolling brings about is not the action's effect.
        if performer.bring_into_view(&trail, &plan).await? {
            (trail, plan) = self.plan(turn, target).await?;
        }
        let trail = turn.insert(trail);
        trail.arm();
        self.take_over();
        performer.perform(trail, &plan, params).await
    }

    /// Checks the action against the page as it is now.
    async fn plan(
        &mut self,
        turn: &mut Option<Trail>,
        target: Address,
    ) -> Result<(Trail, Plan), Stop> {
        let scenes = gather(self.tab, false).await?;
        let is_unread = self.tab.state().open_action().is_some();
        if let Some(earlier) = turn.as_mut().filter(|_| is_unread) {
            earlier.compare(self.tab, &scenes).await;
        }
        let mut trail = Trail::new(scenes);
        let frame = trail.frame(target.document).ok_or_else(|| self.unreachable(target))?;
        let chooser = *lock(&frame.document.chooser);
        let mut alone = chooser
            .filter(|chooser| chooser.key == target.key && self.params.action == Action::Upload)
            .map(|chooser| Watch::new(chooser_scene(chooser)));
        let watch = alone.as_mut().or(trail.watch(target.document)).ok_or_else(refusal::stale)?;
        let plan;
        (self.label, plan) = watch.plan(target.key, self.params);
        let plan = plan?;
        self.close_earlier(turn);
        Ok((trail, plan))
    }

    /// The refusal for a node of a frame that has not been gathered.
    fn unreachable(&self, target: Address) -> Refusal {
        let is_there =
            self.tab.state().documents.values().any(|document| document.id == target.document);
        if is_there { refusal::fault(Fault::Hung) } else { refusal::stale() }
    }

    /// Another session's action keeps what it has caused so far, and gets no more.
    fn close_earlier(&self, turn: &Option<Trail>) {
        if let Some(earlier) = self.tab.state().open_action() {
            earlier.last_changes = Some(turn.as_ref().map(Trail::changes).unwrap_or_default());
        }
    }

    /// From now on, what happens is this action's doing.
    fn take_over(&self) {
        self.tab.renderers().iter().for_each(|renderer| renderer.intercept_file_choosers(true));
        let mut state = self.tab.state();
        (state.last_actor, state.downloads) = (Some(self.client), 0);
        state.windows_asked.clear();
        state.requests.action_began();
        let observation = Observation::new(self.params, state.url.clone());
        if let Some(observed) = state.observed.get_mut(&self.client) {
            (observed.observation, observed.last_changes) = (observation, None);
        }
    }

    fn follow(&self, turn: &mut Option<Trail>) {
        self.tab.state().requests.action_dispatched();
        if let Some(trail) = turn {
            tokio::spawn(changes::follow(self.tab.clone(), trail.dispatched(self.params.action)));
        }
    }

    /// The page stands still behind a dialog, so what follows is compared with the earlier action's scenes.
    fn on_dialog(
        &mut self,
        turn: &mut Option<Trail>,
        target: Option<Address>,
    ) -> Result<(), Refusal> {
        let tab = self.tab;
        let (answer, dialog) = {
            let mut state = tab.state();
            let dialog = state.dialog.as_mut().ok_or_else(refusal::stale)?;
            let answer;
            (self.label, answer) = dialog.act(target, self.params);
            (answer?, dialog.clone())
        };
        self.close_earlier(turn);
        self.take_over();
        turn.take_if(|trail| !trail.was_interrupted());
        tab.update(|state| match answer {
            Answer::Close { accept } => {
                state.observe(|observation| observation.closed_dialog(&dialog));
                if dialog.kind == "beforeunload" {
                    state.navigation_asked = accept.then(std::time::Instant::now);
                }
                tab.close_dialog(state, |_| accept);
            }
            Answer::Edited { before } => {
                state.observe(|observation| observation.edited_prompt(&dialog, before))
            }
            Answer::Nothing => {}
        });
        self.follow(turn);
        Ok(())
    }
}

async fn check_files(params: &ActionParams) -> Result<(), Refusal> {
    for path in files::paths(params)? {
        if !tokio::fs::metadata(path).await.is_ok_and(|file| file.is_file()) {
            return Err(files::not_a_file(path));
        }
    }
    Ok(())
}

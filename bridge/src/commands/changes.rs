//! `getAIPageActionChanges`, and the task that follows an action until then.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ace_core::wire::{ActionChanges, ChangesParams, PageState};

use super::read::is_ready;
use super::trail::Demand;
use super::{Trail, deadline};
use crate::tab::{ClientId, Interruption, Tab};

/// An action that has not settled by then is looked at again only when a client asks.
const FOLLOWING: Duration = Duration::from_secs(10);
/// A comparison this recent still stands for the present.
const FRESH: Duration = Duration::from_millis(20);

/// Often at first, when most actions settle.
async fn pause(since: Instant) {
    tokio::time::sleep(
        (since.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(40)),
    )
    .await;
}

/// Compares while the page changes, so that what comes and goes before a client asks is seen.
pub(super) async fn follow(tab: Arc<Tab>, serial: u64) {
    let began = Instant::now();
    while began.elapsed() < FOLLOWING {
        pause(began).await;
        let turn = &mut *tab.turn.lock().await;
        let is_wanted = tab
            .state()
            .open_action()
            .is_some_and(|observed| !observed.observation.has_left_document());
        if !is_wanted
            || turn.as_ref().is_none_or(|trail| trail.serial != serial)
            || look(&tab, turn, None).await != PageState::Loading
        {
            return;
        }
    }
}

pub(super) async fn changes(tab: &Tab, client: ClientId, params: &ChangesParams) -> ActionChanges {
    let (asked, deadline) = (Instant::now(), deadline(params.wait_ms));
    loop {
        let Some(is_open) =
            tab.state().observed.get(&client).map(|observed| observed.last_changes.is_none())
        else {
            return ActionChanges::default();
        };
        if !is_open {
            let state = tab.state().interruption().map_or(PageState::Settled, page_state);
            return report(tab, client, None, state);
        }
        let mut turn = tab.turn.lock().await;
        if tab.state().last_actor != Some(client) {
            return report(tab, client, None, PageState::Settled);
        }
        let is_last = Instant::now() >= deadline;
        let fresh_since = if is_last { Instant::now() } else { asked } - FRESH;
        let state = look(tab, &mut turn, Some(Demand { fresh_since, is_last })).await;
        match state {
            PageState::Loading if !is_last => {}
            PageState::Loading if params.wait_ms.is_some() => {
                return report(tab, client, turn.as_ref(), PageState::Timeout);
            }
            _ => return report(tab, client, turn.as_ref(), state),
        }
        drop(turn);
        pause(asked).await;
    }
}

/// The caller holds the tab's turn.
async fn look(tab: &Tab, trail: &mut Option<Trail>, demand: Option<Demand>) -> PageState {
    let has_left = || {
        tab.state().open_action().is_some_and(|observed| observed.observation.has_left_document())
    };
    let has_settled = tab.guard(async {
        trail.take_if(|_| has_left());
        match trail {
            Some(trail) => Ok(trail.advance(tab, demand).await? && !has_left()),
            None => is_ready(tab, &tab.target_id).await,
        }
    });
    match has_settled.await {
        Ok(true) => PageState::Settled,
        Ok(false) => PageState::Loading,
        Err(interruption) => page_state(interruption),
    }
}

fn page_state(interruption: Interruption) -> PageState {
    match interruption {
        Interruption::Dialog => PageState::Blocked,
        Interruption::Navigating | Interruption::Failed(_) => PageState::Loading,
        Interruption::Fault(_) | Interruption::Closed => PageState::Unknown,
    }
}

fn report(
    tab: &Tab,
    client: ClientId,
    trail: Option<&Trail>,
    page_state: PageState,
) -> ActionChanges {
    let mut ids = tab.ids();
    let mut state = tab.state();
    let Some(observed) = state.observed.get_mut(&client) else { return ActionChanges::default() };
    for input in observed.choosers.drain(..) {
        observed.observation.asked_for_file(ids.id(input));
    }
    let frames =
        observed.last_changes.clone().or_else(|| trail.map(Trail::changes)).unwrap_or_default();
    let changes =
        observed.observation.effects(&mut ids, trail.and_then(Trail::root), frames, page_state);
    if ace_core::effects::consumes(&changes) {
        state.observed.remove(&client);
    }
    changes
}

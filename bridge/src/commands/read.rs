//! `getAIPageContent`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ace_core::page::{self, Frame};
use ace_core::readiness::Activity;
use ace_core::tree::FrameTree;
use ace_core::wire::{Fault, PageContent, ReadParams};
use futures_util::future::join_all;
use serde::Deserialize;

use super::{Rejection, await_navigation, deadline};
use crate::agent::Failure;
use crate::gather::{Scenes, gather};
use crate::tab::{Document, Interruption, Tab};
use crate::{lock, ms_since};

const POLL: Duration = Duration::from_millis(15);
/// Even a read that is not to wait gives a navigation this long, rather than show nothing.
const NAVIGATION_GRACE: Duration = Duration::from_millis(100);
/// Failures on one document that are put down to chance.
const MOST_FAILURES: u32 = 3;

/// Reads the tab from `frame` down.
pub(super) async fn read(
    tab: &Tab,
    frame: &str,
    params: &ReadParams,
) -> Result<PageContent, Rejection> {
    let deadline = deadline(params.wait_for_ready_ms);
    tab.ids().skip_to(params.min_id.unwrap_or(0));
    let last_try = deadline.max(Instant::now() + NAVIGATION_GRACE);
    let mut failures = (tab.state().navigation_signals, 0);
    let mut page = loop {
        let empty = |fault| page::empty(tab.state().url.clone(), fault);
        match tab.guard(attempt(tab, frame, params, deadline)).await {
            Ok(Some(page)) => break page,
            Ok(None) => tokio::time::sleep(POLL).await,
            Err(Interruption::Dialog) => {
                let (dialog, url, title) = {
                    let state = tab.state();
                    (state.dialog.clone(), state.url.clone(), state.title.clone())
                };
                if let Some(dialog) = dialog {
                    break dialog.content(&mut tab.ids(), url, title);
                }
            }
            Err(
                Interruption::Fault(Fault::Hung)
                | Interruption::Failed(Failure::Browser(ace_cdp::Error::Timeout { .. })),
            ) => {
                tab.top.hangs();
                break empty(Some(Fault::Hung));
            }
            Err(Interruption::Fault(fault)) => break empty(Some(fault)),
            Err(Interruption::Closed) => return Err(Rejection::closed()),
            Err(Interruption::Navigating) if Instant::now() >= last_try => break empty(None),
            Err(Interruption::Navigating) => await_navigation(tab, last_try).await,
            Err(Interruption::Failed(failure)) => {
                let navigations = tab.state().navigation_signals;
                if navigations != failures.0 && Instant::now() >= last_try {
                    break empty(None);
                }
                failures =
                    (navigations, if navigations == failures.0 { failures.1 + 1 } else { 0 });
                if failures.1 > MOST_FAILURES {
                    return Err(Rejection::failed(format!(
                        "The page could not be read: {failure}. Reload it and try again."
                    )));
                }
                tokio::time::sleep(POLL).await;
            }
        }
    };
    page::scope(&mut page, params.root_id).map_err(Rejection::invalid)?;
    Ok(page)
}

/// `None` if the page is not ready, and there is time left.
async fn attempt(
    tab: &Tab,
    frame: &str,
    params: &ReadParams,
    deadline: Instant,
) -> Result<Option<PageContent>, Interruption> {
    let _turn = tab.turn.lock().await;
    let has_time = || Instant::now() < deadline;
    if !is_ready(tab, frame).await? && has_time() {
        return Ok(None);
    }
    let scenes = gather(tab, params.include_links).await?;
    // The document may have been replaced or reopened, or begun to leave, in the meantime.
    let ready = scenes
        .frames
        .iter()
        .any(|one| one.document.frame == frame && has_been_ready(tab, &one.document));
    Ok((ready || !has_time()).then(|| join(tab, scenes, frame, params, ready)))
}

fn join(
    tab: &Tab,
    Scenes { mut frames, silent }: Scenes,
    root: &str,
    params: &ReadParams,
    ready: bool,
) -> PageContent {
    let Some(root) = frames.iter().position(|frame| frame.document.frame == root) else {
        return page::empty(tab.state().url.clone(), None);
    };
    frames.swap(0, root);
    let (url, title) = (frames[0].url.clone(), frames[0].title.clone());
    // An error page has an address of its own, which says nothing.
    let url = if url.starts_with("chrome-error:") { tab.state().url.clone() } else { url };
    let process = frames[0].document.agent.session().id();
    let answered = frames.iter().map(|frame| Frame {
        document: frame.document.id,
        owner: frame.owner,
        tree: Some(FrameTree::of(&frame.scene, params)),
        target_id: String::new(),
        is_local: frame.document.agent.session().id() == process,
    });
    let silent = silent.into_iter().map(|(owner, target_id)| Frame {
        owner: Some(owner),
        target_id,
        ..Frame::default()
    });
    let frames = answered.chain(silent).collect();
    page::join(&mut tab.ids(), frames, params, url, title, ready)
}

fn has_been_ready(tab: &Tab, document: &Document) -> bool {
    observe(tab, document, &[])
}

fn observe(tab: &Tab, document: &Document, activities: &[Activity]) -> bool {
    let reopenings = lock(&document.reopened).0;
    let mut state = tab.state();
    let is_current =
        state.documents.get(&document.frame).is_some_and(|current| current.id == document.id);
    is_current
        && state.readiness.entry(document.frame.clone()).or_default().observe(
            document.id,
            reopenings,
            activities,
        )
        && !state.is_leaving()
}

/// The caller holds the tab's turn.
pub(super) async fn is_ready(tab: &Tab, frame: &str) -> Result<bool, Interruption> {
    let known = tab.state().documents.get(frame).cloned();
    if known.is_some_and(|document| has_been_ready(tab, &document)) {
        return Ok(true);
    }
    let renderers = tab.documents().await?;
    let mut documents: Vec<&Arc<Document>> =
        renderers.iter().flat_map(|(_, documents)| documents).collect();
    let Some(root) = documents.iter().position(|document| document.frame == frame) else {
        return Ok(false);
    };
    documents.swap(0, root);
    let mut answers =
        join_all(documents.iter().map(|document| activity(tab, document))).await.into_iter();
    let mut activities: Vec<_> = answers.next().transpose()?.into_iter().collect();
    activities.extend(answers.map(Result::unwrap_or_default));
    if renderers.iter().any(|(_, documents)| documents.is_empty()) {
        activities.push(Activity::default());
    }
    Ok(observe(tab, documents[0], &activities))
}

async fn activity(tab: &Tab, document: &Document) -> Result<Activity, Interruption> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Seen {
        age_ms: f64,
        is_loaded: bool,
        since_load_ms: f64,
        structure_idle_ms: f64,
    }
    let seen: Seen = crate::tab::promptly(async {
        tab.checked(document, document.agent.call("activity", vec![]).await)
    })
    .await?;
    let since_reopening = lock(&document.reopened).1.map_or(f64::INFINITY, ms_since);
    let state = tab.state();
    Ok(Activity {
        age_ms: seen.age_ms.min(since_reopening),
        is_loaded: seen.is_loaded,
        has_requests: state.requests.any_in(&document.frame),
        has_short_timer: false,
        network_idle_ms: seen.since_load_ms.min(since_reopening).min(state.requests.idle_ms()),
        structure_idle_ms: seen.structure_idle_ms,
    })
}

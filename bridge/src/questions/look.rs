//! How a session's frames are now: what they are doing, and their trees.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ace_core::engine::{Happening, Reading, Sighting};
use ace_core::page::Frame;
use ace_core::readiness::Activity;
use ace_core::tree::FrameTree;
use ace_core::wire::ReadParams;
use futures_util::future::join_all;
use serde::Deserialize;

use crate::gather::{Scenes, gather};
use crate::tab::{Document, Interruption, Tab, promptly};
use crate::{lock, ms_since, now_ms};

/// Looks at the tab from `frame` down.
pub(super) async fn look(
    tab: &Tab,
    frame: &str,
    read: Option<&Reading>,
    with_activity: bool,
) -> Result<Sighting, Interruption> {
    let surveyed = if with_activity || read.is_none() {
        survey(tab, frame).await?
    } else {
        Sighting::default()
    };
    let Some(Reading { params, listens, .. }) = read else { return Ok(surveyed) };
    let scenes = gather(tab, params.include_links).await?;
    if *listens {
        scenes.frames.iter().for_each(|frame| listen(tab, &frame.document));
    }
    let mut sighting = join(tab, scenes, frame, params)?;
    // The document may have been replaced or reopened in the meantime.
    if (sighting.document, sighting.reopenings) == (surveyed.document, surveyed.reopenings) {
        sighting.activities = surveyed.activities;
    }
    Ok(sighting)
}

fn listen(tab: &Tab, document: &Arc<Document>) {
    if document.is_listening.swap(true, Ordering::Relaxed) {
        return;
    }
    let stirred = document.agent.call::<()>("awaitStir", vec![]);
    let (tab, document) = (tab.state().tab.clone(), Arc::downgrade(document));
    tokio::spawn(async move {
        _ = stirred.await;
        document
            .upgrade()
            .inspect(|document| document.is_listening.store(false, Ordering::Relaxed));
        tab.upgrade().inspect(|tab| tab.state().happened(Happening::Stirred));
    });
}

fn join(
    tab: &Tab,
    Scenes { mut frames, silent }: Scenes,
    root: &str,
    params: &ReadParams,
) -> Result<Sighting, Interruption> {
    let root =
        frames.iter().position(|frame| frame.document.frame == root).ok_or(Interruption::Gone)?;
    frames.swap(0, root);
    let top = &frames[0];
    // An error page has an address of its own, which says nothing.
    let url = if top.url.starts_with("chrome-error:") {
        tab.state().url.clone()
    } else {
        top.url.clone()
    };
    let process = top.document.agent.session().id();
    let answered = frames.iter().map(|frame| Frame {
        document: frame.document.id,
        owner: frame.owner,
        tree: Some(FrameTree::of(&frame.scene, params)),
        is_local: frame.document.agent.session().id() == process,
        ..Frame::default()
    });
    let silent = silent.into_iter().map(|(owner, target_id)| Frame {
        owner: Some(owner),
        target_id,
        ..Frame::default()
    });
    Ok(Sighting {
        url,
        title: top.title.clone(),
        frames: answered.chain(silent).collect(),
        ..sighting_of(&top.document)
    })
}

fn sighting_of(document: &Document) -> Sighting {
    Sighting {
        document: document.id,
        reopenings: lock(&document.reopened).0,
        ..Sighting::default()
    }
}

async fn survey(tab: &Tab, frame: &str) -> Result<Sighting, Interruption> {
    let renderers = tab.documents().await?;
    let mut documents: Vec<&Arc<Document>> =
        renderers.iter().flat_map(|(_, documents)| documents).collect();
    let root =
        documents.iter().position(|document| document.frame == frame).ok_or(Interruption::Gone)?;
    documents.swap(0, root);
    let mut answers =
        join_all(documents.iter().map(|document| activity(tab, document))).await.into_iter();
    let mut activities: Vec<_> = answers.next().transpose()?.into_iter().collect();
    activities.extend(answers.map(Result::unwrap_or_default));
    if renderers.iter().any(|(_, documents)| documents.is_empty()) {
        activities.push(Activity::default());
    }
    Ok(Sighting { activities, ..sighting_of(documents[0]) })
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
    let seen: Seen =
        promptly(async { tab.checked(document, document.agent.call("activity", vec![]).await) })
            .await?;
    let since_reopening = lock(&document.reopened).1.map_or(f64::INFINITY, ms_since);
    let state = tab.state();
    let mut activity = Activity {
        age_ms: seen.age_ms.min(since_reopening),
        is_loaded: seen.is_loaded,
        has_requests: state.network.recorder.has_requests(),
        network_idle_ms: seen.since_load_ms.min(since_reopening),
        structure_idle_ms: seen.structure_idle_ms,
        ..Activity::default()
    };
    state.network.recorder.complete(now_ms(), &mut activity);
    Ok(activity)
}

//! Tells each frame's agent what the bans cover. See fence.js for the half that is in the page.

use ace_core::action::fence::{Fenced, Terms};
use serde_json::Value;

use super::perform::ask;
use super::watch::Watching;
use crate::agent::Argument;
use crate::gather::gather;
use crate::tab::{Interruption, Tab};

pub(super) async fn renew(
    tab: &Tab,
    watching: &mut Watching,
    terms: &Terms,
) -> Result<Vec<Fenced>, Interruption> {
    let (scenes, mut all) = (gather(tab, false).await?, Vec::new());
    let names: Value = terms.bans.iter().map(|ban| ban.name.trim().to_lowercase()).collect();
    for frame in &mut watching.frames {
        let Some(now) = scenes.frames.iter().find(|now| now.document.id == frame.document.id)
        else {
            continue;
        };
        let fenced = frame.watch.renew_fence(&now.scene, terms);
        let fence = frame.watch.fence();
        let [around, exact] =
            [&fence.around, &fence.exact].map(|keys| Vec::from_iter(keys.iter().copied()));
        let mut nodes = frame.resolve(&around).await?;
        let mut arguments =
            Vec::from([watching.id.into(), names.clone(), nodes.len().into()].map(Argument::Value));
        nodes.extend(frame.resolve(&exact).await?);
        arguments.extend(nodes.iter().map(|node| Argument::of(node)));
        let has_stopped = ask(&frame.document.agent, "renewFence", arguments).await?;
        all.push(Fenced { has_stopped, ..fenced });
    }
    Ok(all)
}

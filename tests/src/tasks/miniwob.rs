//! MiniWoB++ tasks, read from the page, and judged by their own reward.

use ace_client::Step;

use super::{Script, between};
use crate::{Apps, id_of};

async fn start(apps: &Apps, task: &str, seed: u32) -> (Script, String) {
    let mut script = Script::start("Do what the page says.").await;
    let page = script
        .act([Step::open(apps.url(&format!("/miniwob/miniwob/{task}.html?seed={seed}")))])
        .await;
    (script, page)
}

async fn rewarded(script: Script) -> Vec<String> {
    assert_eq!(
        script.agent.eval("WOB_RAW_REWARD_GLOBAL").await,
        1,
        "{}",
        script.answers.join("\n")
    );
    script.answers
}

/// Ticks the boxes that the instruction names.
pub async fn miniwob_checkboxes(apps: &Apps, seed: u32) -> Vec<String> {
    let (mut script, page) = start(apps, "click-checkboxes-large", seed).await;
    let names = between(&page, "Select ", " and click Submit").split(", ");
    let ticks = names.map(|name| Step::click(id_of(&page, &format!("checkbox \"{name}\""))));
    script
        .act(ticks.chain([Step::click("Submit"), Step::find("last reward")]).collect::<Vec<_>>())
        .await;
    rewarded(script).await
}

/// Finds one sender's email, and forwards it by an icon that has no name of its own.
/// Some seeds give two emails by that sender, and nothing to choose by.
pub async fn miniwob_forward_email(apps: &Apps, seed: u32) -> Vec<String> {
    let (mut script, page) = start(apps, "email-inbox-forward", seed).await;
    let (sender, recipient) =
        (between(&page, "email by ", " and"), between(&page, "email to ", "."));
    let email = script
        .act([Step::click(id_of(&page, &format!("click \"{sender}"))), Step::find("forward")])
        .await;
    let form = script.act([Step::click(id_of(&email, "\"Forward"))]).await;
    let to = Step::input(id_of(&form, " textbox"), recipient);
    script.act([to, Step::click(id_of(&form, "send")), Step::find("last reward")]).await;
    rewarded(script).await
}

/// Looks through three tabs for a link that is only a span with a listener.
pub async fn miniwob_tabs(apps: &Apps, seed: u32) -> Vec<String> {
    let (mut script, mut shown) = start(apps, "click-tab-2", seed).await;
    let link = format!("click \"{}\"]", between(&shown, "the link \"", "\""));
    for tab in ["Tab #2", "Tab #3"] {
        if !shown.contains(&link) {
            shown = script.act([Step::click(tab)]).await;
        }
    }
    script.act([Step::click(id_of(&shown, &link)), Step::find("last reward")]).await;
    rewarded(script).await
}

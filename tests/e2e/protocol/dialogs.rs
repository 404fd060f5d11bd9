use ace_tests::{Tab, eventually};
use serde_json::json;

use super::{act, act_on, click, names};

#[tokio::test]
async fn a_prompt_is_answered_with_ordinary_actions() {
    let tab = Tab::with(r#"<button onclick="out.textContent = prompt('Name?', 'Ann') + confirm('Sure?')">Ask</button><p id=out></p>"#).await;
    let ask = tab.node("Ask").await.id;
    let opened = click(&tab, "Ask").await;
    let effect = opened.effect("dialog");
    assert_eq!(
        [&effect["dialogType"], &effect["message"], &effect["pageState"]],
        ["prompt", "Name?", "blocked"]
    );
    assert_eq!(act_on(&tab, ask, json!({"action": "click"})).await.code(), "dialog_open");

    assert_eq!(tab.node("Answer").await.value, "Ann");
    assert_eq!(
        act(&tab, "Answer", json!({"action": "input", "text": "Bo"})).await.kinds(),
        ["value_changed"]
    );
    assert_eq!(click(&tab, "OK").await.effect("dialog")["message"], "Sure?");
    assert_eq!(
        click(&tab, "Cancel").await.effect("same_page_mutation")["added"],
        json!(["Bofalse"])
    );
}

#[tokio::test]
async fn beforeunload_is_held_for_a_click_and_accepted_for_a_navigation() {
    let tab = Tab::with(
        "<a href='/slow?body=Away'>Go</a><script>onbeforeunload = e => e.preventDefault()</script>",
    )
    .await;
    assert_eq!(click(&tab, "Go").await.effect("dialog")["dialogType"], "beforeunload");
    assert!(!click(&tab, "Stay").await.kinds().contains(&"navigation"));
    click(&tab, "Go").await;
    assert_eq!(click(&tab, "Leave").await.kinds(), ["navigation"]);

    tab.goto(&tab.site.url("/")).await;
    click(&tab, "Go").await;
    click(&tab, "Stay").await;
    tab.goto(&tab.site.url("/slow?body=Forced")).await;
    assert_eq!(names(&tab).await, ["Forced"]);
}

#[tokio::test]
async fn a_dialog_during_a_load_is_ready_and_a_navigation_dismisses_it() {
    let tab = Tab::with("<p>Start</p>").await;
    let page = tab.goto(&tab.site.page("/alert", "<script>alert('Early')</script>")).await;
    assert_eq!(page.content.role, "alertdialog");
    tab.goto(&tab.site.url("/")).await;
    assert_eq!(names(&tab).await, ["Start"]);
}

#[tokio::test]
async fn the_first_answer_wins() {
    let tab = Tab::with("<button onclick='answer = confirm()'>Ask</button>").await;
    tab.session.send("Page.enable", json!({})).await.unwrap();
    let mut events = tab.session.events();
    click(&tab, "Ask").await;
    let cancel = tab.node("Cancel").await.id;
    while events.next().await.unwrap().method != "Page.javascriptDialogOpening" {}
    tab.session.send("Page.handleJavaScriptDialog", json!({"accept": true})).await.unwrap();
    eventually("the page", async || (names(&tab).await == ["Ask"]).then_some(())).await;
    assert_eq!(act_on(&tab, cancel, json!({"action": "click"})).await.code(), "stale_id");
    assert_eq!(tab.eval("answer").await, true);
}

use std::time::Duration;

use ace_client::{Error, Options, Policy, Step, Verb, Watch};
use ace_tests::{Agent, Site, assert_hides, assert_shows};
use serde_json::json;
use tokio::time::timeout;

async fn next(watch: &mut Watch) -> Option<Result<String, Error>> {
    let change = timeout(Duration::from_secs(20), watch.next()).await.expect("no change came");
    change.map(|view| view.map(|view| view.to_string()))
}

async fn until(watch: &mut Watch, text: &str) -> String {
    let mut all = String::new();
    while !all.contains(text) {
        all += &next(watch).await.unwrap().unwrap();
    }
    all
}

#[tokio::test]
async fn a_watch_gives_changes_beside_the_receipts_and_ends_with_its_tab() {
    let page = "<p>Ledger</p><button onclick='out.append(`Saved`)'>Save</button><p id=out>";
    let mut agent = Agent::with(page).await;
    let mut watch = agent.watch().await.unwrap();
    assert_shows(agent.must(Step::click("Save")).await, &["Saved"]);
    assert_hides(until(&mut watch, "Saved").await, &["Ledger"]);

    // A wait that is given up loses nothing, and the page's own changes are still news to it.
    assert!(timeout(Duration::from_millis(50), watch.next()).await.is_err());
    agent.eval("out.textContent = 'Sent'").await;
    until(&mut watch, "Sent").await;
    assert_shows(agent.changes(None).await.unwrap().to_string(), &["Sent"]);

    agent.show("<title>Next</title><p>Another page").await;
    assert_shows(until(&mut watch, "Another page").await, &["page \"Next\""]);
    agent.page.close().await.unwrap();
    assert!(next(&mut watch).await.is_none());
}

#[tokio::test]
async fn a_watch_keeps_secrets_and_the_policy() {
    let mut options = Options::default();
    options.secrets.insert("PIN", "hush-4711");
    options.policy = Policy::parse("name = 'Care'\nban = [{name = 'Wipe'}]").unwrap();
    let mut agent = Agent::start(Site::start().await, options).await;
    let field = "<input aria-label=Code oninput='out.innerHTML = `Got ${value} <button>Wipe</button> End`'>";
    agent.show(&format!("{field}<p id=out>")).await;
    let mut watch = agent.watch().await.unwrap();
    let mut step = Step::input("Code", "");
    (step.text, step.secret) = (None, Some("PIN".into()));
    agent.must(step).await;
    assert_hides(until(&mut watch, "End").await, &["hush-4711", "Wipe"]);
}

#[tokio::test]
async fn a_wait_hears_of_a_change_that_no_script_announces() {
    let mut agent = Agent::with(
        "<style>@keyframes late {to {visibility: visible}} .go {animation: late 0s 1s forwards}</style>
        <p id=note style='visibility:hidden'>Arrived",
    )
    .await;
    agent.eval("note.className = 'go'").await;
    let mut wait = Step::new(Verb::Wait).with_text("Arrived");
    // A wait reads once more at its end, so this one must not get there.
    wait.timeout_ms = Some(100_000);
    let receipt = timeout(Duration::from_secs(30), agent.act(wait)).await.unwrap().unwrap();
    assert!(receipt.ok, "{}", json!(receipt));
}

#[tokio::test]
async fn words_that_a_loading_document_has_yet_to_show_have_not_gone() {
    let mut agent = Agent::with("<p>Start").await;
    let load = "document.open(); document.write('<h1>Report</h1><p id=out></p>');
        setTimeout(() => { out.textContent = 'Working'; document.close() }, 600);
        setTimeout(() => out.textContent = 'Done', 2500)";
    agent.eval(load).await;
    agent.must(Step::new(Verb::WaitGone).with_text("Working")).await;
    assert_eq!(agent.eval("out.textContent").await, "Done");
}

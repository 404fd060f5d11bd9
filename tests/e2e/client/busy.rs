use ace_client::wire::Fault;
use ace_client::{Error, Read, Step, Verb};
use ace_tests::{Agent, assert_shows};
use serde_json::json;

/// Longer than a host waits before it calls a page hung.
const BUSY: &str = "for (const t = Date.now(); Date.now() - t < 8000;);";

#[tokio::test]
async fn open_outlasts_a_page_that_is_busy_while_it_loads() {
    let mut agent = Agent::with("").await;
    assert_shows(agent.show(&format!("<script>{BUSY}</script><p>Ledger")).await, &["Ledger"]);
}

#[tokio::test]
async fn a_plain_read_gives_up_on_a_busy_page_and_a_timeout_outlasts_it() {
    let mut agent = Agent::with("<button onclick='this.after(`Seen`)'>Look</button>").await;
    let script = json!({"expression": format!("{BUSY} document.body.append('Totals')")});
    drop(agent.session().send("Runtime.evaluate", script.clone()));
    assert!(matches!(agent.read(&Read::default()).await, Err(Error::Fault(Fault::Hung))));
    let patient = |mut step: Step| {
        step.timeout_ms = Some(30_000);
        step
    };
    agent.must(patient(Step::new(Verb::Wait).with_text("Totals"))).await;

    drop(agent.session().send("Runtime.evaluate", script));
    assert_shows(agent.must(patient(Step::click("Look"))).await, &["Seen"]);
}

#[tokio::test]
async fn a_busy_script_may_finish_before_the_page_is_left() {
    let mut agent = Agent::with("<script>document.write(localStorage.saved)</script>").await;
    let script = json!({"expression": format!("{BUSY} localStorage.saved = 'Saved'")});
    drop(agent.session().send("Runtime.evaluate", script));
    assert_shows(agent.must(Step::new(Verb::Reload)).await, &["Saved"]);
}

//! The main job of popular libraries, done as a model would do it: by names and ids from the
//! outline. Each page's `state()` gives the library's own state.

mod choosing;
mod editors;
mod others;

use std::sync::LazyLock;

use ace_client::{Options, Postcondition, Step, Target, Verb};
use ace_tests::{Agent, Apps, Site, assert_shows, eventually};
use serde_json::Value;

/// These pages store nothing, so one server does for all. It ends with this process.
static APPS: LazyLock<Apps> = LazyLock::new(Apps::start);

/// Opens a library's page, and checks that its outline comes to show these parts.
async fn open(name: &str, parts: &[&str]) -> Agent {
    open_with(Options::default(), name, parts).await
}

async fn open_with(options: Options, name: &str, parts: &[&str]) -> Agent {
    let mut agent = Agent::start(Site::start().await, options).await;
    agent.must(Step::open(APPS.url(&format!("/pages/{name}.html")))).await;
    eventually("the library to start", async || {
        (agent.eval("typeof state").await == "function").then_some(())
    })
    .await;
    let outline = shown(&mut agent, parts).await;
    assert_shows(outline, parts);
    agent
}

/// The outline, once it has all the parts or has had its time.
async fn shown(agent: &mut Agent, parts: &[&str]) -> String {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(10);
    eventually("an outline", async || {
        let outline = agent.outline().await;
        let is_complete = parts.iter().all(|part| outline.contains(part));
        (is_complete || std::time::Instant::now() > deadline).then_some(outline)
    })
    .await
}

/// One step, which the client must have verified.
async fn verified(agent: &mut Agent, step: Step) {
    let receipt = agent.attempt(step).await;
    assert_eq!(receipt.last().postcondition, Postcondition::Verified, "{receipt}");
}

async fn state(agent: &Agent, part: &str) -> Value {
    agent.eval(&format!("state().{part}")).await
}

fn select_all(target: impl Into<Target>, values: &[&str]) -> Step {
    let mut step = Step::on(Verb::Select, target);
    step.values = Some(values.iter().map(|value| value.to_string()).collect());
    step
}

fn drag(from: &str, to: &str) -> Step {
    let mut step = Step::on(Verb::Drag, from);
    step.to_name = Some(to.into());
    step
}

//! Scripts of whole tasks on real applications, each checked by the application's own state.
//!
//! They are scripts, not model runs. A script has only the calls of the MCP server, and may aim
//! only at ids and names that its task or an earlier answer gave it. Each gives back those
//! answers, so that a benchmark can count calls and tokens.

mod admin;
mod miniwob;
mod widgets;

use ace_client::{Options, Step, Target, Verb};

pub use admin::{admin_bulk_action, admin_delete, admin_edit, admin_validation_error};
pub use miniwob::{miniwob_checkboxes, miniwob_forward_email, miniwob_tabs};
pub use widgets::{grid_far_row, shoelace_form, todomvc};

use crate::{Agent, Site, assert_shows};

/// The MCP server's default for a receipt.
const BUDGET: usize = 2_000;

struct Script {
    agent: Agent,
    /// The task, as a user would put it.
    task: &'static str,
    answers: Vec<String>,
}

impl Script {
    async fn start(task: &'static str) -> Self {
        let agent = Agent::start(Site::start().await, Options::default()).await;
        Self { agent, task, answers: Vec::new() }
    }

    async fn act(&mut self, steps: impl AsRef<[Step]>) -> String {
        let seen = format!("{}\n{}", self.task, self.answers.join("\n"));
        for step in steps.as_ref() {
            let id = step.id.map(|id| format!("[{id}"));
            let aims = id.iter().chain(&step.name).chain(&step.near);
            assert_shows(&seen, &aims.map(String::as_str).collect::<Vec<_>>());
        }
        let receipt = self.agent.batch(steps.as_ref(), Some(BUDGET)).await.unwrap();
        assert!(receipt.ok, "{seen}\n{receipt}");
        println!("{receipt}\n");
        self.answers.push(receipt.to_string());
        receipt.to_string()
    }
}

fn find_role(role: &str) -> Step {
    Step::on(Verb::Find, Target::role(role))
}

fn wait(text: &str) -> Step {
    Step::new(Verb::Wait).with_text(text)
}

/// The text from after `start` up to `end`.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("no {start:?} … {end:?} in:\n{text}")).0
}

//! Scripts of whole tasks on real applications, each checked by the application's own state.
//!
//! They are scripts, not model runs. A script has only the calls of the MCP server, and may aim
//! only at ids and names that an earlier answer showed it. Each gives back those answers, so that
//! a benchmark can count calls and tokens.

mod admin;
mod miniwob;
mod widgets;

use ace_client::{Find, Options, Step};

pub use admin::{admin_bulk_action, admin_delete, admin_edit, admin_validation_error};
pub use miniwob::{miniwob_checkboxes, miniwob_forward_email, miniwob_tabs};
pub use widgets::{grid_far_row, shoelace_form, todomvc};

use crate::{Agent, Site, assert_shows};

/// The MCP server's default for a receipt.
const BUDGET: usize = 2_000;
/// For a page of which only the top is wanted.
const GLANCE: usize = 350;

struct Script {
    agent: Agent,
    answers: Vec<String>,
}

impl Script {
    async fn open(url: &str, budget: usize) -> (Self, String) {
        let agent = Agent::start(Site::start().await, Options::default()).await;
        let mut script = Self { agent, answers: Vec::new() };
        let page = script.act_within(budget, [Step::open(url)]).await;
        (script, page)
    }

    async fn act(&mut self, steps: impl AsRef<[Step]>) -> String {
        self.act_within(BUDGET, steps).await
    }

    async fn act_within(&mut self, budget: usize, steps: impl AsRef<[Step]>) -> String {
        let seen = self.answers.join("\n");
        for step in steps.as_ref() {
            let id = step.id.map(|id| format!("[{id}"));
            assert_shows(
                &seen,
                &id.iter().chain(&step.name).map(String::as_str).collect::<Vec<_>>(),
            );
        }
        let receipt = self.agent.batch(steps.as_ref(), Some(budget)).await.unwrap();
        assert!(receipt.ok, "{seen}\n{receipt}");
        self.keep(receipt.to_string())
    }

    async fn find(&mut self, text: &str) -> String {
        let mut find = Find::text(text);
        find.budget = Some(BUDGET);
        let found = self.agent.find(&find).await.unwrap();
        self.keep(found.to_string())
    }

    fn keep(&mut self, answer: String) -> String {
        println!("{answer}\n");
        self.answers.push(answer.clone());
        answer
    }
}

/// The text from after `start` up to `end`.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("no {start:?} … {end:?} in:\n{text}")).0
}

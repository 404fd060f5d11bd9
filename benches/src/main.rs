//! Gives the benchmark's driver what exists only in Rust. The result is the last line of output.
//!
//! - `page SHAPE NODES`: the HTML of a generated page.
//! - `tasks`: runs the ten scripted tasks of the tests, and gives each one's answers as JSON.

use std::process::ExitCode;

use ace_benches::Page;
use ace_tests::{Apps, tasks};
use serde_json::{Value, json};

/// The MiniWoB episode; the peers' scripts play the same one.
const SEED: u32 = 1;

#[tokio::main]
async fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let result = match &args[..] {
        [command] if command == "tasks" => Some(answers().await.to_string()),
        [command, shape, nodes] if command == "page" => {
            nodes.parse().ok().and_then(|nodes| Page::new(shape, nodes)).map(|page| page.html)
        }
        _ => None,
    };
    let Some(result) = result else {
        eprintln!("usage: bench-fixtures tasks | page table|prose|boxes NODES");
        return ExitCode::from(2);
    };
    println!("{result}");
    ExitCode::SUCCESS
}

/// Each task that counts users starts with all hundred of them.
async fn answers() -> Value {
    let apps = Apps::start();
    json!({
        "admin-edit": tasks::admin_edit(&apps).await,
        "admin-validation-error": tasks::admin_validation_error(&apps).await,
        "admin-bulk-action": tasks::admin_bulk_action(&apps).await,
        "admin-delete": tasks::admin_delete(&Apps::start()).await,
        "todomvc": tasks::todomvc(&apps).await,
        "shoelace-form": tasks::shoelace_form(&apps).await,
        "grid-far-row": tasks::grid_far_row(&apps).await,
        "miniwob-checkboxes": tasks::miniwob_checkboxes(&apps, SEED).await,
        "miniwob-forward-email": tasks::miniwob_forward_email(&apps, SEED).await,
        "miniwob-tabs": tasks::miniwob_tabs(&apps, SEED).await,
    })
}

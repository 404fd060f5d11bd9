//! The ten scripted tasks. With `--nocapture` they print what a model would be shown.

use ace_tests::{Apps, tasks};

macro_rules! tasks {
    ($($task:ident),*; seeded: $($seeded:ident),*) => {
        $(#[tokio::test]
        async fn $task() {
            tasks::$task(&Apps::start()).await;
        })*
        $(#[tokio::test]
        async fn $seeded() {
            let apps = Apps::start();
            for seed in [1, 3, 4] {
                tasks::$seeded(&apps, seed).await;
            }
        })*
    };
}

tasks!(
    admin_edit, admin_bulk_action, admin_validation_error, admin_delete, todomvc, shoelace_form, grid_far_row;
    seeded: miniwob_checkboxes, miniwob_forward_email, miniwob_tabs
);

//! Tasks on the Django admin, checked in its database.

use ace_client::{Step, Target};
use serde_json::json;

use super::{Script, find_role};
use crate::{Apps, assert_shows};

fn open_list(apps: &Apps) -> Step {
    Step::open(&apps.corpus()["admin-list"])
}

/// Changes two fields of one user among a hundred.
pub async fn admin_edit(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Set the first name and email address of user057.").await;
    script
        .act([
            open_list(apps),
            Step::click("user057"),
            Step::find("first name"),
            Step::find("email"),
            Step::find("save"),
        ])
        .await;
    let steps = [
        Step::input("First name", "Renée"),
        Step::input("Email address", "renee@example.org"),
        Step::click("Save"),
        Step::find("success"),
    ];
    assert_shows(script.act(steps).await, &["was changed successfully"]);

    let changed = apps.query("select username, first_name from auth_user where email like '%.org'");
    assert_eq!(changed, json!([["user057", "Renée"]]));
    script.answers
}

/// Uses the list's bulk action, and confirms it.
pub async fn admin_bulk_action(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Tick user071 and user072, and delete them.").await;
    let tick = |user| Step::click(Target::role("checkbox").near(user));
    script
        .act([
            open_list(apps),
            tick("user071"),
            tick("user072"),
            Step::find("delete"),
            find_role("button"),
        ])
        .await;
    let choose = Step::select("Action", "Delete selected users");
    assert_shows(
        script.act([choose, Step::click("Go"), Step::find("sure")]).await,
        &["Are you sure"],
    );
    let done = script.act([Step::click("Yes, I’m sure"), Step::find("success")]).await;
    assert_shows(done, &["Successfully deleted 2 users"]);

    let left =
        apps.query("select count(*), sum(username in ('user071', 'user072')) from auth_user");
    assert_eq!(left, json!([[98, 0]]));
    script.answers
}

/// Meets the server's complaint about a field, and mends it.
pub async fn admin_validation_error(apps: &Apps) -> Vec<String> {
    let mut script =
        Script::start("Rename user012 to user013 or, if that is taken, user013b.").await;
    script
        .act([open_list(apps), Step::click("user012"), Step::find("username"), Step::find("save")])
        .await;
    let rename =
        |name, then| [Step::input("Username", name), Step::click("Save"), Step::find(then)];
    assert_shows(
        script.act(rename("user013", "username")).await,
        &["that username already exists."],
    );
    assert_shows(script.act(rename("user013b", "success")).await, &["was changed successfully"]);

    assert_eq!(
        apps.query("select username from auth_user where first_name = 'First12'"),
        json!([["user013b"]])
    );
    script.answers
}

/// Deletes a user from its form, through the confirmation page.
pub async fn admin_delete(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Delete user088.").await;
    script.act([open_list(apps), Step::click("user088"), Step::find("delete")]).await;
    assert_shows(
        script.act([Step::click("Delete"), Step::find("sure")]).await,
        &["Are you sure", "user088"],
    );
    let done = script.act([Step::click("Yes, I’m sure"), Step::find("success")]).await;
    assert_shows(done, &["was deleted successfully"]);

    assert_eq!(
        apps.query("select count(*), sum(username = 'user088') from auth_user"),
        json!([[99, 0]])
    );
    script.answers
}

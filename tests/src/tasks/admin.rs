//! Tasks on the Django admin, checked in its database.

use ace_client::{Step, Target};
use serde_json::json;

use super::{GLANCE, Script};
use crate::{Apps, assert_shows, id_of};

/// Opens a user's form from the list of a hundred.
async fn open_user(apps: &Apps, user: &str) -> Script {
    let (mut script, _) = Script::open(&apps.corpus()["admin-list"], GLANCE).await;
    let row = script.find(user).await;
    script.act([Step::click(id_of(&row, &format!(":{user}]")))]).await;
    script
}

/// Changes the first name and the email address of user057.
pub async fn admin_edit(apps: &Apps) -> Vec<String> {
    let mut script = open_user(apps, "user057").await;
    let steps = [
        Step::input("First name", "Renée"),
        Step::input("Email address", "renee@example.org"),
        Step::click("Save"),
    ];
    assert_shows(script.act_within(GLANCE, steps).await, &["was changed successfully"]);

    let changed = apps.query("select username, first_name from auth_user where email like '%.org'");
    assert_eq!(changed, json!([["user057", "Renée"]]));
    script.answers
}

/// Deletes user071 and user072 with the list's bulk action.
pub async fn admin_bulk_action(apps: &Apps) -> Vec<String> {
    let (mut script, _) = Script::open(&apps.corpus()["admin-list"], 2 * GLANCE).await;
    let tick = |user| Step::click(Target::role("checkbox").near(user));
    let steps = [
        tick("user071"),
        tick("user072"),
        Step::select("Action", "Delete selected users"),
        Step::click("Go"),
    ];
    assert_shows(script.act(steps).await, &["Users: 2"]);
    let done = script.act_within(GLANCE, [Step::click("Yes, I’m sure")]).await;
    assert_shows(done, &["Successfully deleted 2 users"]);

    let left =
        apps.query("select count(*), sum(username in ('user071', 'user072')) from auth_user");
    assert_eq!(left, json!([[98, 0]]));
    script.answers
}

/// Tries to give user012 a name that is taken, reads the complaint, and gives it another.
pub async fn admin_validation_error(apps: &Apps) -> Vec<String> {
    let mut script = open_user(apps, "user012").await;
    let refused = script.act([Step::input("Username", "user013"), Step::click("Save")]).await;
    assert_shows(refused, &["A user with that username already exists."]);
    let saved =
        script.act_within(GLANCE, [Step::input("Username", "user013b"), Step::click("Save")]).await;
    assert_shows(saved, &["was changed successfully"]);

    assert_eq!(
        apps.query("select username from auth_user where first_name = 'First12'"),
        json!([["user013b"]])
    );
    script.answers
}

/// Deletes user088 from its form, through the confirmation page.
pub async fn admin_delete(apps: &Apps) -> Vec<String> {
    let mut script = open_user(apps, "user088").await;
    assert_shows(script.act([Step::click("Delete")]).await, &["Are you sure", "user088"]);
    let done = script.act_within(GLANCE, [Step::click("Yes, I’m sure")]).await;
    assert_shows(done, &["was deleted successfully"]);

    assert_eq!(
        apps.query("select count(*), sum(username = 'user088') from auth_user"),
        json!([[99, 0]])
    );
    script.answers
}

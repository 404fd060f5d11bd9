//! The three commands, with nothing above them, on a real Django admin.

use ace_client::wire::{Action, ActionParams, EffectKind};
use ace_tests::{Apps, Tab};
use serde_json::json;

#[tokio::test]
async fn edits_one_user_among_a_hundred() {
    let (apps, tab) = (Apps::start(), Tab::blank().await);
    let list = tab.goto(&apps.corpus()["admin-list"]).await.content;
    assert_eq!(list.descendants().filter(|node| node.text.ends_with("@example.com")).count(), 100);

    tab.act(&ActionParams::new(tab.node("user057").await.id, Action::Click)).await;
    for (field, text) in [("First name:", "Renée"), ("Email address:", "renee@example.org")] {
        let mut input = ActionParams::new(tab.node(field).await.id, Action::Input);
        input.text = Some(text.into());
        assert!(tab.act(&input).await.0.ok);
    }
    let (_, effects) = tab.act(&ActionParams::new(tab.node("Save").await.id, Action::Click)).await;

    let list_url = apps.url("/admin/auth/user/");
    assert!(
        effects.iter().any(
            |effect| matches!(&effect.kind, EffectKind::Navigation { after_url, .. } if *after_url == list_url)
        ),
        "{effects:?}"
    );
    let page = tab.read().await.content;
    assert!(page.descendants().any(|node| node.text.contains("was changed successfully")));
    assert_eq!(
        apps.query("select username, first_name from auth_user where email like '%.org'"),
        json!([["user057", "Renée"]])
    );
}

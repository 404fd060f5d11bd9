use serde_json::{Value, json};

use super::*;
use crate::View;
use crate::samples::*;

fn policy(rules: &str) -> Policy {
    Policy::parse(format!("name = 'Test'\n{rules}")).unwrap()
}

fn allows(policy: &Policy, page: &PageContent, action: Value) -> bool {
    match policy.check_action(&page.content, &serde_json::from_value(action).unwrap()) {
        Ok(()) => true,
        Err(Error::Forbidden(_)) => false,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_file_loads_with_a_mark_and_windows_line_ends() {
    let file = "\u{feff}name = \"Café\"\r\nbehavior = \"\"\"\r\nBe brief.\r\nAsk first.\"\"\"\r\n";
    let policy = Policy::parse(file).unwrap();
    assert_eq!((policy.name(), policy.behavior()), ("Café", "Be brief.\nAsk first."));
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for mistake in [
        "bans = []",
        "withhold_values = 'yes'",
        "behavior = unquoted",
        "allowed_origins = ['shop.example']",
        "allowed_origins = ['https://shop.example/admin']",
        "allowed_origins = ['https://*.shop.example']",
        "ban = [{name = ' '}]",
        "ban = [{name = 'Pay', neer = 'x'}]",
        "ban = ['Pay']",
    ] {
        let error =
            Policy::parse(format!("name = 'Test'\r\n\r\n{mistake}")).unwrap_err().to_string();
        assert!(error.starts_with("line 3: "), "{mistake}: {error}");
    }
}

#[test]
fn an_origin_is_scheme_host_and_port() {
    let policy = policy("allowed_origins = ['HTTPS://Shop.example:443/']");
    assert!(policy.check_address("https://shop.example/basket?x").is_ok());
    for other in [
        "http://shop.example/",
        "https://shop.example:8443/",
        "https://shop.example.other.example/",
        "https://shop.example@other.example/",
        "file:///tmp/page.html",
        "data:text/html,hello",
    ] {
        assert!(matches!(policy.check_address(other), Err(Error::Forbidden(_))), "{other}");
    }
}

#[test]
fn a_ban_holds_only_near_its_text() {
    let policy = policy("ban = [{name = 'delete', near = 'Admin'}]");
    let mut page = page(json!([group(2, "table", [row(10, "admin"), row(20, "guest")])]));
    assert!(!allows(&policy, &page, json!({"action": "click", "id": 16})));
    assert!(!allows(&policy, &page, json!({"action": "drag", "id": 26, "toId": 16})));
    assert!(allows(&policy, &page, json!({"action": "click", "id": 26})));
    policy.censor(&mut page);
    assert!(page.content.find(16).is_none() && page.content.find(26).is_some());
}

#[test]
fn no_key_reaches_a_banned_control() {
    let policy = policy("ban = [{name = 'Pay'}]");
    let options = json!([{"text": "Keep", "value": "k"}, {"text": "Pay all", "value": "p"}]);
    let page = page(json!([
        group(2, "form", [field(3, "Card", ""), with(button(4, "Pay now"), json!({"focused": true})), button(5, "Back")]),
        group(6, "form", [field(7, "Search", ""), button(8, "Go")]),
        {"id": 9, "role": "combobox", "options": options, "action": ["select"]},
    ]));
    for action in [
        json!({"action": "keydown", "id": 4, "key": " "}),
        json!({"action": "keydown", "id": 1, "key": " "}),
        json!({"action": "keydown", "id": 3}),
        json!({"action": "keydown", "id": 3, "key": "Shift+Enter"}),
        json!({"action": "keydown", "id": 3, "key": "a", "text": "\r"}),
        json!({"action": "input_submit", "id": 3, "text": "1"}),
        json!({"action": "type", "id": 3, "text": "1\n"}),
        json!({"action": "type", "id": 7, "text": "\t "}),
        json!({"action": "keydown", "id": 7, "key": "Alt+p"}),
        json!({"action": "keydown", "id": 7, "key": "Shift+Control+a"}),
        json!({"action": "keydown", "id": 9, "key": "ArrowDown"}),
        json!({"action": "select", "id": 9, "values": ["p"]}),
    ] {
        assert!(!allows(&policy, &page, action.clone()), "{action}");
    }
    for action in [
        json!({"action": "input", "id": 3, "text": "1"}),
        json!({"action": "keydown", "id": 3, "key": "Control+a"}),
        json!({"action": "keydown", "id": 5}),
        json!({"action": "input_submit", "id": 7, "text": "lamp"}),
        json!({"action": "select", "id": 9, "value": "k"}),
    ] {
        assert!(allows(&policy, &page, action.clone()), "{action}");
    }
}

#[test]
fn withheld_values_leave_no_trace() {
    let mut page =
        page(json!([with(field(2, "Email", "kim"), json!({"invalid": "'kim' lacks an @"}))]));
    page.url.push_str("?email=kim");
    policy("withhold_values = true").censor(&mut page);
    let shown = View::of(&page).to_string();
    assert!(!shown.contains("kim") && shown.contains("filled"), "{shown}");
}

#[test]
fn requests_and_exceptions_tell_no_value_and_no_banned_name() {
    let censored = |rules| {
        let mut changes: ActionChanges = serde_json::from_value(json!({
            "requests": [{"method": "GET", "url": "https://shop.example/users/kim", "status": 404}],
            "exceptions": ["Uncaught TypeError: kim is taken", "Erase failed"],
        }))
        .unwrap();
        policy(rules).censor_changes(&mut changes, &[]);
        (changes.requests.remove(0).url, changes.exceptions)
    };
    let (url, exceptions) = censored("withhold_values = true");
    assert_eq!(url, "https://shop.example/…");
    assert_eq!(exceptions, ["TypeError: …", "…"]);
    assert_eq!(censored("ban = [{name = 'Erase'}]").1, ["Uncaught TypeError: kim is taken", "…"]);
}

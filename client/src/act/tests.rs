use serde_json::{Value, json};

use super::Postcondition::*;
use super::*;
use crate::Error;
use crate::samples::*;
use crate::wire::{ActionParams, Effect};

#[test]
fn a_description_must_fit_one_node() {
    let page = page(json!([
        {"id": 2, "role": "heading", "text": "Save"},
        button(3, "SAVE"),
        button(4, "Save and close"),
        field(5, "First name: *", ""),
        row(10, "user1"),
        row(20, "user10"),
with(group(30, "tab", [link(31, "Details")]), json!({"text": "Details"})), ]));
    let resolve = |target: Target| target.resolve(&page.content);
    assert_eq!(resolve("save".into()).unwrap(), 3);
    assert_eq!(resolve("First name".into()).unwrap(), 5);
    assert_eq!(resolve("Details".into()).unwrap(), 31);
    assert_eq!(resolve(Target::from("Delete").near("user1")).unwrap(), 16);
    assert_eq!(resolve(Target::role("checkbox").near("user10")).unwrap(), 22);
    assert!(
        matches!(resolve("Delete".into()), Err(Error::Ambiguous(list)) if list.contains("user10 | | [26"))
    );
    assert!(
        matches!(resolve("close".into()), Err(Error::NotFound(list)) if list.contains("[4 button"))
    );
}

#[test]
fn a_batch_file_loads_however_it_was_saved() {
    let steps = [Step::click(5), Step::input("PIN", "1234")];
    let lines = "{\"action\": \"click\", \"id\": 5}\r\n\r\n{\"action\": \"input\", \"name\": \"PIN\", \"text\": 1234}\r\n";
    let array = format!("\u{feff}{}", json!(steps));
    let utf16: Vec<_> = array.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [lines.as_bytes(), array.as_bytes(), &utf16] {
        assert_eq!(Step::parse_batch(file).unwrap(), steps);
    }
}

#[test]
fn a_mistake_in_a_batch_is_placed_and_quotes_no_text() {
    let mistake = |file: &str| Step::parse_batch(file).unwrap_err().to_string();
    assert!(mistake("[\n{\"action\": \"clack\"}]").contains("line 2"));
    assert!(
        mistake(r#"{"action": "click", "selector": "a"}"#).contains("unknown field `selector`")
    );
    assert_eq!(
        mistake(r#"[{"action": "back"}, {"action": "input", "id": 1}]"#),
        "step 2: input needs text"
    );
    assert!(!mistake(r#"{"action": "input", "id": 1, "text": 73.91}"#).contains("73"));
    assert!(!format!("{:?}", Step::input("Password", "sample-secret")).contains("sample-secret"));
}

fn effect(fields: Value) -> Effect {
    serde_json::from_value(with(
        json!({"action": "click", "targetNodeId": 2, "pageState": "settled"}),
        fields,
    ))
    .unwrap()
}

#[test]
fn a_postcondition_is_judged_by_the_control_itself() {
    let judge = |action: Value, before: Value, after: Value| {
        let changed = before["value"] != after["value"];
        let effects = [effect(
            json!({"effect": if changed { "value_changed" } else { "no_op" }, "nodeId": 2}),
        )];
        let action: ActionParams = serde_json::from_value(with(action, json!({"id": 2}))).unwrap();
        let other_tab = json!({"id": 3, "role": "tab", "selected": true});
        verify::postcondition(
            &action,
            &page(json!([before])).content,
            &page(json!([after, other_tab])).content,
            &effects,
        )
    };
    let input = || json!({"action": "input", "text": "Oslo"});
    let city = |value| field(2, "City", value);
    assert_eq!(judge(input(), city(""), city("Oslo")), Verified);
    assert_eq!(judge(input(), city(""), city("")), Unchanged);
    assert_eq!(judge(input(), city(""), city("Osl")), Differs);
    assert_eq!(judge(input(), city(""), with(city(""), json!({"filled": true}))), Unverifiable);
    assert_eq!(judge(input(), city(""), text(9, "Gone")), Unverifiable);

    let click = || json!({"action": "click"});
    let tab = |selected| json!({"id": 2, "role": "tab", "selected": selected});
    assert_eq!(judge(click(), checkbox(2, true), checkbox(2, false)), Verified);
    assert_eq!(judge(click(), checkbox(2, true), checkbox(2, true)), Unchanged);
    assert_eq!(judge(click(), tab(false), tab(true)), Verified);
    assert_eq!(judge(click(), tab(false), tab(false)), Unchanged);
    assert_eq!(judge(click(), button(2, "Go"), button(2, "Go")), Unverifiable);
}

#[test]
fn only_text_that_has_gone_again_is_a_message() {
    let effects = [effect(json!({"effect": "same_page_mutation", "added": ["Saved", "3 items"]}))];
    let after = page(json!([text(2, "3"), link(3, "items")]));
    assert_eq!(verify::messages(&effects, &after.content), [r#"briefly showed "Saved""#]);
}

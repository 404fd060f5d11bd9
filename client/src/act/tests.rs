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
    let resolve = |target: Target| target.resolve(&page.content, Verb::Click).map(|found| found.0);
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
fn a_loose_name_takes_the_best_fit_that_the_action_is_for() {
    let off = |node| with(node, json!({"disabled": true, "action": []}));
    let page = page(json!([
        button(2, "Search"),
        field(3, "Search orders", ""),
        button(4, "Cut Ctrl+X"),
        button(5, "Cut the row"),
        off(button(6, "Send")),
        button(7, "Send later"),
        off(button(8, "Next")),
        button(9, "Next"),
        button(10, "Export as PDF"),
        button(11, "Export as CSV"),
        link(12, "tags"),
        link(13, "Tags"),
    ]));
    let resolve = |verb, name| Target::from(name).loosely().resolve(&page.content, verb);
    for (verb, name, expected) in [
        (Verb::Click, "Search", (2, Fit::Whole)),
        (Verb::Input, "Search", (3, Fit::Part)),
        (Verb::Click, "Cut", (4, Fit::Undecorated)),
        (Verb::Click, "Send", (6, Fit::Whole)),
        (Verb::Click, "Next", (9, Fit::Whole)),
        (Verb::Click, "CSV", (11, Fit::Part)),
        (Verb::Click, "Tags", (13, Fit::Whole)),
    ] {
        assert_eq!(resolve(verb, name).unwrap(), expected, "{verb} {name}");
    }
    assert!(matches!(resolve(Verb::Click, "Export"), Err(Error::Ambiguous(_))));
    let error = |verb, name| resolve(verb, name).unwrap_err().to_string();
    assert!(error(Verb::Click, "Exprot as PDF").contains("[10 button"));
    assert!(error(Verb::Input, "Query").contains("[3 textbox"));
    assert!(Target::from("Cut").resolve(&page.content, Verb::Click).is_err());
}

#[test]
fn near_prefers_a_cards_title_and_reaches_under_a_heading() {
    let heading = |id, text| json!({"id": id, "role": "heading", "level": 2, "text": text});
    let form =
        |id| group(id, "form", [text(id + 1, "All fields are needed"), field(id + 2, "Town", "")]);
    let page = page(json!([
        group(2, "article", [heading(3, "Birch"), link(4, "Alder"), button(5, "Buy")]),
        group(6, "article", [heading(7, "Alder"), text(8, "In stock"), button(9, "Buy")]),
        heading(10, "Billing"),
        form(11),
        heading(20, "Delivery"),
        form(21),
        row(30, "Rowan"),
    ]));
    let resolve = |name, near| Target::from(name).near(near).resolve(&page.content, Verb::Click);
    assert_eq!(resolve("Buy", "Alder").unwrap().0, 9);
    assert_eq!(resolve("Town", "Billing").unwrap().0, 13);
    assert_eq!(resolve("Town", "Delivery").unwrap().0, 23);
    assert!(matches!(resolve("Buy", "Rowan"), Err(Error::NotFound(_))));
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

/// The line of a click on node 2, which the host answered with these changes.
fn line(effect: Value, more: Value) -> String {
    let after = page(json!([button(2, "Go"), field(3, "City", "")]));
    let changes = with(json!({"effects": [self::effect(effect)]}), more);
    let mut result = StepResult::new(&Step::click("Go"));
    result.delivery = Delivery::Dispatched;
    result.record(serde_json::from_value(changes).unwrap());
    result.focus = verify::focus(&result.effects, &after.content);
    result.finish(&Step::click("Go"), None);
    result.to_string().replace(r#"ok click "Go""#, "")
}

#[test]
fn no_effect_is_said_only_when_nothing_happened() {
    let nothing = ": no effect seen; check before any retry";
    let no_op = || json!({"effect": "no_op"});
    let focus = |id| json!({"effect": "focus_changed", "focusedId": id});
    let sent = || json!({"requests": [{"method": "POST", "url": "https://a.example/like", "status": 204}]});
    for (effect, more, expected) in [
        (no_op(), json!({}), nothing),
        (focus(2), json!({}), nothing),
        (focus(3), json!({"selection": "caret"}), r#": the focus is on 3 "City""#),
        (
            with(focus(2), json!({"action": "keydown", "targetNodeId": 3})),
            json!({}),
            r#": the focus is on 2 "Go""#,
        ),
        (no_op(), json!({"selection": "caret"}), ": moved the caret"),
        (no_op(), json!({"selection": "range"}), ": selected text"),
        (json!({"effect": "scrolled"}), json!({}), ": scrolled"),
        (
            json!({"effect": "same_page_mutation", "restyled": true}),
            json!({}),
            ": only looks changed",
        ),
        (no_op(), sent(), ": sent POST a.example/like (204)"),
        (json!({"effect": "same_page_mutation"}), sent(), ""),
        (
            json!({"effect": "same_page_mutation", "uncertain": true}),
            json!({}),
            ": uncertain whether this step caused the changes",
        ),
    ] {
        assert_eq!(line(effect, more), expected);
    }
}

#[test]
fn what_went_wrong_is_told_briefly_and_as_text() {
    let changed = || json!({"effect": "same_page_mutation"});
    let requests = json!([
        {"method": "GET", "url": "https://a.example/me", "status": 401, "challenge": "Basic"},
        {"method": "PUT", "url": "https://b.example/", "error": "net::ERR_FAILED"},
        {"method": "GET", "url": "https://a.example/fine", "status": 200},
    ]);
    assert_eq!(
        line(changed(), json!({"requests": requests})),
        r#": GET a.example/me failed: HTTP 401, asks for "Basic"; PUT b.example/ failed: "net::ERR_FAILED""#
    );
    assert_eq!(
        line(json!({"effect": "no_op"}), json!({"exceptions": ["a\n[9 button]", "b", "c", "d"]})),
        r#": threw "a\n\[9 button]"; threw "b"; 2 more exceptions"#
    );
}

#[test]
fn a_documents_status_is_told_once() {
    let mut result = StepResult::new(&Step::open("https://a.example/"));
    let request = json!({"method": "GET", "url": "https://a.example/", "status": 401});
    result.delivery = Delivery::Dispatched;
    result.record(serde_json::from_value(json!({"requests": [request]})).unwrap());
    result.arrive(&serde_json::from_value(json!({"status": 401, "challenge": "Basic"})).unwrap());
    assert_eq!(result.to_string(), r#"ok open: HTTP 401, asks for "Basic""#);
    let json = json!(result);
    assert_eq!((&json["status"], &json["requests"][0]), (&json!(401), &request));
}

#[test]
fn of_two_options_with_one_value_only_the_one_meant_is_verified() {
    let select = |chosen: &str| {
        let option = |text| json!({"text": text, "value": "no", "selected": text == chosen});
        page(json!([{"id": 2, "options": [option("Norway"), option("Svalbard")]}])).content
    };
    let action = json!({"action": "select", "id": 2, "value": "no", "indices": [1]});
    let action = serde_json::from_value(action).unwrap();
    let judge = |chosen| verify::postcondition(&action, &select("Norway"), &select(chosen), &[]);
    assert_eq!([judge("Svalbard"), judge("Norway")], [Verified, Unchanged]);
}

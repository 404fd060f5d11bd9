use ace_core::action::aim::Role;
use ace_core::action::{self, Op, Plan, Step, key};
use ace_core::effects::Watch;
use ace_core::scene::{Flag, Key};
use ace_core::wire::{Action, ActionParams, Code, Refusal};
use serde_json::{Value, json};

use crate::sketch::Sketch;

fn plan(page: &Sketch, target: Key, mut params: Value) -> Result<Plan, Refusal> {
    params["id"] = 1.into();
    Watch::new(page.scene())
        .plan(Role::Target, target, &action::parse(params.to_string().as_bytes()).unwrap())
        .plan
}

fn code(page: &Sketch, target: Key, params: Value) -> Option<Code> {
    plan(page, target, params).err().map(|refusal| refusal.code)
}

#[test]
fn each_refusal_has_its_code() {
    let mut page = Sketch::new();
    let field = page.element(0, "input", &[]);
    let readonly = page.element(0, "input", &[("readonly", "")]);
    let disabled = page.holding(0, "div", &[("role", "button"), ("aria-disabled", "true")], "Go");
    let inert = page.holding(0, "button", &[], "Go");
    page.at(inert).set(Flag::Inert, true);
    let hidden = page.element(0, "button", &[]);
    page.at(hidden).set(Flag::Rendered, false);
    let (click, write) = (json!({"action": "click"}), json!({"action": "input", "text": "a"}));

    assert_eq!(code(&page, field, write.clone()), None);
    assert_eq!(code(&page, readonly, write.clone()), Some(Code::Readonly));
    assert_eq!(code(&page, disabled, click.clone()), Some(Code::Disabled));
    assert_eq!(code(&page, disabled, json!({"action": "mousemove"})), None);
    assert_eq!(code(&page, inert, click.clone()), Some(Code::Inert));
    assert_eq!(code(&page, hidden, click.clone()), Some(Code::Obscured));
    assert_eq!(code(&page, 99, click), Some(Code::StaleId));
    assert_eq!(code(&page, 0, write), Some(Code::Unsupported));
    assert_eq!(code(&page, field, json!({"action": "input"})), Some(Code::MissingArgument));
    assert_eq!(code(&page, field, json!({"action": "drag"})), Some(Code::MissingArgument));
    assert_eq!(
        code(&page, field, json!({"action": "keydown", "key": "Hyper+x"})),
        Some(Code::InvalidValue)
    );
}

#[test]
fn a_value_in_the_wrong_format_is_refused() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("date", &["2032-02-29", ""], &["2031-02-29", "2031-3-9", "09/03/2031", "0000-01-01"]),
        ("time", &["14:30", "00:00:59.5"], &["24:00", "2pm", "14:3"]),
        ("datetime-local", &["2031-03-09T14:30", "2031-03-09 14:30"], &["2031-03-09"]),
        ("month", &["2031-12"], &["2031-13"]),
        ("week", &["2026-W53", "2020-W53"], &["2027-W53", "2026-W00"]),
        ("color", &["#3366CC"], &["red", "#36c", ""]),
        ("number", &["-1.5", "1e3", ""], &["1,5", "NaN", "+1", "twelve"]),
        ("range", &["0", "100"], &["101", ""]),
    ];
    for &(input_type, good, bad) in cases {
        let mut page = Sketch::new();
        let field = page.element(0, "input", &[("type", input_type)]);
        for (texts, expected) in [(good, None), (bad, Some(Code::InvalidValue))] {
            for text in texts {
                assert_eq!(
                    code(&page, field, json!({"action": "input", "text": text})),
                    expected,
                    "{input_type} {text:?}"
                );
            }
        }
    }
}

#[test]
fn a_line_break_never_reaches_a_single_line_field() {
    let mut page = Sketch::new();
    let (line, area) = (page.element(0, "input", &[]), page.element(0, "textarea", &[]));
    let written = |target| {
        plan(&page, target, json!({"action": "input", "text": "a\r\nb\n"})).unwrap().steps.pop()
    };
    let replaces =
        |text: &str| Some(Step::Do(Op::ReplaceText { text: text.into(), at_once: false }));
    assert_eq!(written(line), replaces("a b"));
    assert_eq!(written(area), replaces("a\nb\n"));
}

#[test]
fn a_click_avoids_nested_controls_and_a_hover_does_not() {
    let mut page = Sketch::new();
    let card = page.holding(0, "a", &[("href", "#")], "Card");
    let button = page.holding(card, "button", &[], "Discard");
    let aim = |action| {
        let mut watch = Watch::new(page.scene());
        watch.plan(Role::Target, card, &ActionParams::new(1, action));
        watch.aim(Role::Target).clone()
    };
    assert!(aim(Action::Click).accepts(&[card + 1, card, 0]));
    assert!(!aim(Action::Click).accepts(&[button, card, 0]));
    assert!(!aim(Action::Click).accepts(&[0]));
    assert!(aim(Action::Mousemove).accepts(&[button, card, 0]));
}

#[test]
fn chords_are_pressed_as_on_a_keyboard() {
    let press =
        |chord| key::chord(chord).map(|it| (it.key, it.code, it.text, it.modifiers)).unwrap();
    assert_eq!(press("ctrl+A"), ("a".into(), "KeyA".into(), String::new(), key::CONTROL));
    assert_eq!(press("Shift+1"), ("!".into(), "Digit1".into(), "!".into(), key::SHIFT));
    assert_eq!(
        press("Control++"),
        ("+".into(), "Equal".into(), String::new(), key::CONTROL | key::SHIFT)
    );
    assert_eq!(press("Space"), (" ".into(), "Space".into(), " ".into(), 0));
    assert_eq!(press("enter"), ("Enter".into(), "Enter".into(), "\r".into(), 0));
    assert_eq!(press("é"), ("é".into(), String::new(), "é".into(), 0));
}

#[test]
fn bad_parameters_are_an_error_that_does_not_repeat_them() {
    for bad in [
        r#"{"id":1,"action":"dance"}"#,
        r#"{"action":"click"}"#,
        r#"{"id":1,"action":"input","text":987654}"#,
        r#"{"id":"987654","action":"click"}"#,
    ] {
        let error = action::parse(bad.as_bytes()).unwrap_err();
        assert!(!error.is_empty() && !error.contains("987654"), "{error}");
    }
}

use ace_core::effects::{FrameChanges, Noise, Observation, Watch};
use ace_core::page::Ids;
use ace_core::scene::Caret;
use ace_core::wire::{Action, ActionParams, PageState, Selection};
use serde_json::{Value, json};

use crate::sketch::Sketch;

fn classified(observation: &Observation, changes: FrameChanges) -> (Value, bool) {
    let changes =
        observation.effects(&mut Ids::default(), &[(1, changes)], None, PageState::Settled);
    (serde_json::to_value(&changes.effects).unwrap(), ace_core::effects::consumes(&changes))
}

#[test]
fn a_clock_is_no_effect_even_inside_a_name() {
    let mut page = Sketch::new();
    let button = page.holding(0, "button", &[], "Resend in ");
    let seconds = page.text(button, "9");
    let mut watch = Watch::new(page.scene());
    page.write(seconds, "8");
    let ticking = Noise { restless: &[seconds], ..Noise::default() };
    assert!(!watch.compare(&page.scene().into(), ticking).mutated);
    page.holding(0, "p", &[], "Sent");
    assert_eq!(watch.compare(&page.scene().into(), ticking).added, ["Sent"]);
}

#[test]
fn a_restless_ancestor_does_not_hide_what_the_action_touched() {
    let mut page = Sketch::new();
    let body = page.element(0, "body", &[]);
    let note = page.holding(body, "p", &[], "Draft");
    let mut watch = Watch::new(page.scene());
    page.write(note + 1, "Saved");
    let changes = watch.compare(
        &page.scene().into(),
        Noise { restless: &[body], touched: &[note], ..Noise::default() },
    );
    assert_eq!(
        (changes.added, changes.removed),
        (vec!["Saved".to_owned()], vec!["Draft".to_owned()])
    );
}

#[test]
fn a_toast_that_has_gone_is_still_reported() {
    let page = Sketch::new();
    let mut watch = Watch::new(page.scene());
    let mut with_toast = page.clone();
    with_toast.holding(0, "p", &[], "Copied");
    watch.compare(&with_toast.scene().into(), Noise::default());
    let changes = watch.compare(&page.scene().into(), Noise::default());
    assert!(changes.mutated && changes.added == ["Copied"] && changes.removed.is_empty());
}

#[test]
fn a_secret_changes_without_being_told() {
    let mut page = Sketch::new();
    let (plain, secret) = (
        page.element(0, "input", &[]),
        page.element(0, "input", &[("autocomplete", "billing CC-Number")]),
    );
    let mut watch = Watch::new(page.scene());
    page.write(plain, "open");
    page.write(secret, "4000111122223333");
    let observation = Observation::new(&ActionParams::new(7, Action::Click), String::new());
    let common = |id| json!({"action": "click", "targetNodeId": 7, "pageState": "settled", "effect": "value_changed", "nodeId": id});
    let mut told = common(1);
    (told["beforeValue"], told["afterValue"]) = ("".into(), "open".into());
    assert_eq!(
        classified(&observation, watch.compare(&page.scene().into(), Noise::default())),
        (json!([told, common(2)]), true)
    );
}

#[test]
fn no_op_stands_alone_and_leaves_the_observation_open() {
    let mut observation =
        Observation::new(&ActionParams::new(7, Action::Click), "http://a/".into());
    observation.navigated("http://a/".into(), true);
    let (effects, consumes) = classified(&observation, FrameChanges::default());
    assert_eq!((&effects[0]["effect"], effects.get(1), consumes), (&json!("no_op"), None, false));

    observation.navigated("http://b/".into(), false);
    observation.navigated("http://b/#top".into(), true);
    let (effects, _) =
        classified(&observation, FrameChanges { mutated: true, ..FrameChanges::default() });
    assert_eq!(
        (&effects[0]["afterUrl"], &effects[0]["sameDocument"], effects.get(1)),
        (&json!("http://b/#top"), &json!(false), None)
    );
}

#[test]
fn a_class_an_icon_and_a_caret_are_effects_and_a_hover_class_is_not() {
    let with = |class, icon: &str| {
        let mut page = Sketch::new();
        let star = page.holding(0, "span", &[("class", class)], "Star");
        page.holding(star, "i", &[], icon);
        page
    };
    let plain = with("star dim", "\u{e001}");
    let compare =
        |after: &Sketch| Watch::new(plain.scene()).compare(&after.scene().into(), Noise::default());
    assert!(compare(&with("star chosen", "\u{e001}")).restyled);
    assert!(compare(&with("star dim", "\u{e002}")).restyled);
    assert!(!compare(&with("dim is-hovered star", "\u{e001}")).restyled);

    let mut selected = plain.clone();
    selected.0.caret = Caret { is_present: true, is_range: true, ends: [2, 0, 2, 4] };
    assert_eq!(compare(&selected).selection, Some(Selection::Range));
    assert_eq!(compare(&plain).selection, None);
}

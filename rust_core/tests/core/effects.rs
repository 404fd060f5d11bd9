use ace_core::effects::{FrameChanges, Noise, Observation, Progress, Rhythms, Watch};
use ace_core::page::Ids;
use ace_core::wire::{Action, ActionParams, PageState};
use serde_json::{Value, json};

use crate::sketch::Sketch;

fn classified(observation: &Observation, changes: FrameChanges) -> (Value, bool) {
    let changes =
        observation.effects(&mut Ids::default(), None, vec![(1, changes)], PageState::Settled);
    (serde_json::to_value(&changes.effects).unwrap(), ace_core::effects::consumes(&changes))
}

#[test]
fn a_clock_is_no_effect_even_inside_a_name() {
    let mut page = Sketch::new();
    let button = page.holding(0, "button", &[], "Resend in ");
    let seconds = page.text(button, "9");
    let mut watch = Watch::new(page.scene());
    page.write(seconds, "8");
    let ticking = Noise { restless: &[seconds], touched: &[] };
    assert!(!watch.compare(&page.scene(), ticking).mutated);
    page.holding(0, "p", &[], "Sent");
    assert_eq!(watch.compare(&page.scene(), ticking).added, ["Sent"]);
}

#[test]
fn a_restless_ancestor_does_not_hide_what_the_action_touched() {
    let mut page = Sketch::new();
    let body = page.element(0, "body", &[]);
    let note = page.holding(body, "p", &[], "Draft");
    let mut watch = Watch::new(page.scene());
    page.write(note + 1, "Saved");
    let changes = watch.compare(&page.scene(), Noise { restless: &[body], touched: &[note] });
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
    watch.compare(&with_toast.scene(), Noise::default());
    let changes = watch.compare(&page.scene(), Noise::default());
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
        classified(&observation, watch.compare(&page.scene(), Noise::default())),
        (json!([told, common(2)]), true)
    );
}

#[test]
fn no_op_stands_alone_and_leaves_the_observation_open() {
    let mut observation =
        Observation::new(&ActionParams::new(7, Action::Click), "http://a/".into());
    observation.navigated("http://a/".into(), true);
    let (effects, consumes) =
        classified(&observation, FrameChanges { scrolled: true, ..FrameChanges::default() });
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
fn only_a_regular_and_recent_history_is_a_rhythm() {
    let mut rhythms = Rhythms::default();
    [0.0, 1.0, 2.0, 200.0].into_iter().for_each(|now| rhythms.record(1, now));
    assert!(!rhythms.expects(1, 400.0), "one burst and one change");
    rhythms.record(1, 400.0);
    assert!(rhythms.expects(1, 600.0));
    assert!(!rhythms.expects(1, 2_000.0) && !rhythms.expects(2, 600.0));
}

#[test]
fn endless_change_settles_but_a_pending_request_does_not() {
    let changing = Progress { since_cause_ms: 500.0, ..Progress::default() };
    assert!(!changing.is_settled());
    assert!(Progress { since_change_ms: 50.0, ..changing }.is_settled());
    assert!(Progress { since_cause_ms: 1_500.0, ..changing }.is_settled());
    assert!(
        !Progress {
            since_cause_ms: 9_000.0,
            since_change_ms: 9_000.0,
            is_pending: true,
            ..changing
        }
        .is_settled()
    );
}

//! An action reaches its target or nothing, and says which.

use ace_core::action::{AfterPress, Focus, Holder, Outcome};
use ace_core::engine::{Event, Happening, Insight, Method, Miss};
use serde_json::{Value, json};

use super::rig::*;

fn rig() -> Rig {
    Rig::new(Insight::Tasks)
}

fn click(rig: &mut Rig) -> Value {
    rig.act(BUTTON, json!({"action": "click"}))
}

fn count(rig: &Rig, op: &str) -> usize {
    rig.ops.iter().filter(|name| *name == op).count()
}

#[test]
fn a_press_that_would_hit_a_neighbour_is_aimed_again() {
    let mut rig = rig();
    rig.ends("Press", [Ok(Outcome::Stopped), Ok(Outcome::Stopped)]);
    assert_eq!(click(&mut rig)["ok"], true);
    assert_eq!((count(&rig, "Press"), count(&rig, "Release")), (3, 1));
}

#[test]
fn a_target_that_always_moves_away_is_refused_as_safe_to_retry() {
    let mut rig = rig();
    rig.ends("Press", vec![Ok(Outcome::Stopped); 99]);
    assert_eq!(click(&mut rig)["code"], "obscured");
    assert_eq!(count(&rig, "Release"), 0);
}

#[test]
fn the_release_follows_a_target_that_the_press_has_moved() {
    let moved = || [Ok(Outcome::Pressed(AfterPress { has_moved: true, ..AfterPress::default() }))];
    let mut rig = rig();
    rig.ends("Press", moved());
    assert_eq!(click(&mut rig)["ok"], true);

    rig.ends("Press", moved());
    rig.ends("Release", vec![Ok(Outcome::Stopped); 99]);
    assert_eq!(click(&mut rig)["code"], "outcome_unknown");
}

#[test]
fn a_click_that_a_blur_swallows_is_not_ok() {
    let mut rig = rig();
    rig.ends(
        "Press",
        [Ok(Outcome::Pressed(AfterPress {
            is_gone: true,
            went_on_blur: true,
            ..AfterPress::default()
        }))],
    );
    assert_eq!(click(&mut rig)["code"], "outcome_unknown");
}

#[test]
fn a_drag_whose_goal_is_covered_presses_nothing() {
    let mut rig = rig();
    rig.covered.push(FIELD);
    let goal = rig.id(FIELD);
    assert_eq!(rig.act(BUTTON, json!({"action": "drag", "toId": goal}))["code"], "obscured");
    assert!(rig.ops.is_empty(), "{:?}", rig.ops);
}

#[test]
fn a_drag_that_a_navigation_cuts_short_is_not_ok() {
    let mut rig = rig();
    rig.ends("Carry", [Err(Miss::Gone)]);
    let goal = rig.id(FIELD);
    assert_eq!(rig.act(BUTTON, json!({"action": "drag", "toId": goal}))["code"], "outcome_unknown");
}

#[test]
fn a_key_takes_the_focus_back_once_and_then_gives_up() {
    let left = Ok(Outcome::FocusLeft(Holder { length: 2, width: 200.0, ..Holder::default() }));
    let mut rig = rig();
    rig.ends("Key", [Ok(Outcome::Done), left.clone()]);
    assert_eq!(rig.act(FIELD, json!({"action": "type", "text": "abc"}))["ok"], true);
    assert_eq!((count(&rig, "Focus"), count(&rig, "Key")), (2, 4));

    rig.ends("Key", [left.clone(), left.clone()]);
    assert_eq!(rig.act(FIELD, json!({"action": "type", "text": "abc"}))["code"], "cancelled");
    rig.ends("Key", [Ok(Outcome::Done), left.clone(), left]);
    assert_eq!(rig.act(FIELD, json!({"action": "type", "text": "abc"}))["code"], "outcome_unknown");
}

#[test]
fn a_page_may_answer_enter_by_moving_the_focus_but_a_letter_is_then_lost() {
    for (key, code) in [("Enter", json!(null)), ("a", json!("outcome_unknown"))] {
        let mut rig = rig();
        rig.ends("Key", [Ok(Outcome::Diverted)]);
        assert_eq!(rig.act(FIELD, json!({"action": "keydown", "key": key}))["code"], code);
    }
}

#[test]
fn a_key_for_a_field_that_cannot_take_the_focus_goes_nowhere() {
    let mut rig = rig();
    rig.ends("Focus", [Ok(Outcome::Focused(Focus::Nearby))]);
    assert_eq!(rig.act(FIELD, json!({"action": "keydown", "key": "a"}))["code"], "cancelled");
    assert_eq!(count(&rig, "Key"), 0);
}

#[test]
fn typing_follows_the_focus_out_of_a_full_field() {
    let mut rig = rig();
    let full = Holder { length: 1, max_length: Some(1), ..Holder::default() };
    rig.ends("Key", [Ok(Outcome::Done), Ok(Outcome::FocusLeft(full))]);
    assert_eq!(rig.act(FIELD, json!({"action": "type", "text": "12"}))["ok"], true);
    assert_eq!(count(&rig, "Focus"), 1);
}

#[test]
fn a_hang_before_the_input_is_hung_and_after_it_is_unknown() {
    let mut rig = rig();
    rig.ends("Press", [Err(Miss::Hung)]);
    assert_eq!(click(&mut rig)["code"], "outcome_unknown");
    rig.miss = Some(Miss::Hung);
    assert_eq!(click(&mut rig)["code"], "hung");
}

#[test]
fn a_click_that_the_page_answers_with_a_dialog_or_by_leaving_is_ok() {
    for miss in [Miss::Dialog, Miss::Gone] {
        let mut rig = rig();
        rig.ends("Release", [Err(miss)]);
        assert_eq!(click(&mut rig)["ok"], true);
    }
}

#[test]
fn a_dialog_blocks_the_effects_and_other_actions() {
    let mut rig = rig();
    let (changes, _) = rig.click(|rig| {
        let (kind, message, input) = ("confirm".into(), "Sure?".into(), String::new());
        rig.tell(Event::Happened(Happening::DialogOpened { document: 2, kind, message, input }));
    });
    let effect = &changes["effects"][0];
    assert_eq!((&effect["message"], &effect["pageState"]), (&json!("Sure?"), &json!("blocked")));
    assert_eq!(click(&mut rig)["code"], "dialog_open");
}

#[test]
fn two_clients_actions_take_turns() {
    let mut rig = rig();
    let params = json!({"id": rig.id(BUTTON), "action": "click"});
    for call in [2, 1].map(|session| rig.send(session, Method::Act, params.clone())) {
        assert_eq!(rig.reply_to(call)["ok"], true);
    }
    assert_eq!(rig.ops, ["Hover", "Press", "Release"].repeat(2));
}

#[test]
fn a_client_that_leaves_in_mid_action_holds_nobody_up() {
    let mut rig = rig();
    let params = json!({"id": rig.id(BUTTON), "action": "click"});
    let calls = [2, 1].map(|session| rig.send(session, Method::Act, params.clone()));
    rig.tell(Event::Left { session: 2 });
    assert_eq!(rig.reply_to(calls[1])["ok"], true);
}

#[test]
fn a_ban_holds_back_the_press_and_spares_other_controls() {
    let mut rig = rig();
    let under = |name: &str| json!({"action": "click", "bans": [{"name": name}]});
    assert_eq!(rig.act(BUTTON, under("go"))["code"], "forbidden");
    assert_eq!(count(&rig, "Press"), 0);
    assert_eq!(rig.act(BUTTON, under("stop"))["ok"], true);
}

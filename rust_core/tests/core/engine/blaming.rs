//! Whose a change is.

use ace_core::effects::Origin::{Action, Page, Unknown};
use ace_core::effects::{RequestKind, Signal};
use ace_core::engine::Insight;
use serde_json::json;

use super::rig::*;

#[test]
fn a_clock_is_not_the_actions_and_a_change_of_digits_is() {
    for mut rig in Rig::both() {
        rig.every(100.0, 200, |rig, count| {
            rig.write(rig.seen(Page), ASIDE, &format!("12:{count}"))
        });
        rig.write(Unknown, STATUS, "1");
        rig.pass(1_000.0);
        assert_eq!(rig.click(|_| {}).0["effects"][0]["effect"], "no_op");
        let (changes, _) =
            rig.click(|rig| rig.timer(700.0, |rig, origin| rig.write(origin, STATUS, "2")));
        assert_eq!(added(&changes), ["2"]);
    }
}

#[test]
fn actions_at_an_even_pace_make_no_clock() {
    for mut rig in Rig::both() {
        for count in 1..=12 {
            let (changes, _) = rig.click(move |rig| {
                rig.timer(200.0, move |rig, origin| {
                    rig.write(origin, STATUS, &format!("Count {count}"))
                })
            });
            assert_eq!(added(&changes), [format!("Count {count}")]);
        }
    }
}

#[test]
fn a_late_effect_is_not_the_next_actions_or_is_marked_as_uncertain() {
    for (insight, expected) in [(Insight::Tasks, vec![]), (Insight::Traces, vec!["Late"])] {
        let mut rig = Rig::new(insight);
        let (first, ms) =
            rig.click(|rig| rig.timer(2_000.0, |rig, origin| rig.write(origin, ASIDE, "Late")));
        assert_eq!(first["effects"][0]["effect"], "no_op");
        rig.pass(1_800.0 - ms);
        let (second, _) = rig.click(|_| {});
        assert_eq!(added(&second), expected);
        assert_eq!(second["effects"][0]["uncertain"] == true, !expected.is_empty());
    }
}

#[test]
fn the_answer_to_an_older_request_is_not_the_actions() {
    for mut rig in Rig::both() {
        rig.request(Unknown, 1, "GET", RequestKind::Data);
        let (changes, _) = rig.click(|rig| {
            rig.request(Action, 2, "POST", RequestKind::Data);
            rig.after(400.0, |rig| {
                rig.respond(1, 500);
                rig.write(rig.seen(Page), ASIDE, "Theirs");
            });
            rig.after(900.0, |rig| {
                rig.respond(2, 200);
                rig.write(rig.seen(Action), STATUS, "Mine");
            });
        });
        assert_eq!(
            (added(&changes), changes["requests"].as_array().unwrap().len()),
            (vec!["Mine"], 1)
        );
    }
}

#[test]
fn only_the_actions_own_exception_is_reported() {
    for mut rig in Rig::both() {
        let (changes, _) = rig.click(|rig| {
            rig.signal(Action, Signal::Threw { message: "Mine".into() });
            rig.request(Action, 1, "POST", RequestKind::Data);
            rig.after(600.0, |rig| {
                rig.signal(rig.seen(Page), Signal::Threw { message: "Theirs".into() })
            });
            rig.after(1_200.0, |rig| rig.respond(1, 200));
        });
        assert_eq!(changes["exceptions"], json!(["Mine"]));
    }
}

#[test]
fn the_log_explains_an_effect_and_holds_no_text() {
    let mut rig = Rig::new(Insight::Traces);
    rig.handles(|rig| {
        rig.request(Action, 1, "GET", RequestKind::Data);
        rig.after(300.0, |rig| {
            rig.respond(1, 200);
            rig.write(Unknown, STATUS, "hush");
        });
    });
    rig.act(FIELD, json!({"action": "input", "text": "hush"}));
    rig.changes();
    let log = rig.log.join("\n");
    for part in
        ["the action's request 1", "awaits Some(Request)", "element 4 changed, Action", "reported"]
    {
        assert!(log.contains(part), "{part} is not in {log}");
    }
    assert!(!log.contains("hush"), "{log}");
}

//! Revisions, and when `watchPage` looks and sends.

use ace_core::engine::{Event, Happening, Insight, Method, Miss};
use ace_core::limits::REVISIONS;
use serde_json::{Value, json};

use super::rig::*;

fn since(rig: &mut Rig, revision: &Value) -> Value {
    rig.call(Method::Read, json!({"sinceRevision": revision})).0
}

fn say(rig: &mut Rig, text: &str) {
    rig.page.write(STATUS + 1, text);
    rig.tell(Event::Happened(Happening::Stirred));
}

/// It has read the page, and watches it.
fn watching(insight: Insight) -> (Rig, Value) {
    let mut rig = Rig::new(insight);
    let revision = rig.call(Method::Read, json!({})).0["revision"].clone();
    assert_eq!(rig.call(Method::WatchPage, json!({"enabled": true})).0, json!({}));
    (rig, revision)
}

#[test]
fn a_delta_is_from_any_recent_revision_and_holds_only_what_differs() {
    let mut rig = Rig::new(Insight::Tasks);
    let first = since(&mut rig, &json!(0));
    assert!(first["delta"].is_null() && first["content"]["id"] == 1, "{first}");
    let same = since(&mut rig, &first["revision"]);
    assert_eq!(
        [&same["revision"], &same["delta"], &same["content"]],
        [&first["revision"], &json!({}), &json!({})]
    );

    say(&mut rig, "Busy");
    let second = since(&mut rig, &first["revision"]);
    assert_eq!(second["delta"], json!({"nodes": [{"id": rig.id(STATUS), "text": "Busy"}]}));
    say(&mut rig, "Idle");
    assert_eq!(since(&mut rig, &first["revision"])["delta"], json!({}));
    assert_eq!(since(&mut rig, &second["revision"])["delta"]["nodes"][0]["text"], "Idle");

    for count in 0..REVISIONS {
        say(&mut rig, &count.to_string());
        since(&mut rig, &json!(0));
    }
    assert_eq!(since(&mut rig, &first["revision"])["content"]["id"], 1);
}

#[test]
fn a_revision_is_unknown_to_another_session_or_shape() {
    let mut rig = Rig::new(Insight::Tasks);
    let revision = &since(&mut rig, &json!(0))["revision"];
    let shaped = json!({"sinceRevision": revision, "includeDebugInfo": true});
    assert!(rig.call(Method::Read, shaped).0["delta"].is_null());
    let call = rig.send(2, Method::Read, json!({"sinceRevision": revision}));
    assert!(rig.reply_to(call)["delta"].is_null());
}

#[test]
fn a_quiet_page_is_left_alone_unless_the_host_can_miss_a_change() {
    let (mut rig, revision) = watching(Insight::Tasks);
    let looks = rig.looks;
    rig.pass(60_000.0);
    assert_eq!((rig.looks, rig.events.len()), (looks, 0));
    say(&mut rig, "Saved");
    rig.pass(2.0);
    assert_eq!(rig.events[0]["baseRevision"], revision);

    let (mut rig, _) = watching(Insight::Traces);
    rig.page.write(STATUS + 1, "Unannounced");
    rig.pass(300.0);
    assert_eq!(rig.events[0]["delta"]["nodes"][0]["text"], "Unannounced");
    rig.call(Method::WatchPage, json!({"enabled": false}));
    let looks = rig.looks;
    say(&mut rig, "Unwatched");
    rig.pass(60_000.0);
    assert!(rig.looks <= looks + 1 && rig.events.len() == 1);
}

#[test]
fn changes_are_merged_for_a_slow_client_and_one_that_falls_behind_gets_the_whole_tree() {
    for (taking_ms, is_whole) in [(100.0, false), (5_000.0, true)] {
        let (mut rig, _) = watching(Insight::Tasks);
        rig.taking_ms = taking_ms;
        rig.every(1.0, 50, |rig, count| say(rig, &format!("Count {count}")));
        rig.pass(20_000.0);
        let [first, last] = &rig.events[..] else { panic!("{:?}", rig.events) };
        assert_eq!(last["baseRevision"], first["revision"]);
        assert_eq!([last["delta"].is_null(), !last["content"].is_null()], [is_whole; 2]);
        assert!(last.to_string().contains("Count 50"));
    }
}

#[test]
fn a_client_that_has_read_nothing_gets_the_whole_tree_at_the_first_change() {
    let mut rig = Rig::new(Insight::Tasks);
    rig.call(Method::WatchPage, json!({"enabled": true}));
    for text in ["One", "Two"] {
        say(&mut rig, text);
        rig.pass(100.0);
    }
    assert!(rig.events[0]["content"]["id"] == 1 && rig.events[1]["delta"].is_object());
}

#[test]
fn a_page_that_recovers_without_a_change_is_sent_again() {
    let (mut rig, _) = watching(Insight::Tasks);
    rig.miss = Some(Miss::Hung);
    assert_eq!(since(&mut rig, &json!(0))["fault"], "hung");
    rig.miss = None;
    rig.pass(1_000.0);
    let [hung, back] = &rig.events[..] else { panic!("{:?}", rig.events) };
    assert!(hung["fault"] == "hung" && back["content"].to_string().contains("Idle"));
}

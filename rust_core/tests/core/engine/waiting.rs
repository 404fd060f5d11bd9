//! What an action's effects wait for, and what they do not.

use ace_core::effects::Origin::{Action, Unknown};
use ace_core::effects::{Animation, RequestKind, Signal};
use ace_core::engine::{Event, Happening, Insight, Method};
use serde_json::json;

use super::rig::*;

/// Two frames and the host's round trips.
const AT_ONCE_MS: f64 = 40.0;

fn send(rig: &mut Rig, url: &str) {
    rig.signal(Action, Signal::Sent { channel: 1, url: url.into(), is_queued: false });
}

fn receive(rig: &mut Rig, text: &str) {
    rig.signal(Unknown, Signal::Received { channel: 1 });
    rig.write(Unknown, STATUS, text);
}

#[test]
fn a_click_that_is_done_at_once_is_reported_at_once() {
    for mut rig in Rig::both() {
        let (changes, ms) = rig.click(|rig| rig.write(Action, STATUS, "Done"));
        assert_eq!(
            (added(&changes), &changes["effects"][0]["pageState"]),
            (vec!["Done"], &json!("settled"))
        );
        assert!(ms < AT_ONCE_MS, "{ms}");
    }
}

#[test]
fn a_request_is_awaited_however_slow_and_reported_without_its_query() {
    for mut rig in Rig::both() {
        let (changes, ms) = rig.click(|rig| {
            rig.request(Action, 1, "POST", RequestKind::Data);
            rig.after(8_000.0, |rig| {
                rig.respond(1, 401);
                rig.write(rig.seen(Action), STATUS, "Denied");
            });
        });
        assert_eq!(added(&changes), ["Denied"]);
        let request =
            json!({"method": "POST", "url": "http://a/api", "status": 401, "challenge": "Basic"});
        assert_eq!(changes["requests"], json!([request]));
        assert!((8_000.0..8_100.0).contains(&ms), "{ms}");
    }
}

#[test]
fn an_event_stream_is_not_awaited() {
    for mut rig in Rig::both() {
        let (changes, ms) = rig.click(|rig| {
            rig.request(Action, 1, "GET", RequestKind::Stream);
            rig.write(Action, STATUS, "Live");
        });
        assert!(added(&changes) == ["Live"] && ms < AT_ONCE_MS, "{changes} {ms}");
    }
}

#[test]
fn a_long_poll_is_given_up_unless_the_page_says_that_it_waits() {
    for (text, state) in [("Subscribed", "settled"), ("Loading…", "timeout")] {
        for mut rig in Rig::both() {
            let (changes, _) = rig.click(move |rig| {
                rig.request(Action, 1, "GET", RequestKind::Data);
                rig.write(Action, STATUS, text);
            });
            assert_eq!(changes["effects"][0]["pageState"], state);
            assert_eq!(changes["requests"][0]["pending"], true);
        }
    }
}

#[test]
fn the_pages_own_long_poll_is_not_awaited_when_it_is_renewed() {
    for mut rig in Rig::both() {
        rig.request(Unknown, 1, "GET", RequestKind::Data);
        let (changes, ms) = rig.click(|rig| {
            rig.write(Action, STATUS, "Sent");
            rig.after(5.0, |rig| {
                rig.respond(1, 200);
                rig.request(Unknown, 2, "GET", RequestKind::Data);
            });
        });
        assert!(changes["requests"].is_null() && ms < AT_ONCE_MS, "{changes} {ms}");
    }
}

#[test]
fn a_reply_from_a_socket_or_a_worker_is_awaited() {
    for url in ["ws://a/live", ""] {
        for mut rig in Rig::both() {
            let (changes, ms) = rig.click(move |rig| {
                send(rig, url);
                rig.after(2_000.0, |rig| receive(rig, "Answer"));
            });
            assert!(added(&changes) == ["Answer"] && ms < 2_150.0, "{changes} {ms}");
        }
    }
}

#[test]
fn an_answer_in_several_messages_is_awaited_to_its_end() {
    for mut rig in Rig::both() {
        let (changes, _) = rig.click(|rig| {
            send(rig, "ws://a/live");
            rig.after(20.0, |rig| receive(rig, "One"));
            rig.after(30.0, |rig| receive(rig, "Two"));
            rig.after(500.0, |rig| receive(rig, "Running…"));
            rig.after(4_000.0, |rig| receive(rig, "Total 7"));
        });
        assert_eq!(added(&changes)[0], "Total 7");
    }
}

#[test]
fn a_message_that_gets_no_reply_ends_the_wait_and_is_reported() {
    for mut rig in Rig::both() {
        let (changes, _) = rig.click(|rig| send(rig, "ws://a/live"));
        assert_eq!(changes["effects"][0]["pageState"], "settled");
        assert_eq!(
            changes["requests"],
            json!([{"method": "SEND", "url": "ws://a/live", "pending": true}])
        );
    }
}

#[test]
fn a_feed_that_the_action_starts_does_not_hold_it_up_for_long() {
    for mut rig in Rig::both() {
        let (changes, ms) = rig.click(|rig| {
            send(rig, "ws://a/live");
            rig.every(100.0, 300, |rig, count| receive(rig, &format!("Price {count}")));
        });
        assert!(changes["effects"][0]["pageState"] == "settled" && ms < 4_000.0, "{changes} {ms}");
    }
}

#[test]
fn a_debounce_is_awaited_up_to_the_limit() {
    for (delay, expected) in [(1_400.0, vec!["3 results"]), (2_000.0, vec![])] {
        for mut rig in Rig::both() {
            rig.handles(move |rig| {
                rig.timer(delay, |rig, origin| rig.write(origin, STATUS, "3 results"))
            });
            rig.act(FIELD, json!({"action": "input", "text": "a"}));
            assert_eq!(added(&rig.changes().0), expected);
        }
    }
}

#[test]
fn a_posted_task_is_awaited() {
    let (changes, _) = Rig::new(Insight::Tasks).click(|rig| {
        rig.signal(Action, Signal::Posted { delay_ms: 900.0 });
        rig.write(Action, ASIDE, "Queued");
        rig.after(900.0, |rig| rig.write(Action, STATUS, "Later"));
    });
    assert_eq!(added(&changes), ["Later", "Queued"]);
}

#[test]
fn only_a_short_animation_that_moves_something_is_awaited() {
    let cases = [
        (Some(1_200.0), "height", true),
        (Some(1_200.0), "color", false),
        (Some(4_000.0), "height", false),
    ];
    for (length_ms, property, is_awaited) in cases {
        for mut rig in Rig::both() {
            let (_, ms) = rig.click(move |rig| {
                rig.write(Action, STATUS, "Open");
                rig.animations.push((
                    rig.now,
                    Animation { length_ms, elapsed_ms: 0.0, property: property.into() },
                ));
            });
            assert!(
                if is_awaited { ms >= 1_200.0 } else { ms < AT_ONCE_MS },
                "{property} {length_ms:?}: {ms}"
            );
        }
    }
}

#[test]
fn a_client_that_does_not_wait_is_told_that_work_is_under_way() {
    for (params, state) in [(json!({}), "loading"), (json!({"waitMs": 300}), "timeout")] {
        let mut rig = Rig::new(Insight::Tasks);
        rig.handles(|rig| rig.request(Action, 1, "POST", RequestKind::Data));
        rig.act(BUTTON, json!({"action": "click"}));
        let (changes, ms) = rig.call(Method::Changes, params);
        assert!(changes["effects"][0]["pageState"] == state && ms < 320.0, "{changes} {ms}");
    }
}

#[test]
fn a_navigation_is_awaited_until_the_new_document_is_ready() {
    for mut rig in Rig::both() {
        let (changes, ms) = rig.click(|rig| {
            rig.standing.is_leaving = true;
            rig.after(400.0, |rig| {
                (rig.standing.is_leaving, rig.activity.is_loaded) = (false, false);
                rig.tell(Event::Happened(Happening::DocumentGone(1)));
                rig.tell(Event::Happened(Happening::Navigated {
                    url: "http://b/".into(),
                    same_document: false,
                }));
            });
            rig.after(900.0, |rig| rig.activity.is_loaded = true);
        });
        assert!(changes["effects"][0]["afterUrl"] == "http://b/" && ms >= 900.0, "{changes} {ms}");
    }
}

//! When a read answers.

use ace_core::engine::{Insight, Method, Miss};
use ace_core::limits::HUNG_MS;
use serde_json::{Value, json};

use super::rig::*;

fn read(rig: &mut Rig, wait_ms: u32) -> (Value, f64) {
    rig.call(Method::Read, json!({"waitForReadyMs": wait_ms}))
}

#[test]
fn it_waits_for_readiness_as_long_as_it_is_asked_to() {
    let mut rig = Rig::new(Insight::Tasks);
    rig.activity.has_requests = true;
    rig.after(900.0, |rig| rig.activity.has_requests = false);
    for (wait_ms, is_ready, took) in
        [(0, false, 0.0..5.0), (300, false, 300.0..340.0), (9_000, true, 550.0..650.0)]
    {
        let (page, ms) = read(&mut rig, wait_ms);
        assert!(page["ready"] == is_ready && took.contains(&ms), "{wait_ms}: {page} {ms}");
        assert!(page["content"].to_string().contains("Idle"));
    }
}

#[test]
fn readiness_lasts_until_the_document_is_reopened() {
    let mut rig = Rig::new(Insight::Tasks);
    assert_eq!(read(&mut rig, 0).0["ready"], true);
    rig.activity.has_requests = true;
    assert_eq!(read(&mut rig, 0).0["ready"], true);
    rig.reopenings += 1;
    assert_eq!(read(&mut rig, 0).0["ready"], false);
}

#[test]
fn a_plain_read_calls_a_busy_page_hung_and_a_waiting_one_outlasts_it() {
    let mut rig = Rig::new(Insight::Traces);
    rig.miss = Some(Miss::Hung);
    rig.after(18_000.0, |rig| rig.miss = None);
    let (page, ms) = read(&mut rig, 0);
    assert_eq!((&page["fault"], ms), (&json!("hung"), HUNG_MS.into()));
    let (page, _) = read(&mut rig, 30_000);
    assert!(page["ready"] == true && page["fault"].is_null(), "{page}");
}

#[test]
fn a_page_that_draws_itself_from_a_socket_is_not_ready_while_it_says_so() {
    let mut rig = Rig::new(Insight::Traces);
    (rig.activity.has_socket, rig.activity.message_idle_ms) = (true, 200.0);
    rig.page.write(STATUS + 1, "Connecting…");
    rig.after(2_000.0, |rig| rig.page.write(STATUS + 1, "Balance"));
    let (page, _) = read(&mut rig, 9_000);
    assert!(page["ready"] == true && page["content"].to_string().contains("Balance"), "{page}");
}

#[test]
fn a_bad_status_comes_with_its_challenge() {
    let mut rig = Rig::new(Insight::Tasks);
    rig.standing.status = 200;
    assert!(read(&mut rig, 0).0["status"].is_null());
    (rig.standing.status, rig.standing.challenge) = (401, "Basic".into());
    let (page, _) = read(&mut rig, 0);
    assert_eq!((&page["status"], &page["challenge"]), (&json!(401), &json!("Basic")));
}

use ace_core::readiness::{Activity, is_at_rest, is_unfinished};
use ace_core::wire::PageContent;

pub const AT_REST: Activity = Activity {
    age_ms: 300.0,
    is_loaded: true,
    has_requests: false,
    has_short_timer: false,
    network_idle_ms: 150.0,
    structure_idle_ms: 150.0,
    has_socket: false,
    awaits_reply: false,
    has_long_answer: false,
    message_idle_ms: f64::MAX,
};

fn is_ready(frames: &[Activity]) -> bool {
    is_at_rest(frames, true)
}

#[test]
fn requests_structure_and_timers_each_delay_it() {
    assert!(is_ready(&[AT_REST]));
    assert!(!is_ready(&[Activity { is_loaded: false, ..AT_REST }]));
    assert!(!is_ready(&[Activity { has_requests: true, ..AT_REST }]));
    assert!(!is_ready(&[Activity { network_idle_ms: 10.0, ..AT_REST }]));
    assert!(!is_ready(&[Activity { structure_idle_ms: 10.0, ..AT_REST }]));
    assert!(!is_ready(&[Activity { has_short_timer: true, ..AT_REST }]));
}

#[test]
fn a_clock_delays_it_less_than_a_second_and_a_request_up_to_the_cap() {
    assert!(is_ready(&[Activity {
        has_short_timer: true,
        structure_idle_ms: 0.0,
        network_idle_ms: 900.0,
        ..AT_REST
    }]));
    let waiting = Activity { has_requests: true, ..AT_REST };
    assert!(!is_ready(&[Activity { age_ms: 4_900.0, ..AT_REST }, waiting]));
    assert!(is_ready(&[Activity { age_ms: 5_000.0, ..waiting }, waiting]));
}

#[test]
fn a_blank_page_outlasts_the_cap_while_it_loads() {
    let loading =
        Activity { age_ms: 6_000.0, has_requests: true, network_idle_ms: 2_000.0, ..AT_REST };
    let mut page = PageContent::default();
    assert!(is_unfinished(&[loading], &page));
    assert!(!is_unfinished(&[Activity { age_ms: 10_000.0, ..loading }], &page));
    page.content.text = "Welcome".into();
    assert!(!is_unfinished(&[loading], &page));
}

//! What the end-to-end tests and the benchmarks stand on: a browser, pages and real applications.
//!
//! `ACE_ENDPOINT` names a running host to test. Without it each test starts its own browser, the
//! one in `ACE_BROWSER` if that is set, and reaches it through the bridge unless it is patched.
//! Whatever fails in here panics, since only tests call it.

mod agent;
mod apps;
mod arguments;
mod echo;
mod host;
pub mod likeness;
mod site;
mod tab;
pub mod tasks;

use std::time::{Duration, Instant};

pub use agent::Agent;
pub use apps::{Apps, apps_folder};
pub use arguments::plausible;
pub use echo::Echo;
pub use host::TestHost;
pub use site::Site;
pub use tab::{Tab, eval};

/// Asks until `probe` gives something; panics, naming `what`, after 20 seconds.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Panics, showing the whole text, unless it holds every one of the parts.
#[track_caller]
pub fn assert_shows(text: impl std::fmt::Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Panics, showing the whole text, if it holds any of the parts.
#[track_caller]
pub fn assert_hides(text: impl std::fmt::Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// The last id before the end of `part`'s first occurrence in an outline, as a model would take it.
#[track_caller]
pub fn id_of(outline: &str, part: &str) -> u32 {
    let end =
        outline.find(part).unwrap_or_else(|| panic!("{part:?} is not in:\n{outline}")) + part.len();
    let digits = |tag: &str| tag.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    outline[..end]
        .rmatch_indices('[')
        .find_map(|(at, _)| digits(&outline[at + 1..]))
        .expect("an id comes before it")
}

//! What a renderer sends the browser process: two frames' trees, a log, and their changes.
#![no_main]

use ace_core::effects::{History, Intent, News, Observation, Trail};
use ace_core::engine::Insight;
use ace_core::page::{Address, Frame, Ids, join};
use ace_core::wire::{Action, ActionParams, PageContent, PageState, ReadParams};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok((top, inner, key, changes, log)) = serde_json::from_slice(json) else { return };
    let owner = Address { document: 1, key };
    let frames = vec![
        Frame { document: 1, tree: top, ..Frame::default() },
        Frame { document: 2, tree: inner, owner: Some(owner), ..Frame::default() },
    ];
    let mut ids = Ids::default();
    let page = join(&mut ids, frames, &ReadParams::default(), String::new(), String::new(), true);
    let answer = serde_json::to_string(&page).unwrap();
    assert_eq!(serde_json::from_str::<PageContent>(&answer).unwrap(), page);

    let observation = Observation::new(&ActionParams::new(1, Action::Click), String::new());
    let mut trail = Trail::new(0.0, Intent::of(Action::Click, false, true), Insight::Tasks);
    trail.rest(1.0, true);
    trail.absorb(2.0, 1, log);
    trail.judge(&History::default());
    trail.wait(3.0, &News::default());
    let changes = observation.effects(&mut ids, &[(1, changes)], Some(&trail), PageState::Settled);
    assert!(!changes.effects.is_empty());
});

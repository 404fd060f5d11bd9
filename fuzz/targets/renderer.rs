//! What a renderer sends the browser process: two frames' trees, and their changes.
#![no_main]

use ace_core::effects::Observation;
use ace_core::page::{Address, Frame, Ids, join};
use ace_core::wire::{Action, ActionParams, PageContent, PageState, ReadParams};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok((top, inner, key, changes)) = serde_json::from_slice(json) else { return };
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
    let changes =
        observation.effects(&mut ids, Some(owner), vec![(1, changes)], PageState::Settled);
    assert!(!changes.effects.is_empty());
});

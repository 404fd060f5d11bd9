//! A host's answer to a read, from the socket to the outline, which must be safe to print.
#![no_main]

#[path = "../../client/cdp/src/surrogates.rs"]
mod surrogates;

use ace_client::{View, printable};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(page) = serde_json::from_str(&surrogates::mend(json)) else { return };
    for line in View::of(&page).lines {
        assert!(!line.text.contains('\n') && printable(&line.text) == line.text, "{line:?}");
    }
});

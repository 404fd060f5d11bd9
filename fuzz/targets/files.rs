//! Policy and batch files load, or give a message.
#![no_main]

use ace_client::{Policy, Step};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for error in [Policy::parse(file).err(), Step::parse_batch(file).err()].into_iter().flatten() {
        assert!(!error.to_string().is_empty());
    }
});

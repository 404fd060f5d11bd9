//! An action's parameters: keys and chords, dates and numbers, options and paths, on each kind of field.
#![no_main]

use ace_core::action::{self, aim::Role};
use ace_core::effects::Watch;
use ace_core::scene::{Attribute, Facts, Flag, Record, Rect, Scene};

const TYPES: [&str; 10] =
    ["text", "number", "date", "month", "week", "time", "datetime-local", "range", "color", "file"];

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok(params) = action::parse(json) else { return };
    let mut watch = Watch::new(form());
    for key in 1..=TYPES.len() as u32 {
        let plan = watch.plan(Role::Target, key, &params).plan;
        assert!(plan.err().is_none_or(|refusal| !refusal.reason.is_empty()));
    }
});

fn form() -> Scene {
    let mut facts = Facts { records: vec![Record::default()], ..Facts::default() };
    for (index, kind) in (0..).zip(TYPES) {
        let attribute = Attribute { name: facts.store("type"), value: facts.store(kind) };
        let record = Record {
            flags: Flag::Rendered.repr,
            key: index + 1,
            tag: facts.store("input"),
            first_attribute: index,
            bounds: Rect::new(0.0, 0.0, 100.0, 20.0),
            ..Record::default()
        };
        facts.attributes.push(attribute);
        facts.records.push(record);
    }
    Scene::new(facts)
}

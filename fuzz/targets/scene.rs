//! Any two scenes give a tree, a plan and a comparison, and a password's value is in none of them.
#![no_main]

use ace_core::action::aim::Role;
use ace_core::effects::{Noise, Watch};
use ace_core::limits;
use ace_core::scene::{
    Attribute, Background, Clip, Facts, Flag, Port, Reach, Record, Rect, Scene, Span,
};
use ace_core::tree::FrameTree;
use ace_core::wire::{Action, ActionParams, Node, ReadParams};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

const SECRET: &str = "Zq7SecretZq7";
const TAGS: &str = "div input select option optgroup label a button svg title li ul table tr td th \
    h1 ::marker ::before br img iframe textarea details summary fieldset legend body span dialog";
const NAMES: &str = "id for aria-labelledby aria-label aria-hidden aria-checked aria-level type \
    role href class src value title alt placeholder tabindex multiple :invalid :image";
const VALUES: &str = "a b checkbox radio file range date button row gridcell heading true -1";
const ACTIONS: [Action; 6] =
    [Action::Click, Action::Input, Action::Select, Action::Scroll, Action::Type, Action::Upload];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = check(&mut Unstructured::new(bytes));
});

fn check(input: &mut Unstructured) -> Result<()> {
    let (before, after) = (scene(input)?, scene(input)?);
    let mut read = ReadParams::default();
    (read.include_debug_info, read.include_links) = input.arbitrary()?;
    let tree = FrameTree::of(&before, &read);
    assert!(depth(&tree.root) <= limits::DEPTH);

    let mut watch = Watch::new(before.clone());
    let mut params = ActionParams::new(1, *input.choose(&ACTIONS)?);
    (params.text, params.value) = (Some("5".into()), Some("a".into()));
    let plan = watch.plan(Role::Target, key(input)? % 64, &params);
    assert!(!watch.compare(&before.clone().into(), Noise::default()).mutated);
    let [restless, touched, styled] = &[[key(input)? % 64], [key(input)? % 64], [key(input)? % 64]];
    let changes = watch
        .compare(&after.clone().into(), Noise { restless, touched, styled, is_revised: false });
    let said = format!(
        "{tree:?} {plan:?} {changes:?} {:?}",
        watch.obscured_by(Role::Target, &[key(input)? % 64])
    );
    assert!(!said.contains(SECRET), "{said}");
    Ok(())
}

fn depth(node: &Node) -> usize {
    1 + node.children.iter().map(depth).max().unwrap_or(0)
}

fn key(input: &mut Unstructured) -> Result<u32> {
    input.arbitrary::<u8>().map(u32::from)
}

/// Mostly on a small grid, so that boxes meet; sometimes any bits at all.
fn length(input: &mut Unstructured) -> Result<f32> {
    Ok(match input.arbitrary::<i8>()? {
        i8::MIN => input.arbitrary()?,
        steps => f32::from(steps) * 8.0,
    })
}

fn rect(input: &mut Unstructured) -> Result<Rect> {
    Ok(Rect::new(length(input)?, length(input)?, length(input)?, length(input)?))
}

fn word<'a>(input: &mut Unstructured<'a>, known: &'a str) -> Result<&'a str> {
    known.split(' ').nth(key(input)? as usize % 48).map_or_else(|| input.arbitrary(), Ok)
}

fn scene(input: &mut Unstructured) -> Result<Scene> {
    let mut facts = Facts { records: vec![Record::default()], ..Facts::default() };
    let mut passwords = Vec::new();
    for node in 1..64 {
        if key(input)? == 0 {
            break;
        }
        let mut record = Record {
            flags: Flag::Rendered.repr,
            key: node,
            parent: node.saturating_sub(1 + key(input)? % 8),
            paint_order: key(input)? % 8,
            tag: facts.store(word(input, TAGS)?),
            text: facts.store(word(input, VALUES)?),
            first_attribute: facts.attributes.len() as u32,
            bounds: rect(input)?,
            ..Record::default()
        };
        for _ in 0..key(input)? % 4 {
            record.flags ^= 1 << (key(input)? % 33);
        }
        for _ in 0..key(input)? % 4 {
            let (name, value) = (word(input, NAMES)?, word(input, VALUES)?);
            let attribute = Attribute { name: facts.store(name), value: facts.store(value) };
            facts.attributes.push(attribute);
        }
        match key(input)? % 16 {
            0 => record.parent = input.arbitrary()?,
            1 => record.first_attribute = input.arbitrary()?,
            2 => record.key = key(input)?,
            3 => record.text = Span { start: key(input)?, length: key(input)? },
            4 => facts.clips.push(Clip { node, rect: rect(input)? }),
            5 | 6 => facts.ports.push(port(input)?),
            7 => passwords.push(node),
            8..12 => {
                let Record { bounds: rect, paint_order, .. } = record;
                facts.backgrounds.push(Background { node, rect, paint_order });
            }
            _ => {}
        }
        facts.records.push(record);
    }
    // Past the reach of a wild span.
    facts.store(&" ".repeat(512));
    let (tag, secret) = (facts.store("input"), facts.store(SECRET));
    for node in passwords {
        let record = &mut facts.records[node as usize];
        (record.tag, record.text) = (tag, secret);
        record.set(Flag::Text, false);
        record.set(Flag::Masked, true);
    }
    Ok(Scene::new(facts))
}

fn port(input: &mut Unstructured) -> Result<Port> {
    let Rect { left, top, right, bottom } = rect(input)?;
    Ok(Port {
        node: key(input)? % 64,
        rect: rect(input)?,
        clips_x: input.arbitrary()?,
        clips_y: input.arbitrary()?,
        reach: Reach { left, up: top, right, down: bottom },
    })
}

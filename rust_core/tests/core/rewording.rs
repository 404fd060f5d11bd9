//! A capture that follows another after new words, against one that is worked out afresh.

use std::sync::Arc;

use ace_core::capture::Capture;
use ace_core::effects::{Noise, Watch};
use ace_core::scene::{Clip, Color, Facts, Flag, Key, Port, Rect};
use ace_core::wire::{Delta, ReadParams};
use fastrand::Rng;

use crate::sketch::Sketch;

const WORDS: &[&str] = &["Ash", "Birch", "Card number", "12", "Loading…", "a few more words"];
const WHITE: Color = Color { red: 255, green: 255, blue: 255, alpha: 255 };

/// Tags with attributes, among them each kind that reads words or boxes elsewhere.
const KINDS: &[(&str, &[(&str, &str)])] = &[
    ("div", &[]),
    ("div", &[("id", "a")]),
    ("p", &[]),
    ("p", &[]),
    ("span", &[]),
    ("span", &[]),
    ("sup", &[]),
    ("li", &[]),
    ("::marker", &[]),
    ("h2", &[]),
    ("a", &[("href", "/")]),
    ("button", &[]),
    ("button", &[("aria-labelledby", "a")]),
    ("nav", &[("aria-label", "Ash")]),
    ("section", &[("aria-labelledby", "a")]),
    ("label", &[]),
    ("label", &[("for", "b")]),
    ("input", &[("id", "b"), ("list", "c")]),
    ("input", &[("type", "checkbox")]),
    ("datalist", &[("id", "c")]),
    ("option", &[]),
    ("fieldset", &[]),
    ("legend", &[]),
    ("div", &[("role", "textbox")]),
    ("div", &[("role", "switch")]),
    ("div", &[("role", "grid")]),
    ("tr", &[]),
    ("td", &[]),
    ("svg", &[]),
    ("rect", &[]),
    ("title", &[]),
    ("canvas", &[]),
    ("img", &[]),
];
const FLAGS: &[Flag] = &[
    Flag::Listener,
    Flag::Pointer,
    Flag::CrossCursor,
    Flag::Foreign,
    Flag::Absolute,
    Flag::Editable,
    Flag::WheelListener,
];

/// On a small grid, so that boxes meet.
fn place(rng: &mut Rng) -> Rect {
    let [x, y] = [(); 2].map(|()| f32::from(rng.u8(..6)) * 20.0);
    Rect::new(
        x,
        y,
        *rng.choice(&[8.0, 20.0, 70.0]).unwrap(),
        *rng.choice(&[20.0, 20.0, 70.0]).unwrap(),
    )
}

fn add_element(
    page: &mut Sketch,
    parent: Key,
    rng: &mut Rng,
    kind: (&str, &[(&str, &str)]),
) -> Key {
    let element = page.element(parent, kind.0, kind.1);
    let record = page.at(element);
    record.bounds = place(rng);
    record.set(Flag::Block, !matches!(kind.0, "span" | "sup" | "a" | "::marker"));
    if let Some(&flag) = FLAGS.get(rng.usize(..5 * FLAGS.len())) {
        record.set(flag, true);
    }
    let (rect, is_wheeled) = (record.bounds, record.has(Flag::WheelListener));
    if is_wheeled || rng.u8(..24) == 0 {
        page.0.ports.push(Port { node: element, rect, clips_y: true, ..Port::default() });
    } else if rng.u8(..32) == 0 {
        page.0.clips.push(Clip { node: element, rect });
    } else if rng.u8(..12) == 0 {
        (record.ground, record.paint_order) = (WHITE, rng.u32(..3));
        page.paint(element);
    }
    element
}

fn fill(page: &mut Sketch, parent: Key, rng: &mut Rng, levels: u8) {
    for _ in 0..rng.u8(1..4) {
        if levels == 0 || rng.u8(..3) == 0 {
            let text = page.text(parent, rng.choice(WORDS).unwrap());
            let record = page.at(text);
            (record.bounds, record.ink) = (place(rng), WHITE);
            record.set(Flag::PlainInk, rng.u8(..8) == 0);
            continue;
        }
        let kind = *rng.choice(KINDS).unwrap();
        let mut element = add_element(page, parent, rng, kind);
        let inside: &[_] = match kind {
            ("fieldset", _) => &["legend", "p"],
            ("datalist", _) => &["option"],
            (_, [("role", "grid")]) => {
                let line = place(rng);
                for _ in 0..2 {
                    let path = ["div", "tr", "td"].into_iter();
                    let cell = path.fold(element, |at, tag| add_element(page, at, rng, (tag, &[])));
                    (page.at(cell - 1).bounds, page.at(cell).bounds) = (line, line);
                    page.text(cell, rng.choice(WORDS).unwrap());
                }
                &[]
            }
            ("rect", _) => {
                page.at(element).flags |= Flag::Foreign.repr | Flag::Pointer.repr;
                continue;
            }
            ("input" | "img", _) => continue,
            _ => &[],
        };
        for tag in inside {
            element = add_element(page, element, rng, (tag, &[]));
        }
        fill(page, element, rng, levels - 1);
    }
}

fn reword(page: &mut Sketch, rng: &mut Rng) {
    let node = rng.u32(1..page.0.records.len() as u32);
    if page.at(node).has(Flag::Text) {
        page.write(node, if rng.u8(..30) == 0 { " " } else { rng.choice(WORDS).unwrap() });
        page.at(node).key += 10_000 * rng.u32(..2);
    }
    if !page.at(node).has(Flag::Text) || rng.bool() {
        let rect = place(rng);
        page.at(node).bounds = rect;
        let Facts { ports, clips, backgrounds, .. } = &mut page.0;
        ports.iter_mut().filter(|own| own.node == node).for_each(|own| own.rect = rect);
        clips.iter_mut().filter(|own| own.node == node).for_each(|own| own.rect = rect);
        backgrounds.iter_mut().filter(|own| own.node == node).for_each(|own| own.rect = rect);
    }
    // Longer words may also make a box scroll, or stop it.
    if rng.u8(..8) == 0 {
        rng.choice(&mut page.0.ports).unwrap().reach.down = f32::from(rng.u8(..3)) * 40.0;
    }
}

/// Whether the tree after `change` is grafted onto the one before.
fn is_grafted(page: &mut Sketch, change: impl FnOnce(&mut Sketch)) -> bool {
    let before = Arc::new(Capture::from(page.scene()));
    before.tree(&ReadParams::default());
    change(page);
    let mut after = Capture::from(page.scene());
    after.follow(&before);
    after.tree(&ReadParams::default()).has_grafts()
}

#[test]
fn neither_a_field_beside_the_application_nor_a_badge_that_grows_costs_the_whole_tree() {
    let mut page = Sketch::new();
    let body = page.element(0, "body", &[]);
    let application = page.element(body, "main", &[]);
    page.holding(application, "button", &[], "Save");
    let line = page.element(application, "p", &[]);
    let badge = page.element(line, "span", &[]);
    page.at(badge).set(Flag::Block, false);
    page.paint(badge);
    let count = page.text(badge, "9");
    page.element(body, "input", &[]);

    assert!(is_grafted(&mut page, |page| page.write(count, "8")));
    assert!(is_grafted(&mut page, |page| {
        page.write(count, "10");
        page.at(badge).bounds.right += 8.0;
        page.0.backgrounds[0].rect.right += 8.0;
    }));
}

#[test]
fn new_words_give_the_tree_the_delta_and_the_effects_that_starting_afresh_gives() {
    let (plain, mut steps, mut grafted) = (ReadParams::default(), 0, 0);
    for seed in 0..8_000 {
        let (rng, mut page) = (&mut Rng::with_seed(seed), Sketch::new());
        page.at(0).ground = WHITE;
        let body = page.element(0, "body", &[]);
        fill(&mut page, body, rng, 4);
        let [mut kept, mut fresh] = [(); 2].map(|()| Arc::new(Capture::from(page.scene())));
        for _ in 0..6 {
            let [kept_tree, fresh_tree] = [&kept, &fresh].map(|earlier| earlier.tree(&plain));
            reword(&mut page, rng);
            let [mut next, anew] = [(); 2].map(|()| Capture::from(page.scene()));
            next.follow(&kept);

            let (tree, expected) = (next.tree(&plain), anew.tree(&plain).whole());
            assert_eq!(tree.whole(), expected, "seed {seed}");
            let sorted = |delta: Option<Delta>| {
                let mut delta = delta.unwrap();
                delta.nodes.sort_by_key(|node| node.id);
                delta
            };
            let delta = Delta::between(&fresh_tree.whole().root, &expected.root);
            assert_eq!(sorted(kept_tree.delta_to(&tree)), sorted(delta), "seed {seed}");
            let effects = |before, after| Watch::of(before).compare(after, Noise::default());
            assert_eq!(effects(kept, &next), effects(fresh, &anew), "seed {seed}");

            (steps, grafted) = (steps + 1, grafted + usize::from(tree.has_grafts()));
            (kept, fresh) = (Arc::new(next), Arc::new(anew));
        }
    }
    assert!(grafted * 10 > steps, "only {grafted} of {steps} steps were grafts");
}

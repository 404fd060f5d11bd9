//! Scenes that no honest host would make, and pages built to hurt.

use ace_core::action::aim::Role;
use ace_core::effects::{Noise, Watch};
use ace_core::limits;
use ace_core::scene::{Clip, Flag, Port, Reach, Rect, Span};
use ace_core::tree::FrameTree;
use ace_core::wire::{Action, ActionParams, ReadParams};
use fastrand::Rng;

use crate::sketch::{Sketch, depth};

fn wild_number(rng: &mut Rng) -> f32 {
    *rng.choice(&[
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1e30,
        0.0,
        -5.0,
        10.0,
        50.0,
        300.0,
    ])
    .unwrap()
}

fn wild_rect(rng: &mut Rng) -> Rect {
    Rect {
        left: wild_number(rng),
        top: wild_number(rng),
        right: wild_number(rng),
        bottom: wild_number(rng),
    }
}

fn wild_page(rng: &mut Rng) -> Sketch {
    const TAGS: &[&str] = &[
        "div", "input", "select", "option", "label", "a", "button", "svg", "title", "li", "td",
        "h1", "::marker", "br",
    ];
    const NAMES: &[&str] =
        &["id", "for", "aria-labelledby", "type", "role", "href", "class", "aria-label", "value"];
    const VALUES: &[&str] =
        &["a", "b", "a b", "checkbox", "file", "range", "button", "", "é\u{0}🌊"];
    let mut page = Sketch::new();
    for _ in 0..rng.usize(0..40) {
        let parent = rng.u32(0..page.0.records.len() as u32);
        let attributes: Vec<_> = (0..rng.usize(0..3))
            .map(|_| (*rng.choice(NAMES).unwrap(), *rng.choice(VALUES).unwrap()))
            .collect();
        let node = page.element(parent, rng.choice(TAGS).unwrap(), &attributes);
        page.write(node, rng.choice(VALUES).unwrap());
        let record = page.at(node);
        record.flags ^= rng.u64(..) & rng.u64(..) & rng.u64(..);
        record.paint_order = rng.u32(0..4);
        match rng.u8(0..16) {
            0 => record.parent = rng.u32(..),
            1 => {
                record.text = Span { start: rng.u32(0..50), length: rng.u32(..) >> rng.u32(0..32) }
            }
            2 => record.first_attribute = rng.u32(..),
            3 => record.key = 1,
            4..8 => record.bounds = wild_rect(rng),
            _ => {}
        }
        let reach = Reach {
            left: wild_number(rng),
            up: wild_number(rng),
            right: wild_number(rng),
            down: wild_number(rng),
        };
        match rng.u8(0..8) {
            0 => page.0.ports.push(Port {
                node: rng.u32(0..50),
                rect: wild_rect(rng),
                clips_x: true,
                clips_y: rng.bool(),
                reach,
            }),
            1 => page.0.clips.push(Clip { node: rng.u32(0..50), rect: wild_rect(rng) }),
            2..5 => page.paint(node),
            _ => {}
        }
    }
    page
}

#[test]
fn any_scene_gives_a_tree_a_plan_and_a_comparison() {
    let mut debug = ReadParams::default();
    debug.include_debug_info = true;
    for seed in 0..3_000 {
        let rng = &mut Rng::with_seed(seed);
        let (before, after) = (wild_page(rng).scene(), wild_page(rng).scene());
        assert_eq!(FrameTree::of(&before, &debug).root.role, "document", "seed {seed}");
        let mut watch = Watch::new(before.clone());
        for action in [Action::Click, Action::Input, Action::Select, Action::Scroll, Action::Type] {
            let mut params = ActionParams::new(1, action);
            (params.text, params.value) = (Some("5".into()), Some("a".into()));
            let plan = watch.plan(Role::Target, rng.u32(0..40), &params).plan;
            assert!(plan.err().is_none_or(|refusal| !refusal.reason.is_empty()), "seed {seed}");
        }
        assert!(!watch.compare(&before.into(), Noise::default()).mutated, "seed {seed}");
        watch.compare(
            &after.into(),
            Noise { restless: &[rng.u32(0..40)], touched: &[rng.u32(0..40)], ..Noise::default() },
        );
    }
}

#[test]
fn a_password_inside_an_svg_title_names_nothing() {
    let mut page = Sketch::new();
    let button = page.element(0, "button", &[]);
    let icon = page.element(button, "svg", &[]);
    let title = page.element(icon, "title", &[]);
    let field = page.element(title, "input", &[("type", "password")]);
    page.write(field, "sample-secret");
    let tree = format!("{:?}", page.tree());
    assert!(tree.contains("button") && !tree.contains("sample-secret"), "{tree}");
}

#[test]
fn a_very_deep_page_is_hoisted_and_keeps_its_innermost_card_whole() {
    let mut page = Sketch::new();
    let mut parent = 0;
    for level in 0..20_000 {
        parent = page.holding(parent, "article", &[], &format!("level {level}"));
    }
    page.holding(parent, "button", &[], "Open");
    let tree = page.tree();
    assert_eq!(depth(&tree), limits::DEPTH);
    assert_eq!(tree.descendants().filter(|node| node.text.starts_with("level")).count(), 20_000);
    let card = tree.find(parent).unwrap();
    assert_eq!(
        card.children.iter().map(|child| child.name()).collect::<Vec<_>>(),
        ["level 19999", "Open"]
    );
}

#[test]
fn a_limit_that_cuts_says_so() {
    let mut page = Sketch::new();
    page.holding(0, "p", &[], &"é".repeat(limits::NODE_TEXT / 2));
    assert!(!page.frame().truncated);
    page.holding(0, "p", &[], &"é".repeat(limits::NODE_TEXT));
    assert!(page.frame().truncated);

    let mut page = Sketch::new();
    let select = page.element(0, "select", &[]);
    (0..=limits::OPTIONS).for_each(|n| _ = page.holding(select, "option", &[], &n.to_string()));
    let frame = page.frame();
    assert!(frame.truncated);
    assert_eq!(frame.root.find(select).unwrap().options.len(), limits::OPTIONS);
}

#[test]
fn thousands_of_stacked_covers_leave_only_the_top_one() {
    let mut page = Sketch::new();
    for order in 1..=20_000 {
        let card = page.element(0, "div", &[]);
        let record = page.at(card);
        (record.bounds, record.paint_order) = (Rect::new(0.0, 0.0, 200.0, 100.0), order);
        record.set(Flag::Absolute, true);
        page.paint(card);
        let text = page.text(card, &order.to_string());
        page.at(text).bounds = Rect::new(10.0, 10.0, 50.0, 20.0);
    }
    assert_eq!(
        page.tree().descendants().map(|node| node.text.as_str()).collect::<String>(),
        "20000"
    );
}

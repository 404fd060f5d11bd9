//! Snapshots of the trees of scenes that the patched browser made of the pages in `scenes/`.

use ace_core::scene::{Attribute, Background, Clip, Facts, Port, Reach, Record, Rect, Scene};
use ace_core::tree::FrameTree;
use ace_core::wire::{Node, ReadParams};
use serde::Deserialize;
use serde_json::{Value, json};

type Edges = [f32; 4];

/// One line of a recording: a record, or something that belongs to the record before it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    /// Parent, tag, text, flags, paint order and bounds.
    Node(u32, String, String, u64, u32, Edges),
    Attribute(String, String),
    /// Its box, the axes that it clips, and its reach.
    Port(Edges, bool, bool, Edges),
    Clip(Edges),
    Background(Edges, u32),
}

fn rect([left, top, right, bottom]: Edges) -> Rect {
    Rect { left, top, right, bottom }
}

fn scene(recording: &str) -> Scene {
    let mut facts = Facts::default();
    for line in recording.lines() {
        let count = facts.records.len() as u32;
        let node = count.saturating_sub(1);
        match serde_json::from_str(line).unwrap() {
            Line::Node(parent, tag, text, flags, paint_order, bounds) => {
                let (tag, text, bounds) = (facts.store(&tag), facts.store(&text), rect(bounds));
                let first_attribute = facts.attributes.len() as u32;
                facts.records.push(Record {
                    key: count,
                    scope: 0,
                    parent,
                    tag,
                    text,
                    flags,
                    paint_order,
                    bounds,
                    first_attribute,
                    ..Record::default()
                });
            }
            Line::Attribute(name, value) => {
                let attribute = Attribute { name: facts.store(&name), value: facts.store(&value) };
                facts.attributes.push(attribute);
            }
            Line::Port(edges, clips_x, clips_y, [left, up, right, down]) => {
                facts.ports.push(Port {
                    node,
                    rect: rect(edges),
                    clips_x,
                    clips_y,
                    reach: Reach { left, up, right, down },
                });
            }
            Line::Clip(edges) => facts.clips.push(Clip { node, rect: rect(edges) }),
            Line::Background(edges, paint_order) => {
                facts.backgrounds.push(Background { node, rect: rect(edges), paint_order })
            }
        }
    }
    Scene::new(facts)
}

/// A line for each node, without its id.
fn lines(node: &Node, depth: usize) -> String {
    let Value::Object(mut fields) = json!(node) else { unreachable!() };
    fields.retain(|name, _| name != "id" && name != "children");
    let children = node.children.iter().map(|child| lines(child, depth + 1));
    format!("{}{}\n{}", "  ".repeat(depth), json!(fields), children.collect::<String>())
}

fn tree(recording: &str) -> String {
    lines(&FrameTree::of(&scene(recording), &ReadParams::default()).root, 0)
}

#[test]
fn controls() {
    insta::assert_snapshot!(tree(include_str!("scenes/controls.jsonl")));
}

#[test]
fn layers() {
    let tree = tree(include_str!("scenes/layers.jsonl"));
    assert_eq!(
        tree.matches("In: ").count(),
        include_str!("scenes/layers.html").matches("In: ").count(),
        "{tree}"
    );
    assert!(!tree.contains("Out: "), "{tree}");
    insta::assert_snapshot!(tree);
}

//! Makes small scenes by hand.

use ace_core::scene::{Attribute, Background, Facts, Flag, Key, Port, Reach, Record, Rect, Scene};
use ace_core::tree::FrameTree;
use ace_core::wire::{Node, ReadParams};

pub const VIEWPORT: Rect = Rect { left: 0.0, top: 0.0, right: 800.0, bottom: 600.0 };

/// Nodes are added in pre-order. Each one's key is its index, and it is a line below the last.
#[derive(Clone)]
pub struct Sketch(pub Facts);

impl Sketch {
    pub fn new() -> Self {
        let viewport = Port {
            rect: VIEWPORT,
            clips_x: true,
            clips_y: true,
            reach: Reach { down: 1e7, ..Reach::default() },
            node: 0,
        };
        Self(Facts { records: vec![Record::default()], ports: vec![viewport], ..Facts::default() })
    }

    pub fn element(&mut self, parent: Key, tag: &str, attributes: &[(&str, &str)]) -> Key {
        let key = self.record(parent, &[Flag::Rendered, Flag::Block]);
        self.0.records[key as usize].tag = self.0.store(tag);
        for (name, value) in attributes {
            let attribute = Attribute { name: self.0.store(name), value: self.0.store(value) };
            self.0.attributes.push(attribute);
        }
        key
    }

    pub fn text(&mut self, parent: Key, text: &str) -> Key {
        let key = self.record(parent, &[Flag::Rendered, Flag::Text]);
        self.write(key, text);
        key
    }

    /// An element that holds just this text.
    pub fn holding(
        &mut self,
        parent: Key,
        tag: &str,
        attributes: &[(&str, &str)],
        text: &str,
    ) -> Key {
        let element = self.element(parent, tag, attributes);
        self.text(element, text);
        element
    }

    /// Sets a text's characters or a field's value.
    pub fn write(&mut self, key: Key, text: &str) {
        self.0.records[key as usize].text = self.0.store(text);
    }

    pub fn at(&mut self, key: Key) -> &mut Record {
        &mut self.0.records[key as usize]
    }

    pub fn paint(&mut self, key: Key) {
        let Record { bounds, paint_order, .. } = *self.at(key);
        self.0.backgrounds.push(Background { node: key, rect: bounds, paint_order });
    }

    pub fn scene(&self) -> Scene {
        Scene::new(self.0.clone())
    }

    pub fn frame(&self) -> FrameTree {
        FrameTree::of(&self.scene(), &ReadParams::default())
    }

    pub fn tree(&self) -> Node {
        self.frame().root
    }

    fn record(&mut self, parent: Key, flags: &[Flag]) -> Key {
        let key = self.0.records.len() as Key;
        let mut record = Record {
            key,
            parent,
            paint_order: self.0.records[parent as usize].paint_order,
            first_attribute: self.0.attributes.len() as u32,
            bounds: Rect::new(0.0, key as f32 * 20.0, 200.0, 20.0),
            ..Record::default()
        };
        flags.iter().for_each(|&flag| record.set(flag, true));
        self.0.records.push(record);
        key
    }
}

pub fn depth(node: &Node) -> usize {
    1 + node.children.iter().map(depth).max().unwrap_or(0)
}

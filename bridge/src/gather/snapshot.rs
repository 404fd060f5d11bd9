//! `DOMSnapshot.captureSnapshot`, as far as the bridge reads it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::style::PROPERTIES;

/// An index into the string table; negative for none.
pub(super) type StringIndex = i32;

pub(super) const ELEMENT: u8 = 1;
pub(super) const TEXT: u8 = 3;
pub(super) const CDATA: u8 = 4;

/// `includeDOMRects` would double the cost, for extents that only a few scrollers need.
pub(super) fn params() -> Value {
    json!({"computedStyles": PROPERTIES, "includePaintOrder": true})
}

/// Every document that one renderer holds of a page.
#[derive(Deserialize)]
pub(super) struct Snapshot {
    pub documents: Vec<Document>,
    pub strings: Strings,
}

#[derive(Deserialize)]
pub(super) struct Strings(Vec<Box<str>>);

impl Strings {
    pub fn get(&self, index: StringIndex) -> &str {
        usize::try_from(index).ok().and_then(|index| self.0.get(index)).map_or("", |text| text)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(rename = "documentURL")]
    pub url: StringIndex,
    #[serde(rename = "baseURL")]
    pub base_url: StringIndex,
    pub title: StringIndex,
    pub frame_id: StringIndex,
    pub scroll_offset_x: f32,
    pub scroll_offset_y: f32,
    pub nodes: Nodes,
    pub layout: Layout,
}

/// The flat tree in pre-order, a column for each field.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Nodes {
    pub parent_index: Vec<i32>,
    pub node_type: Vec<u8>,
    pub node_name: Vec<StringIndex>,
    pub node_value: Vec<StringIndex>,
    pub backend_node_id: Vec<u32>,
    /// Names and values by turns.
    pub attributes: Vec<Box<[StringIndex]>>,
    /// On every node in a shadow tree.
    pub shadow_root_type: Rare,
    pub text_value: Rare,
    pub input_value: Rare,
    pub input_checked: Rare,
    pub option_selected: Rare,
    pub content_document_index: Rare,
}

/// The boxes, a column for each field.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Layout {
    pub node_index: Vec<usize>,
    pub styles: Vec<Box<[StringIndex]>>,
    /// `x`, `y`, width and height; a number that JSON cannot hold comes as `null`.
    pub bounds: Vec<[Option<f32>; 4]>,
    pub text: Vec<StringIndex>,
    pub stacking_contexts: Rare,
    pub paint_orders: Vec<u32>,
}

/// A column that few rows have, in ascending order.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Rare {
    index: Vec<usize>,
    value: Vec<i32>,
}

impl Rare {
    pub fn has(&self, row: usize) -> bool {
        self.index.binary_search(&row).is_ok()
    }

    pub fn get(&self, row: usize) -> Option<i32> {
        self.value.get(self.index.binary_search(&row).ok()?).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, i32)> {
        self.index.iter().copied().zip(self.value.iter().copied())
    }
}

impl Document {
    /// Whether the columns agree, so that indexing them is safe. A renderer is not trusted.
    pub fn is_sound(&self) -> bool {
        let (nodes, layout) = (&self.nodes, &self.layout);
        let count = nodes.parent_index.len();
        let node_columns = [
            nodes.node_type.len(),
            nodes.node_name.len(),
            nodes.node_value.len(),
            nodes.backend_node_id.len(),
            nodes.attributes.len(),
        ];
        let box_columns = [
            layout.styles.len(),
            layout.bounds.len(),
            layout.text.len(),
            layout.paint_orders.len(),
        ];
        count > 0
            && node_columns.iter().all(|&length| length == count)
            && box_columns.iter().all(|&length| length == layout.node_index.len())
            && layout.node_index.iter().all(|&node| node < count)
            && (0..).zip(&nodes.parent_index).skip(1).all(|(at, parent)| (0..at).contains(parent))
    }
}

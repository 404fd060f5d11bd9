//! Small trees for the unit tests.

use serde_json::{Value, json};

use crate::wire::PageContent;

/// A ready page with these nodes under its root, whose id is 1.
pub fn page(children: Value) -> PageContent {
    let content = json!({"id": 1, "role": "document", "children": children});
    let page =
        json!({"url": "https://shop.example/", "title": "Shop", "ready": true, "content": content});
    serde_json::from_value(page).unwrap()
}

pub fn text(id: u32, text: &str) -> Value {
    json!({"id": id, "text": text})
}

pub fn button(id: u32, name: &str) -> Value {
    json!({"id": id, "role": "button", "text": name, "action": ["click"]})
}

pub fn link(id: u32, name: &str) -> Value {
    json!({"id": id, "role": "link", "text": name, "action": ["click"]})
}

pub fn field(id: u32, label: &str, value: &str) -> Value {
    json!({"id": id, "role": "textbox", "label": label, "value": value, "action": ["input"]})
}

pub fn checkbox(id: u32, checked: bool) -> Value {
    json!({"id": id, "role": "checkbox", "checked": checked, "action": ["click"]})
}

pub fn group<const N: usize>(id: u32, role: &str, children: [Value; N]) -> Value {
    json!({"id": id, "role": role, "children": children.as_slice()})
}

/// Ids from `id` on: the row, its checkbox at +2, and its Delete button at +6.
pub fn row(id: u32, name: &str) -> Value {
    let cells = [
        group(id + 1, "cell", [checkbox(id + 2, false)]),
        json!({"id": id + 3, "role": "cell", "text": name}),
        json!({"id": id + 4, "role": "cell"}),
        group(id + 5, "cell", [button(id + 6, "Delete")]),
    ];
    group(id, "row", cells)
}

/// `node`, with more fields.
pub fn with(mut node: Value, more: Value) -> Value {
    node.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    node
}

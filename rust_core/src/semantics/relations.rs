//! References between elements: labels, and attributes that hold ids.

use std::collections::HashMap;

use super::field::input_type;
use crate::scene::Scene;

/// How many references of one element are followed.
const MOST_REFERENCES: usize = 16;

pub struct Relations<'a> {
    scene: &'a Scene,
    ids: HashMap<(u32, &'a str), usize>,
    labels: HashMap<usize, Vec<usize>>,
    controls: HashMap<usize, usize>,
}

impl<'a> Relations<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let entry = |node| Some(((scene.record(node).scope, scene.attribute(node, "id")?), node));
        // Backwards, so that the first of several elements with one id wins.
        let ids = (1..scene.len()).rev().filter_map(entry).collect();
        let mut relations = Self { scene, ids, labels: HashMap::new(), controls: HashMap::new() };
        // Backwards, so that the control which a label wraps is known without a search.
        let mut next_control = None;
        for node in (1..scene.len()).rev() {
            if is_labelable(scene, node) {
                next_control = Some(node);
            } else if scene.tag(node) == "label" {
                let control = match scene.attribute(node, "for") {
                    Some(id) => {
                        // No host is asked whether a custom element belongs to forms. Its label says so.
                        let is_custom = |control| {
                            scene.tag(control).contains('-')
                                || scene.attribute_is(control, "role", "combobox")
                        };
                        relations
                            .by_id(node, id)
                            .filter(|&control| is_labelable(scene, control) || is_custom(control))
                    }
                    None => next_control.filter(|control| scene.subtree(node).contains(control)),
                };
                if let Some(control) = control {
                    relations.controls.insert(node, control);
                    relations.labels.entry(control).or_default().push(node);
                }
            }
        }
        for labels in relations.labels.values_mut() {
            labels.reverse();
            labels.truncate(MOST_REFERENCES);
        }
        relations
    }

    pub fn labels(&self, control: usize) -> &[usize] {
        self.labels.get(&control).map_or(&[], Vec::as_slice)
    }

    pub fn control_of(&self, label: usize) -> Option<usize> {
        (self.scene.tag(label) == "label").then(|| self.controls.get(&label).copied())?
    }

    /// The elements whose ids this attribute lists.
    pub fn referred_to(
        &self,
        node: usize,
        attribute: &str,
    ) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let ids =
            self.scene.attribute(node, attribute).unwrap_or_default().split_ascii_whitespace();
        ids.take(MOST_REFERENCES).filter_map(move |id| self.by_id(node, id))
    }

    fn by_id(&self, from: usize, id: &'a str) -> Option<usize> {
        self.ids.get(&(self.scene.record(from).scope, id)).copied()
    }
}

fn is_labelable(scene: &Scene, node: usize) -> bool {
    match scene.tag(node) {
        "input" => input_type(scene, node) != "hidden",
        "select" | "textarea" | "button" | "meter" | "progress" | "output" => true,
        tag => {
            tag.bytes().any(|byte| byte == b'-')
                && matches!(scene.attribute(node, "role"), Some("checkbox" | "radio" | "switch"))
        }
    }
}

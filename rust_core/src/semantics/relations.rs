//! References between elements: labels, and attributes that hold ids.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::field::input_type;
use crate::scene::{Key, Scene};

/// How many references of one element are followed.
const MOST_REFERENCES: usize = 16;

pub struct Links {
    /// The elements that have an id, in the order of `id_of`. Of several with one id, the first wins.
    named: Vec<usize>,
    labels: HashMap<usize, Vec<usize>>,
    controls: HashMap<usize, usize>,
}

pub struct Relations<'a> {
    scene: &'a Scene,
    links: &'a Links,
    /// Each node whose words or boxes have been read for the sake of another, outside it.
    pub cited: RefCell<HashSet<Key>>,
}

fn id_of(scene: &Scene, node: usize) -> Option<(u32, &str)> {
    Some((scene.record(node).scope, scene.attribute(node, "id")?))
}

impl Links {
    pub fn of(scene: &Scene) -> Self {
        let mut ids: Vec<_> =
            (1..scene.len()).filter_map(|node| Some((id_of(scene, node)?, node))).collect();
        ids.sort_unstable();
        let named = ids.into_iter().map(|(_, node)| node).collect();
        let mut links = Self { named, labels: HashMap::new(), controls: HashMap::new() };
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
                        links
                            .by_id(scene, node, id)
                            .filter(|&control| is_labelable(scene, control) || is_custom(control))
                    }
                    None => next_control.filter(|control| scene.subtree(node).contains(control)),
                };
                if let Some(control) = control {
                    links.controls.insert(node, control);
                    links.labels.entry(control).or_default().push(node);
                }
            }
        }
        for labels in links.labels.values_mut() {
            labels.reverse();
            labels.truncate(MOST_REFERENCES);
        }
        links
    }

    fn by_id(&self, scene: &Scene, from: usize, id: &str) -> Option<usize> {
        let wanted = Some((scene.record(from).scope, id));
        let first = self.named.partition_point(|&node| id_of(scene, node) < wanted);
        self.named.get(first).copied().filter(|&node| id_of(scene, node) == wanted)
    }
}

impl<'a> Relations<'a> {
    pub fn new(scene: &'a Scene, links: &'a Links) -> Self {
        Self { scene, links, cited: RefCell::default() }
    }

    /// Any rule that reads words or boxes outside the control that it is about must call this, or a
    /// rewording there would leave its result stale.
    pub fn cite(&self, node: usize) -> usize {
        self.cited.borrow_mut().insert(self.scene.key(node));
        node
    }

    pub fn labels(&self, control: usize) -> &[usize] {
        let labels = self.links.labels.get(&control).map_or(&[][..], Vec::as_slice);
        labels.iter().for_each(|&label| _ = self.cite(label));
        labels
    }

    pub fn control_of(&self, label: usize) -> Option<usize> {
        (self.scene.tag(label) == "label").then(|| self.links.controls.get(&label).copied())?
    }

    /// The elements whose ids this attribute lists.
    pub fn referred_to(
        &self,
        node: usize,
        attribute: &str,
    ) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let ids =
            self.scene.attribute(node, attribute).unwrap_or_default().split_ascii_whitespace();
        let found =
            ids.take(MOST_REFERENCES).filter_map(move |id| self.links.by_id(self.scene, node, id));
        found.map(|source| self.cite(source))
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

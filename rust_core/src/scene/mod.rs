//! The facts about one frame's document, as a host gathers them.

mod geometry;
mod mend;
mod records;
mod rewording;

use std::ops::Range;

pub use records::*;

/// The host's name for a DOM node, unique in its document.
pub type Key = u32;

/// Whether the core reads this attribute. A host may leave out the others.
pub fn is_relevant_attribute(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "alt",
        "autocomplete",
        "class",
        "colspan",
        "contenteditable",
        "coords",
        "dir",
        "draggable",
        "for",
        "hidden",
        "href",
        "id",
        "label",
        "list",
        "max",
        "maxlength",
        "min",
        "multiple",
        "name",
        "open",
        "placeholder",
        "readonly",
        "required",
        "role",
        "rowspan",
        "scope",
        "shape",
        "size",
        "src",
        "step",
        "tabindex",
        "type",
        "usemap",
        "value",
        "xlink:href",
    ];
    name.starts_with("aria-")
        || NAMES.contains(&name)
        || crate::semantics::TOOLTIP_ATTRIBUTES.contains(&name)
        || crate::semantics::ICON_ATTRIBUTES.contains(&name)
}

/// A scene in the making, unchecked.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub records: Vec<Record>,
    pub attributes: Vec<Attribute>,
    pub ports: Vec<Port>,
    pub clips: Vec<Clip>,
    pub backgrounds: Vec<Background>,
    pub strings: String,
    pub caret: Caret,
    /// The host stopped at a limit.
    pub truncated: bool,
}

impl Facts {
    /// Appends to the string buffer.
    pub fn store(&mut self, text: &str) -> Span {
        let span = Span { start: self.strings.len() as u32, length: text.len() as u32 };
        self.strings.push_str(text);
        span
    }
}

impl Record {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags & flag.repr != 0
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        self.flags = if on { self.flags | flag.repr } else { self.flags & !flag.repr };
    }
}

/// Checked facts. Nodes are named by their index; a parent comes before its children, and a
/// subtree is a range.
#[derive(Clone, Debug)]
pub struct Scene {
    facts: Facts,
    subtree_ends: Vec<u32>,
}

impl Scene {
    /// Accepts anything: what is malformed is mended or ignored.
    pub fn new(mut facts: Facts) -> Self {
        if facts.records.is_empty() {
            facts.records.push(Record::default());
        }
        let count = facts.records.len() as u32;
        let mut subtree_ends = vec![count; facts.records.len()];
        let mut open: Vec<u32> = Vec::new();
        for (index, record) in (0..).zip(&mut facts.records) {
            while let Some(&last) = open.last().filter(|&&last| last != record.parent) {
                subtree_ends[last as usize] = index;
                open.pop();
            }
            record.parent = open.last().copied().unwrap_or(0);
            record.bounds = record.bounds.finite();
            if index > 0 && !record.has(Flag::Text) {
                open.push(index);
            } else if index > 0 {
                subtree_ends[index as usize] = index + 1;
            }
        }
        facts.records[0].flags = Flag::Rendered.repr | Flag::Block.repr;
        for port in &mut facts.ports {
            (port.rect, port.reach) = (port.rect.finite(), port.reach.finite());
        }
        facts.ports.sort_by_key(|port| port.node);
        facts.clips.iter_mut().for_each(|clip| clip.rect = clip.rect.finite());
        facts.clips.sort_by_key(|clip| clip.node);
        facts
            .backgrounds
            .iter_mut()
            .for_each(|background| background.rect = background.rect.finite());
        facts.backgrounds.retain(|background| background.node < count);
        let mut scene = Self { facts, subtree_ends };
        scene.mend();
        scene
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub(crate) fn len(&self) -> usize {
        self.facts.records.len()
    }

    pub(crate) fn record(&self, node: usize) -> &Record {
        &self.facts.records[node]
    }

    pub(crate) fn has(&self, node: usize, flag: Flag) -> bool {
        self.record(node).has(flag)
    }

    pub(crate) fn key(&self, node: usize) -> Key {
        self.record(node).key
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        self.facts.records.iter().position(|record| record.key == key)
    }

    /// The document is its own parent.
    pub(crate) fn parent(&self, node: usize) -> usize {
        self.record(node).parent as usize
    }

    /// From the parent upwards, without the document.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.parent(node)), |&above| Some(self.parent(above)))
            .take_while(|&above| above > 0)
    }

    /// The node and all below it.
    pub(crate) fn subtree(&self, node: usize) -> Range<usize> {
        node..self.subtree_ends[node] as usize
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.subtree(node).end;
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.subtree(child).end))
    }

    /// From the nearest backwards.
    pub(crate) fn earlier_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = self.parent(node);
        let before = move |later: usize| {
            let last = later.checked_sub(1).filter(|&last| last > parent)?;
            std::iter::once(last).chain(self.ancestors(last)).find(|&at| self.parent(at) == parent)
        };
        std::iter::successors(before(node), move |&sibling| before(sibling))
    }

    pub(crate) fn later_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.subtree(self.parent(node)).end;
        let after = move |earlier: usize| Some(self.subtree(earlier).end).filter(|&at| at < end);
        std::iter::successors(after(node), move |&sibling| after(sibling))
    }

    pub(crate) fn bounds(&self, node: usize) -> Rect {
        self.record(node).bounds
    }

    /// Whether it takes part in layout, with a box of its own or without.
    pub(crate) fn is_laid_out(&self, node: usize) -> bool {
        self.has(node, Flag::Rendered) || self.has(node, Flag::Contents)
    }

    pub fn tag(&self, node: usize) -> &str {
        self.string(self.record(node).tag)
    }

    /// Empty for an element, so that no walk over texts can come upon a field's value.
    pub(crate) fn text(&self, node: usize) -> &str {
        if self.has(node, Flag::Text) { self.value(node) } else { "" }
    }

    /// A field's value, which may be a secret.
    pub(crate) fn value(&self, node: usize) -> &str {
        self.string(self.record(node).text)
    }

    #[inline]
    pub(crate) fn attribute(&self, node: usize, name: &str) -> Option<&str> {
        let first = self.record(node).first_attribute as usize;
        let end = self
            .facts
            .records
            .get(node + 1)
            .map_or(self.facts.attributes.len(), |next| next.first_attribute as usize);
        let found = self.facts.attributes.get(first..end)?.iter().find(|attribute| {
            attribute.name.length as usize == name.len() && self.string(attribute.name) == name
        })?;
        Some(self.string(found.value))
    }

    pub(crate) fn has_attribute(&self, node: usize, name: &str) -> bool {
        self.attribute(node, name).is_some()
    }

    /// The attribute, trimmed, unless it is blank.
    pub(crate) fn filled_attribute(&self, node: usize, name: &str) -> Option<&str> {
        self.attribute(node, name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// Compares as HTML compares keywords.
    pub(crate) fn attribute_is(&self, node: usize, name: &str, keyword: &str) -> bool {
        self.attribute(node, name).is_some_and(|value| value.trim().eq_ignore_ascii_case(keyword))
    }

    pub(crate) fn port(&self, node: usize) -> Option<&Port> {
        let ports = &self.facts.ports;
        ports.binary_search_by_key(&node, |port| port.node as usize).ok().map(|found| &ports[found])
    }

    pub(crate) fn clip(&self, node: usize) -> Option<Rect> {
        let clips = &self.facts.clips;
        clips
            .binary_search_by_key(&node, |clip| clip.node as usize)
            .ok()
            .map(|found| clips[found].rect)
    }

    fn string(&self, span: Span) -> &str {
        let start = span.start as usize;
        self.facts
            .strings
            .get(start..start.saturating_add(span.length as usize))
            .unwrap_or_default()
    }
}

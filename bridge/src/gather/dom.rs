//! One document of a snapshot, as a tree.

use std::ops::Range;

use ace_core::scene::{Key, Rect};

use super::snapshot::{CDATA, Document, ELEMENT, Strings, TEXT};
use super::style::Style;

/// Nodes are named by their row in the snapshot.
pub(super) struct Dom<'a> {
    pub document: &'a Document,
    pub strings: &'a Strings,
    /// Rows of the layout table. Only a pseudo-element has more than one.
    boxes: Vec<Range<u32>>,
    subtree_ends: Vec<u32>,
    shows_children: Vec<bool>,
    /// Not XML.
    is_html: bool,
}

impl<'a> Dom<'a> {
    pub fn new(document: &'a Document, strings: &'a Strings) -> Option<Self> {
        if !document.is_sound() {
            return None;
        }
        let count = document.nodes.parent_index.len();
        let mut boxes = vec![0..0; count];
        for (row, &node) in (0..).zip(&document.layout.node_index) {
            let rows: &mut Range<u32> = &mut boxes[node];
            *rows = if rows.end == row { rows.start } else { row }..row + 1;
        }
        let subtree_ends = (1..=count as u32).collect();
        let mut dom = Self {
            document,
            strings,
            boxes,
            subtree_ends,
            shows_children: vec![false; count],
            is_html: false,
        };
        for node in (1..count).rev() {
            let parent = dom.parent(node);
            dom.subtree_ends[parent] = dom.subtree_ends[parent].max(dom.subtree_ends[node]);
            dom.shows_children[parent] |= dom.shows_children[node] || !dom.boxes[node].is_empty();
        }
        let is_html = dom.children(0).any(|root| dom.name(root) == "HTML");
        Some(Self { is_html, ..dom })
    }

    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    pub fn key(&self, node: usize) -> Key {
        self.document.nodes.backend_node_id[node]
    }

    /// The document is its own parent.
    pub fn parent(&self, node: usize) -> usize {
        if node == 0 { 0 } else { self.document.nodes.parent_index[node] as usize }
    }

    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.subtree_ends[node] as usize
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.subtree(node).end;
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.subtree(child).end))
    }

    /// The `nodeName`.
    pub fn name(&self, node: usize) -> &'a str {
        self.strings.get(self.document.nodes.node_name[node])
    }

    pub fn is(&self, node: usize, tag: &str) -> bool {
        self.name(node).eq_ignore_ascii_case(tag)
    }

    pub fn is_text(&self, node: usize) -> bool {
        matches!(self.document.nodes.node_type[node], TEXT | CDATA)
    }

    /// Pseudo-elements included.
    pub fn is_element(&self, node: usize) -> bool {
        self.document.nodes.node_type[node] == ELEMENT
    }

    pub fn is_pseudo(&self, node: usize) -> bool {
        self.name(node).starts_with("::")
    }

    /// Whether an element is not HTML. The snapshot has no namespaces, but an HTML document names
    /// its own elements in upper case. In XML, the nearest element that changes the language tells.
    pub fn is_foreign(&self, node: usize) -> bool {
        if self.is_html {
            return self.name(node).bytes().any(|byte| byte.is_ascii_lowercase());
        }
        let upwards = std::iter::successors(Some(node), |&inner| Some(self.parent(inner)));
        let mut names = upwards.take_while(|&above| above > 0).map(|above| self.name(above));
        names
            .find(|name| matches!(*name, "svg" | "math" | "foreignObject" | "html"))
            .is_some_and(|name| matches!(name, "svg" | "math"))
    }

    /// Whether it is a part of an SVG drawing that has no CSS box, and so can neither cover nor scroll.
    pub fn is_shape(&self, node: usize) -> bool {
        const SHAPES: [&str; 10] = [
            "g", "path", "line", "rect", "circle", "ellipse", "polygon", "polyline", "text", "use",
        ];
        let is_svg = |node| SHAPES.contains(&self.name(node));
        is_svg(node) && (is_svg(self.parent(node)) || self.name(self.parent(node)) == "svg")
    }

    /// `open` or `closed`, for a node in a shadow tree.
    pub fn shadow_mode(&self, node: usize) -> &'a str {
        self.document.nodes.shadow_root_type.get(node).map_or("", |mode| self.strings.get(mode))
    }

    pub fn attributes(&self, node: usize) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let strings = self.strings;
        let pairs = self.document.nodes.attributes[node].chunks_exact(2);
        pairs.map(|pair| (strings.get(pair[0]), strings.get(pair[1])))
    }

    pub fn attribute(&self, node: usize, name: &str) -> Option<&'a str> {
        self.attributes(node).find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn boxes(&self, node: usize) -> impl Iterator<Item = usize> + use<> {
        self.boxes[node].clone().map(|row| row as usize)
    }

    pub fn first_box(&self, node: usize) -> Option<usize> {
        self.boxes(node).next()
    }

    /// Whether anything below the node has a box.
    pub fn shows_children(&self, node: usize) -> bool {
        self.shows_children[node]
    }

    pub fn style(&self, node: usize) -> Option<Style<'a>> {
        Style::new(&self.document.layout.styles[self.first_box(node)?], self.strings)
    }

    pub fn is_stacking_context(&self, node: usize) -> bool {
        self.first_box(node).is_some_and(|row| self.document.layout.stacking_contexts.has(row))
    }

    /// In the renderer's pixels, which zoom makes differ from those of CSS.
    pub fn box_bounds(&self, row: usize) -> Rect {
        let [x, y, width, height] = self.document.layout.bounds[row].map(Option::unwrap_or_default);
        Rect::new(x, y, width, height)
    }

    /// What a box of text draws, after `text-transform`.
    pub fn box_text(&self, row: usize) -> &'a str {
        self.strings.get(self.document.layout.text[row])
    }
}

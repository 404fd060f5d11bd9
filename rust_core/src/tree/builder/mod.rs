//! Compression: merges fragments of text, collapses wrappers, and keeps what belongs together.

mod fate;
mod finish;

use fate::Fate;

use crate::limits;
use crate::scene::{Flag, Key, Rect, Scene};
use crate::semantics::{Semantics, Source, Traits, field};
use crate::sight::Sight;
use crate::text::{Run, is_blank, start_of};
use crate::wire::{Node, ReadParams};

/// Fragments this far apart are separate words, though no space is written between them.
const WORD_GAP: f32 = 3.0;

/// An element whose subtree is being walked.
struct Open {
    element: usize,
    fate: Fate,
    label: String,
    /// Where its children start among the finished nodes.
    first_child: usize,
    /// The levels that its children take.
    height: usize,
    /// The open element that gets the text found here.
    sink: usize,
    passage: Passage,
}

/// Adjacent fragments of text.
#[derive(Default)]
struct Passage {
    run: Run,
    key: Key,
    bounds: Rect,
    last_fragment: Rect,
    /// It is just a list item's number so far.
    is_marker: bool,
}

pub struct Builder<'a> {
    scene: &'a Scene,
    semantics: &'a Semantics<'a>,
    params: &'a ReadParams,
    /// Subtrees to leave out, by node; it may be empty.
    left_out: &'a [bool],
    /// Texts and images that are listed as something's label.
    in_label: Vec<bool>,
    open: Vec<Open>,
    finished: Vec<Node>,
    truncated: bool,
}

impl<'a> Builder<'a> {
    pub fn new(semantics: &'a Semantics<'a>, params: &'a ReadParams, left_out: &'a [bool]) -> Self {
        let scene = semantics.scene;
        let mut in_label = vec![false; scene.len()];
        // A label usually comes before its control, so these cannot wait for the walk.
        for control in (1..scene.len())
            .filter(|&node| semantics.is_control(node) && semantics.is_offered(node))
        {
            if !semantics.relations.labels(control).is_empty()
                || scene.has_attribute(control, "aria-labelledby")
            {
                semantics
                    .name(control, false)
                    .label_parts
                    .into_iter()
                    .for_each(|text| in_label[text] = true);
            }
        }
        Self {
            scene,
            semantics,
            params,
            left_out,
            in_label,
            open: Vec::new(),
            finished: Vec::new(),
            truncated: false,
        }
    }

    /// The node for `root`, and whether a limit cut it.
    pub fn build(mut self, root: usize) -> (Node, bool) {
        let mut nodes = self.scene.subtree(root);
        nodes.next();
        self.start(
            root,
            self.fate(root).filter(|&fate| fate == Fate::Merged).unwrap_or(Fate::Container),
        );
        if self.scene.has(root, Flag::Text) {
            self.text(root);
        } else if self.semantics.field(root).is_some() {
            nodes.start = nodes.end;
        }
        while let Some(node) = nodes.next() {
            while !self.scene.subtree(self.top().element).contains(&node) {
                self.close();
            }
            if !self.visit(node) {
                nodes.start = self.scene.subtree(node).end;
            }
        }
        while !self.open.is_empty() {
            self.close();
        }
        (self.finished.pop().unwrap_or_default(), self.truncated)
    }

    /// Returns whether to go on into the node's children.
    fn visit(&mut self, node: usize) -> bool {
        let (scene, semantics) = (self.scene, self.semantics);
        if self.left_out.get(node) == Some(&true) {
            return false;
        }
        if scene.has(node, Flag::Text) {
            self.text(node);
            return false;
        }
        if semantics.field(node).is_some() {
            if semantics.is_offered(node) && semantics.proxy_label(node).is_none() {
                self.field(node);
            }
            return false;
        }
        if !scene.is_laid_out(node) || self.is_bullet(node) || self.in_label[node] {
            return false;
        }
        if scene.tag(node) == "br" {
            self.passage().run.line_break();
        } else if let Some(fate) = self.fate(node) {
            self.start(node, fate);
        }
        if let Some(control) = semantics
            .relations
            .control_of(node)
            .filter(|&control| semantics.proxy_label(control) == Some(node))
        {
            self.field(control);
        }
        true
    }

    fn text(&mut self, node: usize) {
        let scene = self.scene;
        let text = scene.text(node);
        let in_link = self.semantics.role(self.open[self.top().sink].element).is(Traits::CLICK);
        let is_shown =
            self.semantics.sight(node) == Sight::Shown && (in_link || !self.in_label[node]);
        let bounds = scene.record(node).bounds;
        let passage = self.passage();
        if is_blank(text) && scene.has(node, Flag::Rendered) && !passage.run.is_empty() {
            return passage.run.push(start_of(text, limits::NAME), field::spacing(scene, node));
        }
        if !is_shown || is_blank(text) {
            return passage.run.space();
        }
        passage.is_marker = scene.tag(scene.parent(node)) == "::marker";
        if passage.run.is_empty() {
            (passage.key, passage.bounds) = (scene.key(node), bounds);
        }
        let gap = (bounds.left - passage.last_fragment.right)
            .max(passage.last_fragment.left - bounds.right);
        if gap >= WORD_GAP && passage.run.ends_in_word() && text.starts_with(char::is_alphanumeric)
        {
            passage.run.space();
        }
        (passage.last_fragment, passage.bounds) = (bounds, passage.bounds.union(bounds));
        let kept = start_of(text, limits::NODE_TEXT.saturating_sub(passage.run.len()));
        passage.run.push(kept, field::spacing(scene, node));
        self.truncated |= kept.len() < text.len();
    }

    fn field(&mut self, element: usize) {
        self.start(element, Fate::Merged);
        self.close();
    }

    fn start(&mut self, element: usize, fate: Fate) {
        // An item's number goes with its first paragraph.
        let takes_marker =
            fate == Fate::Wrapper && !self.open.is_empty() && self.passage().is_marker;
        let passage =
            if takes_marker { std::mem::take(self.passage()) } else { Passage::default() };
        self.end_passage();
        let mut label = String::new();
        if fate == Fate::Container && !self.semantics.is_control(element) {
            let name = self.semantics.name(element, false);
            name.label_parts.iter().for_each(|&text| self.in_label[text] = true);
            if name.source != Source::Tooltip || !self.semantics.content(element).has_text {
                label = name.text;
            }
        }
        let sink = if fate == Fate::Dissolved { self.top().sink } else { self.open.len() };
        let first_child = self.finished.len();
        self.open.push(Open { element, fate, label, first_child, height: 0, sink, passage });
    }

    /// Something other than text comes next.
    fn end_passage(&mut self) {
        let Some(sink) = self.open.last().map(|top| top.sink) else { return };
        let open = &mut self.open[sink];
        if open.fate == Fate::Merged {
            open.passage.run.space();
        } else if !open.passage.run.is_empty() {
            let Passage { run, key, bounds, .. } = std::mem::take(&mut open.passage);
            open.height = open.height.max(1);
            let bounds = self.params.include_debug_info.then(|| bounds.rounded());
            let tag = if self.params.include_debug_info { "#text".into() } else { String::new() };
            self.finished.push(build!(Node { id: key, text: run.finish(), bounds, tag }));
        }
    }

    fn close(&mut self) {
        // Text that is all of an element's content is the element's own.
        let is_all_text =
            self.top().fate != Fate::Dissolved && self.top().first_child == self.finished.len();
        if !is_all_text {
            self.end_passage();
        }
        let Some(open) = self.open.pop() else { return };
        let mut height = open.height;
        let children = self.finished.len() - open.first_child;
        // Past the limit on depth it is the outer levels that give way, so that each card stays whole.
        let is_too_deep = height >= limits::DEPTH - 1 && !self.open.is_empty();
        let collapses = match open.fate {
            Fate::Dissolved => true,
            Fate::Wrapper => {
                open.passage.run.is_empty()
                    && (children <= 1 || is_too_deep || self.holds_table_parts(&open))
            }
            Fate::Merged | Fate::Container => children == 1 && self.adds_nothing(&open),
        };
        if !collapses {
            let children =
                if is_too_deep { Vec::new() } else { self.finished.split_off(open.first_child) };
            if let Some(node) = self.node(open, children) {
                self.finished.push(node);
                height += usize::from(!is_too_deep);
            }
        }
        if let Some(parent) = self.open.last_mut() {
            parent.height = parent.height.max(height);
        }
    }

    fn top(&self) -> &Open {
        &self.open[self.open.len() - 1]
    }

    fn passage(&mut self) -> &mut Passage {
        let sink = self.top().sink;
        &mut self.open[sink].passage
    }
}

//! Compression: merges fragments of text, collapses wrappers, and keeps what belongs together.

mod fate;
mod finish;
mod order;
mod panes;

use fate::Fate;
use order::{Place, place_of};

use crate::limits;
use crate::scene::{Flag, Key, Rect, Scene};
use crate::semantics::prose::Prose;
use crate::semantics::{Semantics, Source, Traits, field};
use crate::sight::Sight;
use crate::text::{Spacing, is_blank, start_of};
use crate::wire::{Node, ReadParams};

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
    prose: Prose,
    key: Key,
    bounds: Rect,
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
    /// One for each finished node.
    places: Vec<Place>,
    truncated: bool,
}

impl<'a> Builder<'a> {
    pub fn new(semantics: &'a Semantics<'a>, params: &'a ReadParams, left_out: &'a [bool]) -> Self {
        let (scene, mut builder) = (semantics.scene, Self::without_labels(semantics, params));
        // A label usually comes before its control, so these cannot wait for the walk.
        for control in (1..scene.len())
            .filter(|&node| semantics.is_control(node) && semantics.is_offered(node))
        {
            if !semantics.relations.labels(control).is_empty()
                || scene.has_attribute(control, "aria-labelledby")
            {
                let parts = semantics.name(control, false).label_parts;
                parts.into_iter().for_each(|text| builder.in_label[text] = true);
            }
        }
        Self { left_out, ..builder }
    }

    /// For a subtree in which no control has its label.
    pub fn without_labels(semantics: &'a Semantics<'a>, params: &'a ReadParams) -> Self {
        Self {
            scene: semantics.scene,
            semantics,
            params,
            left_out: &[],
            in_label: vec![false; semantics.scene.len()],
            open: Vec::new(),
            finished: Vec::new(),
            places: Vec::new(),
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
            if !semantics.is_on_face(node) {
                self.text(node);
            }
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
            self.passage().prose.run.line_break();
        } else if let Some(fate) = self.fate(node) {
            self.start(node, fate);
        } else if scene.tag(node) == "img"
            && semantics.role(self.open[self.top().sink].element).name == "heading"
        {
            self.picture_as_words(node);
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
        let is_prose = self.open[self.top().sink].fate != Fate::Merged;
        let passage = self.passage();
        // Code is indented with white space of its own, or with no-break spaces.
        let mut spacing = field::spacing(scene, node);
        spacing.keeps_fixed_spaces =
            is_prose && passage.prose.run.last().is_none() && text.starts_with("\u{a0}\u{a0}");
        let indents = is_prose && (spacing.keeps_spaces || spacing.keeps_fixed_spaces);
        if is_blank(text)
            && scene.has(node, Flag::Rendered)
            && (indents || !passage.prose.run.is_empty())
        {
            return passage.prose.run.push(start_of(text, limits::NAME), spacing);
        }
        if !is_shown || is_blank(text) {
            return passage.prose.run.space();
        }
        passage.is_marker = scene.tag(scene.parent(node)) == "::marker";
        if passage.prose.run.is_empty() {
            (passage.key, passage.bounds) = (scene.key(node), bounds);
        }
        passage.bounds = passage.bounds.union(bounds);
        let kept = start_of(text, limits::NODE_TEXT.saturating_sub(passage.prose.run.len()));
        passage.prose.push(scene, node, kept, spacing);
        self.truncated |= kept.len() < text.len();
    }

    fn picture_as_words(&mut self, image: usize) {
        let scene = self.scene;
        if let Some(words) = scene
            .filled_attribute(image, "alt")
            .filter(|_| self.semantics.sight(image) == Sight::Shown)
        {
            let run = &mut self.passage().prose.run;
            run.space();
            run.push(start_of(words, limits::NAME), Spacing::default());
            run.space();
        }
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
            open.passage.prose.run.space();
        } else if open.passage.prose.run.is_empty() {
            open.passage.prose.run = Default::default();
        } else {
            let Passage { prose, key, bounds, .. } = std::mem::take(&mut open.passage);
            open.height = open.height.max(1);
            let bounds = self.params.include_debug_info.then(|| bounds.rounded());
            let tag = if self.params.include_debug_info { "#text".into() } else { String::new() };
            self.finished.push(build!(Node { id: key, text: prose.run.finish(), bounds, tag }));
            self.places.push(None);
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
                open.passage.prose.run.is_empty()
                    && (children <= 1 || is_too_deep || self.holds_table_parts(&open))
            }
            Fate::Merged | Fate::Container => children == 1 && self.adds_nothing(&open),
        };
        let place = place_of(self.scene, open.element);
        match &mut self.places[open.first_child..] {
            [] => {}
            // An empty box may hold something that is placed by itself.
            [only] if self.scene.bounds(open.element).is_empty() && only.is_some() => {}
            [only] => *only = place,
            _ if is_too_deep => {}
            _ => {
                self.arrange(open.element, open.first_child);
                self.places[open.first_child..].fill(None);
            }
        }
        if !collapses {
            let children =
                if is_too_deep { Vec::new() } else { self.finished.split_off(open.first_child) };
            self.places.truncate(self.finished.len());
            if let Some(node) = self.node(open, children) {
                self.finished.push(node);
                self.places.push(place);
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

//! Compression: merges fragments of text, collapses wrappers, and keeps what belongs together.

use super::naming;
use crate::limits;
use crate::scene::{Flag, Key, Rect, Scene};
use crate::semantics::{Semantics, Source, Traits, field};
use crate::sight::Sight;
use crate::text::{Run, excerpt, is_blank, start_of};
use crate::wire::{Node, ReadParams};

/// A control with more blocks of text than this keeps them as children.
const MERGED_BLOCKS: u32 = 12;
/// Fragments this far apart are separate words, though no space is written between them.
const WORD_GAP: f32 = 3.0;

/// What becomes of an element.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// A node whose text is all of the text inside it; only controls remain its children.
    Merged,
    /// A node with children.
    Container,
    /// A node only if it holds several things together.
    Wrapper,
    /// A block inside a merged node: just a space on each side.
    Dissolved,
}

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
}

pub struct Builder<'a> {
    scene: &'a Scene,
    semantics: &'a Semantics<'a>,
    params: &'a ReadParams,
    /// Subtrees to leave out, by node; it may be empty.
    left_out: &'a [bool],
    /// Texts that are listed as something's label.
    in_label: Vec<bool>,
    open: Vec<Open>,
    finished: Vec<Node>,
    truncated: bool,
}

fn is_plain(node: &Node) -> bool {
    node.role.is_empty()
        && node.actions.is_empty()
        && node.label.is_empty()
        && !(node.focused || node.disabled || node.inert)
        && node.scroll.is_none()
        && !node.modal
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
                    .label_texts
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
        if !scene.is_laid_out(node) || self.is_bullet(node) {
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

    /// A list's numbers are text, and its bullets are not.
    fn is_bullet(&self, node: usize) -> bool {
        let scene = self.scene;
        scene.tag(node) == "::marker"
            && !scene.children(node).any(|text| scene.text(text).contains(char::is_alphanumeric))
    }

    /// `None` for an inline element, whose text just flows on.
    fn fate(&self, element: usize) -> Option<Fate> {
        let (scene, semantics) = (self.scene, self.semantics);
        let (role, content) = (semantics.role(element), semantics.content(element));
        let is_block = scene.has(element, Flag::Block);
        let sink = self.open.last().map(|top| &self.open[top.sink]);
        let in_merged = sink.is_some_and(|sink| sink.fate == Fate::Merged);
        if !content.is_present {
            let is_in_flow =
                !(scene.has(element, Flag::Absolute) || scene.has(element, Flag::Fixed));
            return (is_block && is_in_flow).then_some(if in_merged {
                Fate::Dissolved
            } else {
                Fate::Wrapper
            });
        }
        if semantics.is_control(element) {
            let is_large =
                content.has_structure || role.name == "row" || content.blocks > MERGED_BLOCKS;
            return Some(if is_large { Fate::Container } else { Fate::Merged });
        }
        if role.name == "iframe" || semantics.scroll(element).is_some() {
            return Some(Fate::Container);
        }
        if in_merged {
            return is_block.then_some(Fate::Dissolved);
        }
        if role.name == "heading" && !content.has_controls {
            return Some(Fate::Merged);
        }
        let is_singled_out = semantics.is_draggable(element)
            || is_block && scene.has(element, Flag::Focused)
            || (is_block || !content.has_text) && scene.has_attribute(element, "aria-label");
        if !role.is_none() || is_singled_out || self.is_named_icon(element) {
            return Some(Fate::Container);
        }
        // An inline element is a card too where it starts a line and ties text to controls.
        let is_card = content.has_text && (content.has_controls || content.blocks > 1);
        (is_block || is_card && sink.is_none_or(|sink| sink.passage.run.is_empty()))
            .then_some(Fate::Wrapper)
    }

    fn is_named_icon(&self, element: usize) -> bool {
        let (scene, content) = (self.scene, self.semantics.content(element));
        let has_title = || {
            scene.has_attribute(element, "title")
                || scene.tag(element) == "svg"
                    && scene.children(element).any(|child| scene.tag(child) == "title")
        };
        !content.has_text
            && !content.has_controls
            && matches!(scene.tag(element), "svg" | "i" | "span")
            && has_title()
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
        self.end_passage();
        let mut label = String::new();
        if fate == Fate::Container && !self.semantics.is_control(element) {
            let name = self.semantics.name(element, false);
            name.label_texts.iter().for_each(|&text| self.in_label[text] = true);
            if name.source != Source::Tooltip || !self.semantics.content(element).has_text {
                label = name.text;
            }
        }
        let sink = if fate == Fate::Dissolved { self.top().sink } else { self.open.len() };
        let first_child = self.finished.len();
        self.open.push(Open {
            element,
            fate,
            label,
            first_child,
            height: 0,
            sink,
            passage: Passage::default(),
        });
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
            self.finished.push(Node {
                id: key,
                text: run.finish(),
                bounds,
                tag,
                ..Node::default()
            });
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
            Fate::Wrapper => open.passage.run.is_empty() && (children <= 1 || is_too_deep),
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

    /// A list item around one control, say.
    fn adds_nothing(&self, open: &Open) -> bool {
        let semantics = self.semantics;
        !self.open.is_empty()
            && semantics.role(open.element).name == "listitem"
            && open.label.is_empty()
            && !semantics.is_control(open.element)
            && !semantics.is_draggable(open.element)
            && semantics.scroll(open.element).is_none()
            && self.finished.last().is_some_and(|child| !is_plain(child))
    }

    /// `None` if there is nothing to say about the element.
    fn node(&mut self, open: Open, children: Vec<Node>) -> Option<Node> {
        let (scene, semantics, element) = (self.scene, self.semantics, open.element);
        let mut node = match open.fate {
            Fate::Wrapper => Node { id: scene.key(element), ..Node::default() },
            _ => semantics.describe(element),
        };
        (node.text, node.label, node.children) = (open.passage.run.finish(), open.label, children);
        let is_root = self.open.is_empty();
        let role = semantics.role(element);
        if open.fate == Fate::Container {
            adopt_plain_content(&mut node, role.name == "heading", is_root && element == 0);
        }
        if semantics.is_control(element) || open.fate == Fate::Merged {
            naming::name_control(semantics, element, &mut node);
        } else if role.is(Traits::PICTURE) {
            naming::name_picture(semantics, element, &mut node);
        } else if node.label == node.text {
            node.label.clear();
        }
        if open.fate != Fate::Wrapper
            && node.text.is_empty()
            && node.children.is_empty()
            && !semantics.is_control(element)
        {
            self.finish_empty(element, &mut node, is_root)?;
        }
        self.apply_limits(&mut node);
        if self.params.include_links {
            node.href =
                start_of(scene.attribute(element, ":href").unwrap_or_default(), limits::NAME)
                    .into();
        }
        if self.params.include_debug_info {
            node.bounds = Some(scene.record(element).bounds.rounded());
            node.tag = excerpt(scene.tag(element), limits::EXCERPT);
        }
        Some(node)
    }

    /// Decides about an element without text or children.
    fn finish_empty(&self, element: usize, node: &mut Node, is_root: bool) -> Option<()> {
        let semantics = self.semantics;
        let role = semantics.role(element);
        if role.is(Traits::CELL) && node.label.is_empty() && !semantics.content(element).has_text {
            // A tick or a cross is all that many a cell says.
            node.label = self
                .scene
                .children(element)
                .take(4)
                .find_map(|icon| semantics.icon_hint(icon))
                .unwrap_or_default();
        } else if role.is_none() && !node.label.is_empty() && node.actions.is_empty() {
            node.role = "img".into();
        }
        let is_labelled = !node.label.is_empty()
            && (!role.is(Traits::CONTAINER) || semantics.content(element).has_text);
        let stays = role.is(Traits::CELL | Traits::RANGE | Traits::PICTURE) && role.name != "img";
        (is_root || stays || is_labelled || !node.actions.is_empty()).then_some(())
    }

    fn apply_limits(&mut self, node: &mut Node) {
        self.truncated |=
            node.options.len() > limits::OPTIONS || node.value.len() > limits::NODE_TEXT;
        node.options.truncate(limits::OPTIONS);
        node.value.truncate(start_of(&node.value, limits::NODE_TEXT).len());
    }

    fn top(&self) -> &Open {
        &self.open[self.open.len() - 1]
    }

    fn passage(&mut self) -> &mut Passage {
        let sink = self.top().sink;
        &mut self.open[sink].passage
    }
}

/// A container says itself what its only, plain child would. A heading also says its leading words.
fn adopt_plain_content(node: &mut Node, is_heading: bool, is_document: bool) {
    match node.children.as_slice() {
        [only] if is_plain(only) && (!is_document || only.text.is_empty()) => {
            let only = node.children.remove(0);
            (node.text, node.children) = (only.text, only.children);
        }
        _ => {}
    }
    if is_heading
        && node.children.first().is_some_and(|first| is_plain(first) && first.children.is_empty())
    {
        node.text = node.children.remove(0).text;
    }
}

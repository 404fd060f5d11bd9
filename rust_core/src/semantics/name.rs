//! The accessible-name computation, bounded so that no page can make it slow.

use super::Semantics;
use super::field::{self, FieldKind, input_type};
use crate::limits;
use crate::scene::Flag;
use crate::text::{Run, Spacing, start_of};

/// Nodes that one name may be gathered from.
const MOST_NODES: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    None,
    /// `aria-labelledby`, `aria-label`, a label, a legend, a caption, `alt` or a button's `value`.
    Given,
    Content,
    Tooltip,
}

#[derive(Default)]
pub struct Name {
    pub text: String,
    pub source: Source,
    /// Texts and images that exist to label this element, and need not be listed again.
    pub label_parts: Vec<usize>,
}

/// One name being gathered.
struct Gathering<'a> {
    semantics: &'a Semantics<'a>,
    named: usize,
    run: Run,
    budget: usize,
    label_parts: Vec<usize>,
}

impl Semantics<'_> {
    /// `from_content`: the element's own content may name it.
    pub fn name(&self, node: usize, from_content: bool) -> Name {
        let scene = self.scene;
        let mut name = Gathering {
            semantics: self,
            named: node,
            run: Run::default(),
            budget: MOST_NODES,
            label_parts: Vec::new(),
        };
        for source in self.relations.labelled_by(node) {
            name.subtree(source, self.exists_to_label(source, node));
        }
        if name.run.is_empty() {
            name.words(scene.attribute(node, "aria-label"));
        }
        if name.run.is_empty() {
            name.native();
        }
        let mut source = Source::Given;
        if name.run.is_empty() && from_content {
            name.subtree(node, false);
            source = Source::Content;
        }
        if name.run.is_empty() {
            name.words(scene.attribute(node, "title"));
            source = if name.run.is_empty() { Source::None } else { Source::Tooltip };
        }
        Name { text: name.run.finish(), source, label_parts: name.label_parts }
    }

    /// A heading or a cell that names a field is content too; a plain neighbour is only a label.
    fn exists_to_label(&self, source: usize, named: usize) -> bool {
        let scene = self.scene;
        let is_neighbour =
            || scene.ancestors(named).take(2).any(|above| above == scene.parent(source));
        self.is_control(named)
            && (scene.tag(source) == "label"
                || self.field(named).is_some() && self.role(source).is_none() && is_neighbour())
    }
}

impl Gathering<'_> {
    fn words(&mut self, words: Option<&str>) {
        self.run.space();
        self.run.push(start_of(words.unwrap_or_default(), self.room()), Spacing::default());
        self.run.space();
    }

    fn room(&self) -> usize {
        limits::NAME.saturating_sub(self.run.len())
    }

    /// What HTML and SVG themselves provide.
    fn native(&mut self) {
        let (scene, node) = (self.semantics.scene, self.named);
        let child =
            |tag| scene.children(node).take(MOST_NODES).find(|&child| scene.tag(child) == tag);
        let caption = match scene.tag(node) {
            "fieldset" => child("legend"),
            "table" => child("caption"),
            _ => None,
        };
        for &label in self.semantics.relations.labels(node).iter().chain(&caption) {
            self.subtree(label, true);
        }
        if self.run.is_empty() {
            self.stand_in(node);
        }
    }

    /// Writes the words that stand for an image or an input button, and says if it is one.
    fn stand_in(&mut self, node: usize) -> bool {
        let scene = self.semantics.scene;
        let words = match (scene.tag(node), input_type(scene, node)) {
            ("img" | "area", _) | (_, "image") => scene.attribute(node, "alt"),
            (_, "submit") => scene.attribute(node, "value").or(Some("Submit")),
            (_, "reset") => scene.attribute(node, "value").or(Some("Reset")),
            (_, "button") => scene.attribute(node, "value"),
            ("svg" | "a", _) => match self.semantics.svg_title(node) {
                None => return false,
                title => title,
            },
            _ => return false,
        };
        self.words(words);
        true
    }

    fn subtree(&mut self, root: usize, is_label: bool) {
        let scene = self.semantics.scene;
        let is_hidden =
            |node| !scene.is_laid_out(node) || scene.attribute_is(node, "aria-hidden", "true");
        // A hidden element that is referred to gives all of its text.
        let takes_hidden =
            root != self.named && (is_hidden(root) || scene.has(root, Flag::Invisible));
        let mut block_ends = Vec::new();
        let mut nodes = scene.subtree(root);
        self.run.space();
        while let Some(node) = nodes.next().filter(|_| self.budget > 0 && self.room() > 0) {
            self.budget -= 1;
            while block_ends.last().is_some_and(|&end| end <= node) {
                block_ends.pop();
                self.run.space();
            }
            if scene.has(node, Flag::Text) {
                if takes_hidden || !scene.has(node, Flag::Invisible) {
                    self.text(node, is_label);
                }
            } else if node != root && is_hidden(node) && !takes_hidden || self.replace(node, root) {
                let content = self.semantics.content(node);
                let is_icon =
                    !(content.has_text || content.has_controls || self.semantics.is_control(node));
                self.label_parts.extend((is_label && is_icon && node != root).then_some(node));
                nodes.start = scene.subtree(node).end;
            } else if scene.has(node, Flag::Block) || scene.tag(node) == "br" {
                block_ends.push(scene.subtree(node).end);
                self.run.space();
            }
        }
    }

    fn text(&mut self, node: usize, is_label: bool) {
        let text = self.semantics.scene.text(node);
        if is_label && text.len() <= self.room() {
            self.label_parts.push(node);
        }
        self.run.push(start_of(text, self.room()), Spacing::default());
    }

    /// Writes what takes the place of an element's content, and says if anything does.
    fn replace(&mut self, node: usize, root: usize) -> bool {
        let scene = self.semantics.scene;
        let field = self.semantics.field(node);
        if node == self.named && node != root
            || matches!(scene.tag(node), "script" | "style" | "noscript" | "::marker")
        {
            return true;
        }
        if node != self.named && !field::is_secret(scene, node) {
            match field {
                Some(FieldKind::Text | FieldKind::Picked) => self.words(Some(scene.value(node))),
                Some(FieldKind::Select) => {
                    self.words(
                        field::selected_options(scene, node)
                            .next()
                            .as_ref()
                            .map(|option| option.text.as_str()),
                    );
                }
                _ => {}
            }
        }
        if field.is_some_and(|field| field != FieldKind::Button) {
            return true;
        }
        if let Some(label) = scene.filled_attribute(node, "aria-label") {
            self.words(Some(label));
            return true;
        }
        self.stand_in(node)
    }
}

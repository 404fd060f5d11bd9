//! The accessible-name computation, bounded so that no page can make it slow.

use super::field::{self, FieldKind, input_type};
use super::prose::Prose;
use super::{Semantics, Traits};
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
    prose: Prose,
    /// A reference is being followed, and another within it is not.
    is_referred: bool,
    budget: usize,
    label_parts: Vec<usize>,
}

impl Semantics<'_> {
    /// `from_content`: the element's own content may name it.
    pub fn name(&self, node: usize, from_content: bool) -> Name {
        let scene = self.scene;
        let mut name = Gathering::new(self, node);
        // A drawn select is often named by its value, while the label is on the field that it replaces.
        if self.role(node).name == "combobox" && self.field(node).is_none() {
            let inner = scene
                .subtree(node)
                .take(MOST_NODES)
                .find(|&at| self.field(at) == Some(FieldKind::Text));
            let owners = [Some(node), self.replaced_select(node), inner].into_iter().flatten();
            let mut labels = owners.map(|owner| self.relations.labels(owner));
            for &label in labels.find(|labels| !labels.is_empty()).unwrap_or_default() {
                name.subtree(label, true);
            }
            let is_unnamed = name.prose.run.is_empty()
                && !scene.has_attribute(node, "aria-labelledby")
                && !scene.has_attribute(node, "aria-label");
            if let Some(inner) = inner.filter(|_| is_unnamed) {
                name.references(inner, |source| self.exists_to_label(source, inner));
            }
        }
        if name.prose.run.is_empty() {
            name.references(node, |source| self.exists_to_label(source, node));
        }
        if name.prose.run.is_empty() {
            name.words(scene.attribute(node, "aria-label"));
        }
        if name.prose.run.is_empty() {
            name.native();
        }
        let mut source = Source::Given;
        if name.prose.run.is_empty() && from_content {
            name.subtree(node, false);
            source = Source::Content;
        }
        if name.prose.run.is_empty() {
            name.words(scene.attribute(node, "title"));
            source = if name.prose.run.is_empty() { Source::None } else { Source::Tooltip };
        }
        Name { text: name.prose.run.finish(), source, label_parts: name.label_parts }
    }

    /// All that an element says, as the name of another.
    pub fn words_of(&self, source: usize, named: usize) -> String {
        let mut name = Gathering::new(self, named);
        name.subtree(source, false);
        name.prose.run.finish()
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

impl<'a> Gathering<'a> {
    fn new(semantics: &'a Semantics<'a>, named: usize) -> Self {
        let (prose, label_parts) = Default::default();
        Self { semantics, named, prose, is_referred: false, budget: MOST_NODES, label_parts }
    }

    /// Follows `aria-labelledby`, and says if that gave any words.
    fn references(&mut self, node: usize, is_label: impl Fn(usize) -> bool) -> bool {
        let length = self.prose.run.len();
        if !std::mem::replace(&mut self.is_referred, true) {
            for source in self.semantics.relations.referred_to(node, "aria-labelledby") {
                // What a combobox shows is its value, and a name should outlast a choice.
                if source != node || self.semantics.role(node).name != "combobox" {
                    self.subtree(source, is_label(source));
                }
            }
            self.is_referred = false;
        }
        self.prose.run.len() > length
    }

    fn words(&mut self, words: Option<&str>) {
        self.prose.run.space();
        self.prose.run.push(start_of(words.unwrap_or_default(), self.room()), Spacing::default());
        self.prose.run.space();
    }

    /// Words that are another control's value.
    fn value(&mut self, words: Option<&str>) {
        let mut own = Run::default();
        own.push(start_of(words.unwrap_or_default(), self.room()), Spacing::default());
        let embedded = Some((self.named, own.finish())).filter(|(_, value)| !value.is_empty());
        self.semantics.embedded.borrow_mut().extend(embedded);
        self.words(words);
    }

    fn room(&self) -> usize {
        limits::NAME.saturating_sub(self.prose.run.len())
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
        let caption = caption.map(|caption| self.semantics.relations.cite(caption));
        for &label in self.semantics.relations.labels(node).iter().chain(&caption) {
            self.subtree(label, true);
        }
        if self.prose.run.is_empty() {
            self.stand_in(node);
        }
        if self.prose.run.is_empty() {
            let mut labels = self.semantics.relations.labels(node).iter();
            self.words(labels.find_map(|&label| scene.filled_attribute(label, "title")));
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
            ("::before" | "::after", _) if scene.subtree(node).len() == 1 => {
                scene.attribute(node, ":alt")
            }
            (tag, _) if tag == "a" || scene.has(node, Flag::Foreign) => {
                match self.semantics.svg_title(node) {
                    None => return false,
                    title => title,
                }
            }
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
        let (mut block_ends, mut owners) = (Vec::new(), Vec::new());
        let mut nodes = scene.subtree(root);
        self.prose.run.space();
        while let Some(node) = nodes.next().filter(|_| self.budget > 0 && self.room() > 0) {
            self.budget -= 1;
            while block_ends.last().is_some_and(|&end| end <= node) {
                block_ends.pop();
                self.prose.run.space();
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
                self.prose.run.space();
            } else if is_label && node != root {
                owners.extend(scene.has_attribute(node, "aria-owns").then_some(node));
            }
            while let Some(&owner) =
                owners.last().filter(|&&at| scene.subtree(at).end <= nodes.start)
            {
                owners.pop();
                for owned in self.semantics.relations.referred_to(owner, "aria-owns") {
                    self.chosen_value(owned);
                }
            }
        }
    }

    fn text(&mut self, node: usize, is_label: bool) {
        let text = self.semantics.scene.text(node);
        if is_label && text.len() <= self.room() {
            self.label_parts.push(node);
        }
        let text = start_of(text, self.room());
        self.prose.push(self.semantics.scene, node, text, Spacing::default());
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
        if node != self.named && field.is_some() && !self.semantics.is_secret(node) {
            match field {
                Some(FieldKind::Text | FieldKind::Picked) => self.value(Some(scene.value(node))),
                Some(FieldKind::Editor) => {
                    self.value(Some(&field::value(scene, node, FieldKind::Editor)))
                }
                Some(FieldKind::Select) => {
                    self.value(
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
        if node != self.named && (self.chosen_value(node) || self.references(node, |_| false)) {
            return true;
        }
        // A combobox's content is its value, and a slot is no element to a reader.
        let is_seen_through = scene.tag(node) == "slot"
            || node != self.named && self.semantics.role(node).name == "combobox";
        if let Some(label) = scene.filled_attribute(node, "aria-label").filter(|_| !is_seen_through)
        {
            self.words(Some(label));
            return true;
        }
        self.stand_in(node)
    }

    /// Writes the value of a widget that stands among the words, and says if it is one.
    fn chosen_value(&mut self, widget: usize) -> bool {
        let Self { semantics, .. } = *self;
        let (scene, role) = (semantics.scene, semantics.role(widget));
        if role.traits.contains(Traits::CONTROL | Traits::RANGE) {
            let mut names = ["aria-valuetext", "aria-valuenow"].into_iter();
            self.value(names.find_map(|name| scene.filled_attribute(widget, name)));
            return true;
        }
        let texts_of = |node| -> String {
            let texts = scene.subtree(node).take(MOST_NODES).map(|node| scene.text(node));
            texts.map(|text| start_of(text, limits::NAME)).collect()
        };
        if role.name == "textbox" {
            self.value(Some(&texts_of(widget)));
            return true;
        } else if !matches!(role.name, "combobox" | "listbox") {
            return role.name == "menu";
        }
        let lists =
            std::iter::once(widget).chain(semantics.relations.referred_to(widget, "aria-owns"));
        let inside: Vec<_> = lists.flat_map(|list| scene.subtree(list)).take(self.budget).collect();
        self.budget -= inside.len() / 8;
        let options: Vec<_> =
            inside.into_iter().filter(|&node| semantics.role(node).name == "option").collect();
        for &option in
            options.iter().filter(|&&option| scene.attribute_is(option, "aria-selected", "true"))
        {
            self.value(Some(&texts_of(option)));
        }
        !options.is_empty()
    }
}

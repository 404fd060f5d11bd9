//! What each element is: its role, whether it is there for a person, and whether it can be clicked.

mod caption;
mod clickable;
mod describe;
pub mod editor;
mod face;
pub mod field;
mod hint;
mod items;
mod name;
pub mod prose;
mod relations;
mod role;
mod scrolling;
mod secret;
mod survey;
mod vocabulary;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use field::FieldKind;
pub use hint::{ICON_ATTRIBUTES, TOOLTIP_ATTRIBUTES};
pub use name::Source;
use relations::Relations;
pub use role::{Role, Traits};
pub use survey::Survey;

use crate::scene::{Flag, Scene};
use crate::sight::Sight;
use crate::text::is_blank;

/// What a subtree shows, outside the controls in it.
#[derive(Clone, Copy, Default)]
pub struct Content {
    /// Anything of it can be seen.
    pub is_present: bool,
    pub has_controls: bool,
    pub has_text: bool,
    /// It has rows, list items or landmarks, which must not be merged into one text.
    pub has_structure: bool,
    /// Blocks with text of their own.
    pub blocks: u32,
}

#[derive(Clone, Copy, Default)]
struct Meaning {
    role: Role,
    field: Option<FieldKind>,
    content: Content,
    /// Clickable by a listener or a cursor alone.
    is_guessed_clickable: bool,
    /// One of several things that share a listener.
    is_item: bool,
    /// Its cursor says that it can be dragged.
    is_grip: bool,
    /// It is a part of how an editor draws its text.
    is_on_face: bool,
    is_aria_disabled: bool,
    in_section: bool,
    /// Inside a button, a link, a field or the like, or a field's label.
    in_control: bool,
}

pub struct Semantics<'a> {
    pub scene: &'a Scene,
    pub relations: Relations<'a>,
    sights: &'a [Sight],
    meanings: Cow<'a, [Meaning]>,
    /// For a field that is not seen, the element that is drawn in its place.
    faces: Cow<'a, HashMap<usize, usize>>,
    /// Each value that has gone into a name so far, with the element that has that name.
    embedded: RefCell<Vec<(usize, String)>>,
}

impl Semantics<'_> {
    /// Works out the meanings, of which there are none yet.
    fn complete(&mut self) {
        let count = self.scene.len();
        self.meanings = Vec::with_capacity(count).into();
        self.meanings.to_mut().push(Meaning { role: Role::DOCUMENT, ..Meaning::default() });
        for node in 1..count {
            let meaning = self.inherit(node);
            self.meanings.to_mut().push(meaning);
        }
        self.find_faces();
        for node in (1..count).rev() {
            self.sum_up(node);
        }
        self.meaning_mut(0).content.is_present = true;
    }

    #[inline]
    fn meaning_mut(&mut self, node: usize) -> &mut Meaning {
        &mut self.meanings.to_mut()[node]
    }

    pub fn has_embedded_values(&self) -> bool {
        !self.embedded.borrow().is_empty()
    }

    pub fn sight(&self, node: usize) -> Sight {
        self.sights[node]
    }

    pub fn role(&self, node: usize) -> Role {
        self.meanings[node].role
    }

    pub fn field(&self, node: usize) -> Option<FieldKind> {
        self.meanings[node].field
    }

    pub fn content(&self, node: usize) -> Content {
        self.meanings[node].content
    }

    pub fn is_guessed_clickable(&self, node: usize) -> bool {
        self.meanings[node].is_guessed_clickable
    }

    pub fn is_control(&self, node: usize) -> bool {
        self.role(node).is(Traits::CONTROL)
            || self.field(node).is_some()
            || self.is_guessed_clickable(node)
            || self.meanings[node].is_grip
                && !self.content(node).has_text
                && !self.content(node).has_controls
    }

    pub fn is_item(&self, node: usize) -> bool {
        self.meanings[node].is_item
    }

    pub fn face(&self, field: usize) -> Option<usize> {
        self.field(field).and_then(|_| self.faces.get(&field).copied())
    }

    pub fn is_on_face(&self, node: usize) -> bool {
        self.meanings[node].is_on_face
    }

    /// The live value, a secret included.
    pub fn value(&self, field: usize, kind: FieldKind) -> String {
        let face = self.face(field).filter(|_| kind != FieldKind::Picked);
        face.map(|face| self.drawn_text(face))
            .filter(|drawn| !drawn.is_empty())
            .unwrap_or_else(|| field::value(self.scene, field, kind))
    }

    pub fn is_disabled(&self, node: usize) -> bool {
        self.scene.has(node, Flag::Disabled) || self.meanings[node].is_aria_disabled
    }

    /// A host may not know this of a control without a box, so its label tells.
    pub fn is_inert(&self, node: usize) -> bool {
        self.scene.has(self.proxy_label(node).unwrap_or(node), Flag::Inert)
    }

    /// The visible label through which an unseen checkbox or radio is offered.
    pub fn proxy_label(&self, node: usize) -> Option<usize> {
        if self.sight(node) == Sight::Shown
            || !self.field(node).is_some_and(FieldKind::is_checkable)
        {
            return None;
        }
        self.relations.labels(node).iter().copied().find(|&label| self.content(label).is_present)
    }

    /// Whether the node is in the tree, or contributes to a node that is.
    pub fn is_offered(&self, node: usize) -> bool {
        self.content(node).is_present
            || self.proxy_label(node).is_some()
            || self.is_hidden_file_input(node)
    }

    fn is_hidden_file_input(&self, node: usize) -> bool {
        let parent = self.scene.parent(node);
        self.field(node) == Some(FieldKind::File)
            && self.scene.is_laid_out(parent)
            && !self.scene.has(parent, Flag::Invisible)
    }

    /// What follows from the node and its ancestors.
    fn inherit(&self, node: usize) -> Meaning {
        let scene = self.scene;
        let above = scene.parent(node);
        let parent = &self.meanings[above];
        let mut meaning =
            Meaning { is_aria_disabled: parent.is_aria_disabled, ..Meaning::default() };
        if scene.has(node, Flag::Text) {
            return meaning;
        }
        meaning.field = FieldKind::of(scene, node);
        if scene.is_laid_out(node) || meaning.field.is_some() {
            meaning.role = Role::of(scene, node, meaning.field, parent.in_section);
            // A row cannot hold a row, and its columns would shift without this one.
            if meaning.role.name == "row" && parent.role.name == "row" {
                meaning.role = Role::CELL;
            }
            meaning.is_aria_disabled |= scene.attribute_is(node, "aria-disabled", "true");
            meaning.in_section = parent.in_section
                || matches!(scene.tag(node), "article" | "aside" | "main" | "nav" | "section");
            meaning.in_control = parent.in_control
                || parent.field.is_some()
                || matches!(
                    parent.role.name,
                    "button" | "link" | "checkbox" | "radio" | "switch" | "slider"
                )
                || self.relations.control_of(node).is_some();
        }
        meaning
    }

    /// Completes a node whose children are complete, and adds it to its parent.
    fn sum_up(&mut self, node: usize) {
        let scene = self.scene;
        let mut content = self.content(node);
        if scene.has(node, Flag::Text) {
            // A lone icon-font glyph can be seen, though there is nothing to read.
            content.is_present =
                self.sight(node) == Sight::Shown && !scene.text(node).trim().is_empty();
            content.has_text =
                content.is_present && !self.is_on_face(node) && !is_blank(scene.text(node));
        } else {
            content.is_present |= self.sight(node) == Sight::Shown && !self.is_hollow_link(node)
                || self.is_usable_though_transparent(node)
                || self.face(node).is_some();
            if content.has_text && content.blocks == 0 && scene.has(node, Flag::Block) {
                content.blocks = 1;
            }
        }
        self.meaning_mut(node).content = content;
        if !content.is_present {
            self.meaning_mut(scene.parent(node)).content.has_controls |=
                self.is_hidden_file_input(node);
            return;
        }
        if !self.is_on_face(node) {
            self.guess_uses(node);
        }
        let content = self.content(node);

        let (role, is_grip) = (self.role(node), self.meanings[node].is_grip);
        let is_control = self.is_control(node) || role.name == "iframe";
        let is_proxy = self
            .relations
            .control_of(node)
            .is_some_and(|control| self.proxy_label(control) == Some(node));
        let parent = &mut self.meaning_mut(scene.parent(node)).content;
        parent.is_present = true;
        parent.has_controls |= is_control || is_proxy || content.has_controls;
        if !is_control {
            parent.has_text |= content.has_text;
            parent.has_structure |= content.has_structure
                || is_grip
                || matches!(role.name, "row" | "main" | "navigation" | "dialog");
            parent.blocks += content.blocks;
        }
    }

    /// An inline link around nothing has the size of the line that it breaks, and shows nothing.
    fn is_hollow_link(&self, node: usize) -> bool {
        let record = self.scene.record(node);
        let has_own_box =
            Flag::Block.repr | Flag::Atomic.repr | Flag::Pictured.repr | Flag::Fallback.repr;
        self.scene.tag(node) == "a"
            && record.flags & has_own_box == 0
            && record.ground.alpha == 0
            && self.scene.children(node).any(|child| self.scene.has(child, Flag::Block))
    }

    /// Pages lay an invisible native control over a picture of one. Those that they hide from the
    /// keyboard and from screen readers too are only there to hold a value.
    fn is_usable_though_transparent(&self, node: usize) -> bool {
        let scene = self.scene;
        self.sight(node) == Sight::Transparent
            && matches!(scene.tag(node), "input" | "select" | "textarea" | "button")
            && !scene.has(node, Flag::NoPointer)
            && !(scene.attribute_is(node, "aria-hidden", "true")
                && scene.attribute_is(node, "tabindex", "-1"))
    }
}

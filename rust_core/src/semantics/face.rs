//! Fields that nobody sees, and that a person works through what is drawn for them.

use super::field::{FieldKind, has_own_model, input_type};
use super::{Role, Semantics};
use crate::scene::Flag;
use crate::sight::Sight;

/// Unseen fields of one scene whose face is looked for.
const MOST_FACES: usize = 256;
/// How far above a field its face may be.
const LEVELS: usize = 4;
/// The least width and height of an editor, in CSS pixels.
const LEAST_EDITOR: (f32, f32) = (60.0, 14.0);
/// A field this thin is a caret at most.
const CARET: f32 = 3.0;
const CHARACTER: f32 = 40.0;

impl Semantics<'_> {
    /// Gives each such field its face. Roles and sights are known by now, and contents are not.
    pub(super) fn find_faces(&mut self) {
        let scene = self.scene;
        let may_have_face = |&node: &usize| {
            self.field(node).is_some()
                && scene.has(node, Flag::Rendered)
                && !scene.has(node, Flag::Invisible)
                && !scene.attribute_is(node, "aria-hidden", "true")
                && (self.takes_keys_unseen(node) || self.is_clipped_slider(node))
        };
        let fields: Vec<_> = (1..scene.len()).filter(may_have_face).take(MOST_FACES).collect();
        for field in fields {
            if self.field(field) == Some(FieldKind::Picked) {
                let is_shown = |&above: &usize| self.sight(above) == Sight::Shown;
                let face = scene.ancestors(field).take(1).find(is_shown);
                self.faces.to_mut().extend(face.map(|face| (field, face)));
            } else if let Some(face) = self.editor_around(field) {
                self.faces.to_mut().insert(field, face);
                for node in scene.subtree(face) {
                    let is_ruler = self.role(node).name == "canvas"
                        && scene.bounds(node).area() < scene.bounds(face).area() / 2.0;
                    if is_ruler {
                        self.meaning_mut(node).role = Role::default();
                    }
                    let is_bare = node == face || self.role(node).is_none();
                    let inherits = node == face || self.is_on_face(scene.parent(node));
                    self.meaning_mut(node).is_on_face = is_bare && inherits;
                }
            }
        }
    }

    fn is_clipped_slider(&self, field: usize) -> bool {
        input_type(self.scene, field) == "range"
            && matches!(self.sight(field), Sight::Clipped | Sight::Hidden)
    }

    fn takes_keys_unseen(&self, field: usize) -> bool {
        let scene = self.scene;
        let (own, parent) = (scene.record(field), scene.record(scene.parent(field)));
        let is_unseen = match self.sight(field) {
            Sight::Shown => {
                !own.bounds.is_at_least(CARET, CARET) || own.paint_order < parent.paint_order
            }
            Sight::Transparent => own.bounds.width() < CHARACTER,
            _ => true,
        };
        (scene.tag(field) == "textarea" || has_own_model(scene, field))
            && is_unseen
            && (own.has(Flag::Absolute) || parent.has(Flag::Absolute))
            && (own.has(Flag::Focused) || !scene.attribute_is(field, "tabindex", "-1"))
    }

    /// A trap for robots is hidden likewise, but in a form, where no press would focus it.
    fn editor_around(&self, field: usize) -> Option<usize> {
        let scene = self.scene;
        let is_sizeable =
            |&above: &usize| scene.bounds(above).is_at_least(LEAST_EDITOR.0, LEAST_EDITOR.1);
        let face = scene.ancestors(field).take(LEVELS).find(is_sizeable)?;
        let has_focus = scene.has(field, Flag::Focused);
        let invites_press = |node| {
            scene.has(node, Flag::Listener)
                || scene.has(node, Flag::TextCursor) && self.field(node).is_none()
        };
        let is_foreign_to_editors = |node| {
            matches!(self.role(node).name, "row" | "heading" | "form" | "main")
                || !has_focus
                    && node != field
                    && self.field(node) == Some(FieldKind::Text)
                    && self.sight(node) == Sight::Shown
                    && scene.bounds(node).is_at_least(CHARACTER, CARET)
        };
        let is_editor = self.sight(face) == Sight::Shown
            && !self.is_on_face(face)
            && !matches!(scene.tag(face), "body" | "html")
            && (has_focus
                || scene.subtree(face).chain(scene.ancestors(face).take(1)).any(invites_press))
            && !scene.subtree(face).any(is_foreign_to_editors);
        is_editor.then_some(face)
    }
}

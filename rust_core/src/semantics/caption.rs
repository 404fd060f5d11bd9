//! The words beside a control, and the box around it, which a person takes for its own.

use super::Semantics;
use super::field::FieldKind;
use crate::scene::Flag;
use crate::sight::Sight;

/// Wrappers that may lie between a control and its caption, and between a field and its box.
const CAPTION_LEVELS: usize = 10;
const BOX_LEVELS: usize = 5;
/// Siblings that are passed over on one level: white space, icons, hidden things.
const SIBLINGS: usize = 8;
const CAPTION_NODES: usize = 24;
/// In CSS pixels: how far a caption may be to the side, how far above, and how high a field's box.
const ASIDE: f32 = 320.0;
const ABOVE: f32 = 24.0;
const TALLEST_BOX: f32 = 120.0;

impl Semantics<'_> {
    /// For a control that takes a value, or a bare shape. A button's neighbour is not its name.
    pub fn caption(&self, control: usize) -> Option<usize> {
        let scene = self.scene;
        match self.role(control).name {
            "checkbox" | "radio" | "switch" => {
                // There it belongs to the whole record, whose words are not its name.
                let is_record = |above| matches!(self.role(above).name, "listitem" | "row");
                if scene.ancestors(control).take(CAPTION_LEVELS).any(is_record) {
                    return None;
                }
                self.beside(control, control, true).or_else(|| self.beside(control, control, false))
            }
            "textbox" | "searchbox" | "combobox" | "listbox" | "slider" | "spinbutton" => {
                let own = self.face(control).or_else(|| self.box_of(control));
                self.beside(control, own.unwrap_or(control), false)
            }
            "" if scene.has(control, Flag::Foreign) => self.words_on(control),
            _ => None,
        }
    }

    /// The nearest words before or after `start`, which is the control or lies around it.
    fn beside(&self, control: usize, start: usize, is_after: bool) -> Option<usize> {
        let scene = self.scene;
        let says_something = |&node: &usize| {
            let content = self.content(node);
            let is_twin = self.role(node) == self.role(control) && self.role(node).name == "slider";
            content.has_text || !is_twin && (content.has_controls || self.is_offered_control(node))
        };
        let mut place = scene.bounds(start);
        for at in std::iter::once(start).chain(scene.ancestors(start)).take(CAPTION_LEVELS) {
            let role = self.role(at).name;
            if at != start && !matches!(role, "" | "cell" | "gridcell") {
                return None;
            }
            let found = match is_after {
                true => scene.later_siblings(at).take(SIBLINGS).find(says_something),
                false => scene.earlier_siblings(at).take(SIBLINGS).find(says_something),
            };
            if scene.bounds(at).height() <= TALLEST_BOX && !scene.bounds(at).is_empty() {
                place = scene.bounds(at);
            }
            let Some(words) = found else { continue };
            // The neighbour may be the whole application, which must not be cited for nothing.
            if !self.may_be_caption(words, role.ends_with("cell")) {
                return None;
            }
            let bounds = scene.bounds(self.relations.cite(words));
            let is_near = if bounds.shares_rows_with(place) {
                (place.left - bounds.right).max(bounds.left - place.right) <= ASIDE
            } else {
                !is_after
                    && bounds.shares_columns_with(place)
                    && (0.0..=ABOVE).contains(&(place.top - bounds.bottom))
            };
            return is_near.then_some(words);
        }
        None
    }

    /// Whatever its words are, and wherever it is.
    fn may_be_caption(&self, words: usize, is_cell: bool) -> bool {
        let (scene, content) = (self.scene, self.content(words));
        // A cell is named by the first of its row, and not by the figure before it.
        let is_other_column = is_cell
            && scene.earlier_siblings(words).take(SIBLINGS).any(|cell| self.content(cell).has_text);
        let is_plain = !content.has_controls && !self.is_control(words) && content.blocks <= 1;
        is_plain && scene.subtree(words).len() <= CAPTION_NODES && !is_other_column
    }

    fn is_offered_control(&self, node: usize) -> bool {
        self.is_control(node) && self.content(node).is_present
    }

    /// The text of a drawing that lies on this shape.
    fn words_on(&self, shape: usize) -> Option<usize> {
        let scene = self.scene;
        let near = scene
            .later_siblings(shape)
            .take(SIBLINGS)
            .chain(scene.earlier_siblings(shape).take(SIBLINGS));
        let mut near = near
            .filter(|&node| self.content(node).has_text)
            .map(|words| self.relations.cite(words));
        near.find(|&words| scene.bounds(shape).contains(scene.bounds(words).centre()))
    }

    /// The box that is drawn for a field which draws none itself, with its value, chips and arrow.
    pub fn box_of(&self, field: usize) -> Option<usize> {
        let scene = self.scene;
        let is_bare =
            self.sight(field) == Sight::Transparent || scene.record(field).ground.alpha == 0;
        if self.field(field) != Some(FieldKind::Text) || !is_bare {
            return None;
        }
        let is_box = |&above: &usize| {
            scene.record(above).ground.alpha > 0
                || scene.has(above, Flag::Listener)
                || scene.has(above, Flag::Pointer) && !scene.has(scene.parent(above), Flag::Pointer)
        };
        let found = scene.ancestors(field).take(BOX_LEVELS).find(is_box)?;
        let is_other_field =
            |node| node != field && self.field(node).is_some() && self.content(node).is_present;
        let is_alone = scene.bounds(found).height() <= TALLEST_BOX
            && !scene.subtree(found).take(BOX_LEVELS * CAPTION_NODES).any(is_other_field);
        is_alone.then_some(found)
    }

    /// The hidden select, if any, in whose place this widget is drawn.
    pub(super) fn replaced_select(&self, widget: usize) -> Option<usize> {
        let scene = self.scene;
        let matters = |&node: &usize| scene.tag(node) == "select" || self.content(node).is_present;
        let mut around = std::iter::once(widget).chain(scene.ancestors(widget)).take(BOX_LEVELS);
        let before =
            around.find_map(|at| scene.earlier_siblings(at).take(SIBLINGS).find(matters))?;
        (scene.tag(before) == "select" && !self.content(before).is_present).then_some(before)
    }
}

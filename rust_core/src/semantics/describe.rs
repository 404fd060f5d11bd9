//! An element's states, value and actions, as a node of the tree has them.

use super::field::{self, FieldKind, input_type};
use super::{Semantics, Traits};
use crate::limits;
use crate::scene::Flag;
use crate::text::excerpt;
use crate::wire::{Action, Checked, Node, SelectOption};

const CURRENT: [&str; 6] = ["true", "page", "step", "location", "date", "time"];
const SORTED: [&str; 3] = ["ascending", "descending", "other"];

impl Semantics<'_> {
    /// All but the name, text and children. No secret gets past here.
    pub fn describe(&self, element: usize) -> Node {
        let scene = self.scene;
        let role = self.role(element);
        let is_control = self.is_control(element);
        let aria = |name| scene.attribute_is(element, name, "true");
        let mut node = build!(Node {
            id: scene.key(element),
            role: role.name.into(),
            checked: self.checked(element),
            expanded: self.expanded(element),
            pressed: self
                .aria_state(element, "aria-pressed")
                .filter(|_| !self.is_partly_pressed(element)),
            current: self.current(element).into(),
            selected: aria("aria-selected"),
            disabled: is_control && self.is_disabled(element),
            inert: is_control && self.is_inert(element),
            focused: scene.has(element, Flag::Focused) && role.name != "iframe",
            modal: scene.has(element, Flag::Modal) || aria("aria-modal"),
            level: self.level(element),
            scroll: self.scroll(element),
            multiple: aria("aria-multiselectable"),
        });
        if is_control {
            node.readonly = field::is_readonly(scene, element, self.field(element));
            node.required = aria("aria-required");
            node.placeholder = self.short_attribute(element, &["placeholder", "aria-placeholder"]);
            node.invalid = if aria("aria-invalid") { "invalid".into() } else { String::new() };
        }
        if role.is(Traits::CELL) {
            node.sort = self.keyword(element, "aria-sort", &SORTED).unwrap_or_default().into();
            node.col_span = self.span(element, ["colspan", "aria-colspan"]);
            node.row_span = self.span(element, ["rowspan", "aria-rowspan"]);
        }
        if role.is(Traits::RANGE) {
            node.value =
                self.short_attribute(element, &["aria-valuetext", "aria-valuenow", "value"]);
            node.min = self.short_attribute(element, &["aria-valuemin", "min"]);
            node.max = self.short_attribute(element, &["aria-valuemax", "max"]);
        }
        if let Some(kind) = self.field(element) {
            self.describe_field(element, kind, &mut node);
        }
        if !self.is_disabled(element) && !self.is_inert(element) {
            node.actions = self.actions(element, &node);
        }
        node
    }

    pub fn current(&self, element: usize) -> &'static str {
        match self.aria_state(element, "aria-current") {
            Some(true) => self.keyword(element, "aria-current", &CURRENT).unwrap_or("true"),
            _ => "",
        }
    }

    fn keyword(&self, element: usize, name: &str, known: &[&'static str]) -> Option<&'static str> {
        let value = self.scene.filled_attribute(element, name)?;
        known.iter().copied().find(|keyword| keyword.eq_ignore_ascii_case(value))
    }

    /// A cell cannot reach past the rows of its group, and zero means all of them.
    fn span(&self, cell: usize, names: [&str; 2]) -> Option<u16> {
        const MOST: usize = 1_000;
        let scene = self.scene;
        let claimed: usize =
            names.iter().find_map(|name| scene.filled_attribute(cell, name))?.parse().ok()?;
        let span = if names[0] == "rowspan" && claimed != 1 && scene.tag(scene.parent(cell)) == "tr"
        {
            let below = scene
                .later_siblings(scene.parent(cell))
                .filter(|&row| scene.has(row, Flag::Rendered) && !scene.has(row, Flag::Text));
            1 + below.take(claimed.wrapping_sub(1).min(MOST)).count()
        } else {
            claimed
        };
        (span > 1).then_some(span.min(MOST) as u16)
    }

    /// `pressed` is a boolean on the wire, so `checked` says this.
    fn is_partly_pressed(&self, element: usize) -> bool {
        self.scene.attribute_is(element, "aria-pressed", "mixed")
    }

    pub fn checked(&self, element: usize) -> Option<Checked> {
        let scene = self.scene;
        match self.field(element) {
            Some(FieldKind::Checkbox) if scene.has(element, Flag::Indeterminate) => {
                Some(Checked::Mixed)
            }
            // A drawn switch may cancel every click of its input, and keep the state itself.
            Some(FieldKind::Checkbox)
                if self.role(element).name == "switch"
                    && scene.attribute_is(element, "aria-checked", "true") =>
            {
                Some(Checked::Is(true))
            }
            Some(FieldKind::Checkbox | FieldKind::Radio) => {
                Some(Checked::Is(scene.has(element, Flag::Checked)))
            }
            _ if scene.attribute_is(element, "aria-checked", "mixed")
                || self.is_partly_pressed(element) =>
            {
                Some(Checked::Mixed)
            }
            _ => self
                .aria_state(element, "aria-checked")
                .or(self.role(element).is(Traits::CHECKABLE).then_some(false))
                .map(Checked::Is),
        }
    }

    fn describe_field(&self, element: usize, kind: FieldKind, node: &mut Node) {
        let scene = self.scene;
        let is_secret = self.is_secret(element);
        node.value = self.value(element, kind);
        node.step = self.short_attribute(element, &["step"]);
        node.required |= scene.has_attribute(element, "required");
        node.multiple = matches!(kind, FieldKind::Select | FieldKind::File)
            && scene.has_attribute(element, "multiple");
        if let Some(message) = scene.filled_attribute(element, ":invalid") {
            // A validation message may quote the value.
            node.invalid = if is_secret && !node.value.is_empty() {
                "invalid".into()
            } else {
                excerpt(message, limits::NAME)
            };
        }
        match input_type(scene, element) {
            "" | "text" | "search" | "checkbox" | "radio" | "button" | "submit" | "image" => {}
            telling => node.input_type = telling.into(),
        }
        match kind {
            FieldKind::Text => {
                node.max_length = scene
                    .filled_attribute(element, "maxlength")
                    .and_then(|length| length.parse().ok());
                node.options = self.suggestions(element);
            }
            FieldKind::Picked => {
                node.min = self.short_attribute(element, &["min"]);
                node.max = self.short_attribute(element, &["max"]);
                if node.input_type == "range" {
                    let bounds =
                        [(&mut node.min, "0"), (&mut node.max, "100"), (&mut node.step, "1")];
                    for (bound, default) in bounds.into_iter().filter(|(bound, _)| bound.is_empty())
                    {
                        *bound = default.into();
                    }
                }
            }
            FieldKind::Select => {
                // One more than the limit shows the tree that it must say so.
                let options = field::listed_options(scene, element).take(limits::OPTIONS + 1);
                node.options =
                    options.map(|(_, option)| option).map(self.options_of(element)).collect();
            }
            _ => {}
        }
        if is_secret {
            node.filled = !std::mem::take(&mut node.value).is_empty();
            node.options.iter_mut().for_each(|option| option.selected = false);
        }
    }

    fn suggestions(&self, input: usize) -> Vec<SelectOption> {
        let scene = self.scene;
        let list =
            self.relations.referred_to(input, "list").find(|&list| scene.tag(list) == "datalist");
        let options = list.into_iter().flat_map(|list| field::option_nodes(scene, list));
        let suggest = |option| {
            let SelectOption { text, value, .. } = field::option(scene, option);
            let text = if text.is_empty() { excerpt(&value, limits::NAME) } else { text };
            build!(SelectOption { text, value })
        };
        options.take(limits::OPTIONS + 1).map(suggest).collect()
    }

    /// A slider or a spin button that a script draws, and that keys move.
    pub fn is_drawn_range(&self, element: usize) -> bool {
        self.field(element).is_none()
            && self.role(element).traits.contains(Traits::CONTROL | Traits::RANGE)
    }

    fn actions(&self, element: usize, node: &Node) -> Vec<Action> {
        let role = self.role(element);
        let field = self.field(element);
        let takes_input = field.is_some_and(FieldKind::takes_input) || self.is_drawn_range(element);
        let clicks = match field {
            // Clicking a field matters where it opens something.
            Some(kind) if kind.takes_input() => {
                role.name == "combobox" || node.readonly && self.scene.has(element, Flag::Listener)
            }
            Some(FieldKind::Select | FieldKind::File) => false,
            _ => role.is(Traits::CLICK) || self.is_guessed_clickable(element),
        };
        [
            (Action::Click, clicks),
            (Action::Input, takes_input && !node.readonly),
            (Action::Select, field == Some(FieldKind::Select)),
            (Action::Upload, field == Some(FieldKind::File)),
            (Action::Keydown, self.is_drawn_range(element)),
            (Action::Scroll, node.scroll.is_some()),
            (Action::Drag, self.is_draggable(element)),
        ]
        .into_iter()
        .filter_map(|(action, is_possible)| is_possible.then_some(action))
        .collect()
    }

    fn expanded(&self, element: usize) -> Option<bool> {
        let scene = self.scene;
        let details =
            || scene.ancestors(element).take(2).find(|&above| scene.tag(above) == "details");
        match (scene.tag(element) == "summary").then(details).flatten() {
            Some(details) => Some(scene.has_attribute(details, "open")),
            None => self.aria_state(element, "aria-expanded"),
        }
    }

    fn level(&self, element: usize) -> Option<u32> {
        let claimed =
            self.scene.filled_attribute(element, "aria-level").and_then(|level| level.parse().ok());
        let of_heading = || {
            self.scene
                .tag(element)
                .strip_prefix('h')
                .and_then(|level| level.parse().ok())
                .unwrap_or(2)
        };
        claimed.or_else(|| (self.role(element).name == "heading").then(of_heading))
    }

    fn aria_state(&self, element: usize, name: &str) -> Option<bool> {
        let value =
            self.scene.filled_attribute(element, name).filter(|&value| value != "undefined")?;
        Some(!value.eq_ignore_ascii_case("false"))
    }

    fn short_attribute(&self, element: usize, names: &[&str]) -> String {
        let value = names.iter().find_map(|name| self.scene.filled_attribute(element, name));
        value.map(|value| excerpt(value, limits::NAME)).unwrap_or_default()
    }
}

//! Native form controls and editors: their kinds and values.

use super::editor;
use crate::limits;
use crate::scene::{Flag, Scene};
use crate::text::{Spacing, start_of};
use crate::wire::SelectOption;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// An input or textarea that is typed into.
    Text,
    /// An input whose value is picked and has a fixed format: dates, times, range and colour.
    Picked,
    /// The outermost element of editable content.
    Editor,
    Checkbox,
    Radio,
    Button,
    File,
    Select,
}

/// An input's type in lower case; empty for other elements.
pub fn input_type(scene: &Scene, node: usize) -> &'static str {
    const TYPES: &[&str] = &[
        "checkbox",
        "radio",
        "hidden",
        "submit",
        "button",
        "reset",
        "image",
        "file",
        "password",
        "email",
        "search",
        "tel",
        "url",
        "number",
        "date",
        "time",
        "datetime-local",
        "month",
        "week",
        "range",
        "color",
    ];
    if scene.tag(node) != "input" {
        return "";
    }
    let claimed = scene.attribute(node, "type").unwrap_or_default();
    TYPES.iter().find(|known| known.eq_ignore_ascii_case(claimed)).unwrap_or(&"text")
}

impl FieldKind {
    pub fn of(scene: &Scene, node: usize) -> Option<Self> {
        match scene.tag(node) {
            "input" => match input_type(scene, node) {
                "hidden" => None,
                "checkbox" => Some(Self::Checkbox),
                "radio" => Some(Self::Radio),
                "submit" | "button" | "reset" | "image" => Some(Self::Button),
                "file" => Some(Self::File),
                "date" | "time" | "datetime-local" | "month" | "week" | "range" | "color" => {
                    Some(Self::Picked)
                }
                _ => Some(Self::Text),
            },
            "textarea" => Some(Self::Text),
            "select" => Some(Self::Select),
            "html" => None,
            _ if !scene.has(node, Flag::Editable) => None,
            tag => (tag == "body" || !scene.has(scene.parent(node), Flag::Editable))
                .then_some(Self::Editor),
        }
    }

    pub fn role(self, scene: &Scene, node: usize) -> &'static str {
        let size =
            || scene.filled_attribute(node, "size").and_then(|size| size.parse::<u32>().ok());
        match (self, input_type(scene, node)) {
            (Self::Checkbox, _) => "checkbox",
            (Self::Radio, _) => "radio",
            (Self::Button | Self::File, _) => "button",
            (Self::Select, _) if scene.has_attribute(node, "multiple") || size() > Some(1) => {
                "listbox"
            }
            (Self::Select, _) => "combobox",
            (_, "search") => "searchbox",
            (_, "number") => "spinbutton",
            (_, "range") => "slider",
            _ => "textbox",
        }
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio)
    }

    pub fn takes_input(self) -> bool {
        matches!(self, Self::Text | Self::Picked | Self::Editor)
    }
}

/// Whether it is an editor with an `EditContext`, whose text a script keeps and draws.
pub fn has_own_model(scene: &Scene, node: usize) -> bool {
    FieldKind::of(scene, node) == Some(FieldKind::Editor)
        && scene.tag(node) != "body"
        && !scene.has_attribute(node, "contenteditable")
}

pub fn is_readonly(scene: &Scene, node: usize, kind: Option<FieldKind>) -> bool {
    let obeys_readonly = matches!(kind, Some(FieldKind::Text | FieldKind::Picked))
        && !matches!(input_type(scene, node), "range" | "color");
    obeys_readonly && scene.has_attribute(node, "readonly")
        || scene.attribute_is(node, "aria-readonly", "true")
}

pub fn spacing(scene: &Scene, text: usize) -> Spacing {
    Spacing {
        keeps_spaces: scene.has(text, Flag::KeepsSpaces),
        keeps_breaks: scene.has(text, Flag::KeepsBreaks),
        keeps_fixed_spaces: false,
    }
}

/// The live value, a secret included.
pub fn value(scene: &Scene, node: usize, kind: FieldKind) -> String {
    match kind {
        FieldKind::Text | FieldKind::Picked | FieldKind::File => scene.value(node).to_owned(),
        FieldKind::Editor => editor::plain_text(scene, node),
        FieldKind::Select => {
            selected_options(scene, node).next().map(|option| option.value).unwrap_or_default()
        }
        FieldKind::Checkbox | FieldKind::Radio | FieldKind::Button => String::new(),
    }
}

/// A select's options in the DOM's order.
pub fn option_nodes(scene: &Scene, select: usize) -> impl Iterator<Item = usize> {
    scene.subtree(select).filter(|&node| scene.tag(node) == "option")
}

/// The places among `option_nodes` of those that a person is shown. A hidden one shows while it is chosen.
pub fn listed_options(scene: &Scene, select: usize) -> impl Iterator<Item = (usize, usize)> {
    let options = option_nodes(scene, select).enumerate();
    options.filter(|&(_, node)| !is_hidden_option(scene, node) || scene.has(node, Flag::Checked))
}

fn is_hidden_option(scene: &Scene, node: usize) -> bool {
    let group = scene.parent(node);
    scene.has(node, Flag::Invisible)
        || scene.tag(group) == "optgroup" && scene.has(group, Flag::Invisible)
}

pub fn selected_options(scene: &Scene, select: usize) -> impl Iterator<Item = SelectOption> {
    option_nodes(scene, select)
        .filter(|&node| scene.has(node, Flag::Checked))
        .map(|node| option(scene, node))
}

pub fn option(scene: &Scene, node: usize) -> SelectOption {
    // As `HTMLOptionElement.text`, exactly, since it is also the value where none is given.
    let texts = scene.subtree(node).filter(|&inner| {
        scene.has(inner, Flag::Text) && !scene.tag(scene.parent(inner)).starts_with("::")
    });
    let content: String = texts.map(|text| scene.text(text)).collect();
    let content = content.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let group = Some(scene.parent(node)).filter(|&group| scene.tag(group) == "optgroup");
    let group_label = group.and_then(|group| scene.filled_attribute(group, "label"));
    build!(SelectOption {
        group: start_of(group_label.unwrap_or_default(), limits::NAME).to_owned(),
        text: start_of(scene.filled_attribute(node, "label").unwrap_or(&content), limits::NAME)
            .to_owned(),
        selected: scene.has(node, Flag::Checked),
        disabled: scene.has(node, Flag::Disabled)
            || is_hidden_option(scene, node)
            || group.is_some_and(|group| scene.has(group, Flag::Disabled)),
        value: scene.attribute(node, "value").map_or(content, str::to_owned),
    })
}

//! Which of an element's words go in `text`, and which in `label`, so that none is said twice.

use crate::scene::Flag;
use crate::semantics::field::FieldKind;
use crate::semantics::{Semantics, Source, Traits};
use crate::text::{excerpt, holds, holds_in_order};
use crate::wire::{Action, Node};

/// How much of its first text identifies a control that keeps its children.
const IDENTIFYING_BYTES: usize = 80;
/// Nodes of such a control that are searched for it.
const SEARCHED: usize = 48;

/// Names a control, or a heading, whose visible text is already in `node`.
pub fn name_control(semantics: &Semantics, element: usize, node: &mut Node) {
    let field = semantics.field(element);
    let role = semantics.role(element);
    let is_named_by_content = match field {
        Some(kind) => kind == FieldKind::Button,
        None => role.is(Traits::NAMED_BY_CONTENT) || semantics.is_guessed_clickable(element),
    };
    let content = semantics.content(element);
    let name = semantics.name(element, is_named_by_content && node.children.is_empty());
    // A tile's or heading's unseen words stay out, as they do from any other text.
    let takes_unseen_words = role.is(Traits::CONTROL) || !content.has_text;
    match name.source {
        Source::Content
            if takes_unseen_words
                && holds_in_order(&name.text, &node.text)
                && !holds(&node.text, &name.text) =>
        {
            node.text = name.text;
        }
        Source::Content | Source::None => {}
        // A label that floats in the box is not a part of the value.
        _ if role.name == "combobox" && node.text.starts_with(&format!("{} ", name.text)) => {
            node.text.drain(..=name.text.len());
            node.label = name.text;
        }
        _ if holds(&node.text, &name.text) => {}
        _ if node.text.is_empty()
            && node.children.is_empty()
            && is_named_by_content
            && node.checked.is_none() =>
        {
            node.text = name.text;
        }
        Source::Tooltip
            if role.name != "combobox"
                && node.text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some() => {}
        // A row is known by its texts, and its tooltip tells more about it.
        Source::Tooltip if semantics.is_item(element) => {}
        _ => node.label = name.text,
    }
    // Markers and thumbnails often share one `alt`, and a sign says little, so tooltips tell them apart.
    let says_little = semantics.scene.tag(element) == "img"
        || is_named_by_content && semantics.is_control(element) && is_sign(&node.text);
    let tooltip = (says_little && node.label.is_empty()).then(|| semantics.tooltip(element));
    if let Some(tooltip) = tooltip.flatten().filter(|tooltip| !holds(&node.text, tooltip)) {
        node.label = excerpt(tooltip, IDENTIFYING_BYTES);
    }
    // A widget's text is its value.
    let is_named = match role.name {
        "combobox" | "slider" | "spinbutton" => {
            !node.label.is_empty() || !node.placeholder.is_empty()
        }
        _ => !node.name().is_empty(),
    };
    if !is_named && semantics.is_control(element) && !semantics.is_item(element) {
        node.label = caption(semantics, element)
            .or_else(|| node.text.is_empty().then(|| clue(semantics, element, node)).flatten())
            .unwrap_or_default();
    }
    // The first clients show no values, and what such an editor draws used to be text to them.
    if semantics.face(element).is_some() && field != Some(FieldKind::Picked) {
        node.text.clone_from(&node.value);
        if node.label.is_empty() {
            node.label = "editor".into();
        }
    }
}

/// Symbols, or a letter that serves as one. A number speaks for itself.
fn is_sign(text: &str) -> bool {
    let mut readable = text.chars().filter(|c| c.is_alphanumeric());
    !text.is_empty() && readable.next().is_none_or(char::is_alphabetic) && readable.next().is_none()
}

fn caption(semantics: &Semantics, control: usize) -> Option<String> {
    let words = semantics.words_of(semantics.caption(control)?, control);
    (words.len() <= IDENTIFYING_BYTES && words.contains(char::is_alphabetic)).then_some(words)
}

/// A control's first text or, if it shows nothing else, a hint.
fn clue(semantics: &Semantics, element: usize, node: &Node) -> Option<String> {
    let scene = semantics.scene;
    let texts = || node.descendants().map(|inner| &inner.text).filter(|text| !text.is_empty());
    // Words that are drawn come before an icon's name.
    let is_drawn = |&text: &usize| scene.has(text, Flag::Text) && semantics.content(text).has_text;
    let drawn = scene.subtree(element).take(SEARCHED).find(is_drawn).map(|text| scene.text(text));
    let first_text = texts()
        .take(SEARCHED)
        .find(|text| drawn.is_some_and(|drawn| holds(text, drawn)))
        .or_else(|| texts().next());
    let words = first_text.map(|text| excerpt(text, IDENTIFYING_BYTES));
    let holds_field =
        node.children.iter().any(|child| child.actions.contains(&Action::Input) || child.readonly);
    words.or_else(|| semantics.hint(element).filter(|_| !holds_field))
}

/// Names a picture: an image, a frame, a canvas, a video.
pub fn name_picture(semantics: &Semantics, element: usize, node: &mut Node) {
    let scene = semantics.scene;
    // An empty `alt` says that the image is decoration.
    if node.label.is_empty() && scene.tag(element) == "img" && !scene.has_attribute(element, "alt")
    {
        node.label = semantics.icon_hint(element).unwrap_or_default();
    }
}

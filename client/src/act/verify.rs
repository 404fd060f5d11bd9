//! Judging an action by the page before and after it.

use std::collections::HashSet;
use std::path::Path;

use super::Postcondition::{self, *};
use super::same;
use crate::secrets::MASK;
use crate::text::{clip, fold, quote};
use crate::tree::{folded_words, is_drawn_editor, is_field};
use crate::wire::{Action, ActionParams, Checked, Effect, EffectKind, Node, SelectOption};

/// `before` and `after` are whole trees.
pub(crate) fn postcondition(
    action: &ActionParams,
    before: &Node,
    after: &Node,
    effects: &[Effect],
) -> Postcondition {
    let (Some(old), Some(new)) = (before.find(action.id), after.find(action.id)) else {
        return Unverifiable;
    };
    let has =
        |wanted: &dyn Fn(&EffectKind) -> bool| effects.iter().any(|effect| wanted(&effect.kind));
    let changed = has(
        &|kind| matches!(kind, EffectKind::ValueChanged { node_id, .. } if *node_id == action.id),
    );
    let missed = if changed { Differs } else { Unchanged };
    let text = action.text.as_deref().unwrap_or_default();
    match action.action {
        Action::Input | Action::Type if new.filled && !text.is_empty() => Unverifiable,
        Action::Input | Action::Type | Action::Replace
            if new.value.contains(MASK) && !text.contains(MASK) =>
        {
            Unverifiable
        }
        Action::Input if !new.filled && same::holds_text(new, text) => Verified,
        Action::Input if new.role == "slider" && same::holds_nearest_step(new, text) => Verified,
        Action::Input if is_cut_from(&new.value, text) || shows_part(new, text) => Unverifiable,
        Action::Input => missed,
        Action::Type if text.contains(['\n', '\t']) || !old.actions.contains(&Action::Input) => {
            Unverifiable
        }
        Action::Type if changed && new.value.contains(text) => Verified,
        // Typing is for masks, which rewrite what they are given.
        Action::Type if changed => Unverifiable,
        Action::Type => Unchanged,
        Action::Replace if holds_replacement(old, new, action) => Verified,
        // A script may format the new words, or draw other lines.
        Action::Replace if changed && (is_drawn_editor(new) || new.filled) => Unverifiable,
        Action::Replace => missed,
        Action::Select if new.filled => Unverifiable,
        Action::Select if holds_choice(old, new, action) => Verified,
        Action::Select => missed,
        // A point may lie on something inside the node, and a held key asks for something else.
        Action::Click if action.x.is_some() || !action.modifiers.is_empty() => Unverifiable,
        Action::Click if opens_submenu(new, before, after) => Unverifiable,
        Action::Click => after_click(old, new, after),
        Action::Focus if new.focused => Verified,
        Action::Scroll if has(&|kind| matches!(kind, EffectKind::Scrolled { .. })) => Verified,
        Action::Scroll if old.scroll != new.scroll => Verified,
        // A script may answer the wheel in any way.
        Action::Scroll if has(&|kind| matches!(kind, EffectKind::SamePageMutation { .. })) => {
            Unverifiable
        }
        Action::Scroll if action.x.is_some() || !action.modifiers.is_empty() => Unverifiable,
        Action::Scroll if action.delta_x.or(action.delta_y).is_some() => Unchanged,
        Action::Upload if holds_files(new, action) => Verified,
        _ => Unverifiable,
    }
}

fn holds_replacement(old: &Node, new: &Node, action: &ActionParams) -> bool {
    let [words, others] =
        [&action.text, &action.value].map(|own| own.as_deref().unwrap_or_default());
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let wanted = old.value.replace('\u{a0}', " ").replacen(words, others, 1);
    plain(&new.value) == plain(&wanted) && (new.value != old.value || words == others)
}

/// The host cuts a very long value.
fn is_cut_from(value: &str, text: &str) -> bool {
    value.strip_suffix('…').is_some_and(|start| text.starts_with(start))
}

/// An editor draws only the lines that are in view, and a terminal draws more than the input.
fn shows_part(editor: &Node, text: &str) -> bool {
    let (drawn, text) = (fold(&editor.value), fold(text));
    is_drawn_editor(editor) && !drawn.is_empty() && (text.contains(&drawn) || drawn.contains(&text))
}

fn opens_submenu(item: &Node, before: &Node, after: &Node) -> bool {
    let is_item = |node: &&Node| node.role.starts_with("menuitem");
    let old: HashSet<_> = before.descendants().filter(is_item).map(|node| node.name()).collect();
    is_item(&item) && after.descendants().filter(is_item).any(|node| !old.contains(node.name()))
}

fn holds_choice(old: &Node, select: &Node, action: &ActionParams) -> bool {
    let wanted: Vec<_> = action.value.iter().chain(action.values.iter().flatten()).collect();
    let held: Vec<_> = select
        .options
        .iter()
        .filter(|option| option.selected)
        .map(|option| &option.value)
        .collect();
    // Among options with one value, only the text tells. Their places may have shifted since.
    let is_held = |meant: &SelectOption| {
        let alike = || select.options.iter().filter(|option| option.value == meant.value);
        let is_meant =
            |option: &SelectOption| same::unticked(&option.text) == same::unticked(&meant.text);
        !alike().any(is_meant) || alike().any(|option| option.selected && is_meant(option))
    };
    let mut meant = action.indices.iter().flatten().filter_map(|&at| old.options.get(at as usize));
    held.iter().all(|value| wanted.contains(value))
        && wanted.iter().all(|value| held.contains(value))
        && meant.all(is_held)
}

fn holds_files(input: &Node, action: &ActionParams) -> bool {
    let mut names =
        action.files.iter().flatten().filter_map(|file| Path::new(file).file_name()?.to_str());
    names.all(|name| input.value.contains(name))
}

fn after_click(old: &Node, new: &Node, tree: &Node) -> Postcondition {
    let state = |node: &Node| (node.checked, node.pressed, node.expanded, node.selected);
    let is_one_of_many = matches!(&*new.role, "radio" | "menuitemradio" | "tab" | "option");
    let is_chosen = new.selected || new.checked == Some(Checked::Is(true));
    // A page that marks no tab as selected says nothing by not marking this one.
    let marks_choice = || tree.descendants().any(|other| other.role == new.role && other.selected);
    if state(old) != state(new) || is_one_of_many && is_chosen {
        Verified
    } else if new.checked.is_some()
        || new.pressed.is_some()
        || new.expanded.is_some() && new.role == "button"
        || is_one_of_many && marks_choice()
    {
        Unchanged
    } else {
        Unverifiable
    }
}

/// What a look at the page's changes could miss: text that has gone again, and the complaint of
/// the field that a stopped submit has focused.
pub(crate) fn messages(effects: &[Effect], after: &Node) -> Vec<String> {
    let added = effects.iter().flat_map(|effect| match &effect.kind {
        EffectKind::SamePageMutation { added, .. } => &added[..],
        _ => &[],
    });
    let shown = std::cell::LazyCell::new(|| folded_words(after.descendants()).replace(' ', ""));
    // Most are still some node's very text, and then the whole page need not be folded.
    let has_gone = |text: &&String| {
        after.descendants().all(|node| node.text != **text)
            && !shown.contains(&fold(text.trim_end_matches('…')).replace(' ', ""))
    };
    let gone = added.filter(has_gone).map(|text| format!("briefly showed {}", quote(text)));

    let may_submit = effects.iter().any(|effect| {
        matches!(effect.action, Action::Click | Action::InputSubmit | Action::Keydown)
    });
    let invalid =
        after.descendants().filter(|node| may_submit && node.focused && !node.invalid.is_empty());
    gone.chain(
        invalid
            .map(|field| format!("{} is invalid: {}", quote(field.name()), quote(&field.invalid))),
    )
    .collect()
}

/// Where the focus went, if that is news. A click gives it to what it hits, even a dead button.
pub(crate) fn focus(effects: &[Effect], after: &Node) -> Option<String> {
    effects.iter().find_map(|effect| {
        let EffectKind::FocusChanged { focused_id, .. } = effect.kind else { return None };
        let is_click =
            matches!(effect.action, Action::Click | Action::DoubleClick | Action::RightClick);
        let Some(node) = after.find(focused_id).filter(|node| node.id != after.id) else {
            return (!is_click).then(|| "the focus left".to_owned());
        };
        // Keys go to a node by way of its focus.
        let is_on_the_way =
            effect.action != Action::Focus && node.find(effect.target_node_id).is_some();
        (is_field(node) || !is_on_the_way).then(|| match node.name() {
            "" => format!("the focus is on {focused_id}"),
            name => format!("the focus is on {focused_id} {}", quote(&clip(name, 60))),
        })
    })
}

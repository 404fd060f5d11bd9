//! The bracket that stands for a control or a container: `[12 textbox "Email"="a@b" required]`.

use std::fmt::Write;

use crate::text::{clip, escape_into, fold, quote_into};
use crate::tree::{CONTROL_ROLES, is_control, is_drawn_editor, is_select};
use crate::wire::{Action, Checked, Node, Scroll, SelectOption};

/// A read of the select itself lists them all.
const OPTIONS_LISTED: usize = 50;
/// Of a select with more options than this, a search lists only those that it matched.
const FEW_OPTIONS: usize = 8;
/// Such a limit is a database's, and an input that passes it is reported.
const AMPLE_LENGTH: u32 = 250;
/// A longer label on something that has words of its own is a tooltip, and is cut.
const TOOLTIP_CHARS: usize = 60;
const TOOLTIP_KEPT: usize = 24;

/// Whether a node has something to say besides its text.
pub(super) fn is_tagged(node: &Node) -> bool {
    let is_plain = matches!(
        &*node.role,
        "" | "document"
            | "heading"
            | "list"
            | "listitem"
            | "group"
            | "article"
            | "figure"
            | "blockquote"
            | "math"
            | "row"
            | "cell"
            | "gridcell"
            | "columnheader"
            | "rowheader"
    );
    let scrolls = node.scroll.is_some() && node.role != "document";
    let is_labelled = !node.label.is_empty() && node.label != node.text;
    !is_plain
        || is_control(node)
        || is_labelled
        || scrolls
        || node.selected
        || node.modal
        || node.expanded.is_some()
        || !node.current.is_empty()
}

/// A grid's cell takes clicks and keys whether or not a listener shows it, so all it needs is its id.
pub(super) fn is_bare_cell(node: &Node) -> bool {
    if node.role != "gridcell" || !node.children.is_empty() || !node.label.is_empty() {
        return false;
    }
    let mut details = String::new();
    write_value(&mut details, node);
    write_state(&mut details, node);
    // That would be said of every cell, and an edit is refused with it.
    matches!(&*details, "" | " readonly") && node.options.is_empty()
}

/// Writes the tag. A control's text is its name, and goes inside. `sought` is a search's folded text.
pub(super) fn write(out: &mut String, node: &Node, sought: Option<&str>) {
    let is_control = is_control(node);
    let mut details = String::new();
    write_value(&mut details, node);
    write_state(&mut details, node);
    write_options(&mut details, node, sought);

    out.push('[');
    // A picture without a name is there to be looked at, which takes an id.
    let has_id = node.id != 0 && (is_control || node.role != "img" || node.name().is_empty());
    if has_id {
        _ = write!(out, "{}", node.id);
    }
    if node.role == "link" && details.is_empty() && node.label.is_empty() != node.text.is_empty() {
        out.push(':');
        escape_into(out, node.name(), &[']', '\\']);
    } else {
        out.push_str(if has_id { " " } else { "" });
        out.push_str(kind(node));
        let text = if is_control && node.text != node.label && !is_drawn_editor(node) {
            &*node.text
        } else {
            ""
        };
        let has_own_words =
            !text.is_empty() || node.children.iter().any(|own| !own.text.is_empty());
        let is_tooltip =
            kind(node) == "click" && has_own_words && node.label.chars().count() > TOOLTIP_CHARS;
        let label = clip(&node.label, if is_tooltip { TOOLTIP_KEPT } else { usize::MAX });
        for name in [&*label, text].into_iter().filter(|name| !name.is_empty()) {
            out.push(' ');
            quote_into(out, name);
        }
        out.push_str(&details);
    }
    out.push(']');
}

pub(super) fn kind(node: &Node) -> &str {
    let offers = |action| node.actions.contains(&action);
    match &*node.role {
        _ if is_select(node) => "select",
        _ if offers(Action::Upload) => "upload",
        "" | "cell" | "gridcell" | "listitem" | "group" | "heading" if offers(Action::Click) => {
            "click"
        }
        "" => "group",
        "navigation" => "nav",
        "banner" => "header",
        "contentinfo" => "footer",
        "complementary" => "aside",
        role if role.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') => role,
        _ => "group",
    }
}

fn write_value(out: &mut String, node: &Node) {
    let chosen = node.options.iter().filter(|option| option.selected).map(|option| &option.text);
    let typed = (!is_select(node) && !node.value.is_empty()).then_some(&node.value);
    for (n, value) in chosen.chain(typed).enumerate() {
        out.push(if n == 0 { '=' } else { ',' });
        quote_into(out, value);
    }
    if node.value.is_empty() && node.placeholder != node.label {
        write_quoted(out, "hint", &node.placeholder);
    }
}

fn write_state(out: &mut String, node: &Node) {
    let clicks_by_role = kind(node) == "click" || CONTROL_ROLES.contains(&&*node.role);
    let flags = [
        ("clickable", node.actions.contains(&Action::Click) && !clicks_by_role),
        ("draggable", node.actions.contains(&Action::Drag)),
        ("filled", node.filled),
        ("checked", node.checked == Some(Checked::Is(true))),
        ("mixed", node.checked == Some(Checked::Mixed)),
        ("expanded", node.expanded == Some(true)),
        ("collapsed", node.expanded == Some(false)),
        ("pressed", node.pressed == Some(true)),
        ("unpressed", node.pressed == Some(false)),
        ("selected", node.selected),
        ("current", !node.current.is_empty()),
        ("multiple", node.multiple),
        ("disabled", node.disabled),
        ("readonly", node.readonly),
        ("required", node.required),
        ("modal", node.modal),
        ("inert", node.inert),
    ];
    if !matches!(&*node.input_type, "" | "file") {
        out.push(' ');
        escape_into(out, &node.input_type, &[']', '"', '\\']);
    }
    flags.iter().filter(|(_, is_set)| *is_set).for_each(|(flag, _)| out.extend([" ", flag]));
    for (name, bound) in [("min", &node.min), ("max", &node.max)] {
        // So large a bound stands for none.
        if !bound.parse::<f64>().is_ok_and(|bound| bound.abs() > 1e15) {
            write_quoted(out, name, bound);
        }
    }
    write_quoted(out, "step", if node.step == "1" { "" } else { &node.step });
    if let Some(length) = node.max_length.filter(|&length| length < AMPLE_LENGTH) {
        _ = write!(out, " maxlength={length}");
    }
    write_quoted(out, "invalid", &node.invalid);
    write_quoted(out, "href", &node.href);
    write_quoted(out, "tab", &node.target_id);
    write_scroll(out, node.scroll);
}

fn write_options(out: &mut String, node: &Node, sought: Option<&str>) {
    if node.options.is_empty() {
        return;
    }
    out.push_str(if is_select(node) { " options" } else { " suggests" });
    let holds = |option: &SelectOption, sought| fold(&option.text).contains(sought);
    // A select that was found by its name lists its options as usual.
    let sought = sought
        .filter(|&sought| node.options.len() > FEW_OPTIONS && !fold(node.name()).contains(sought));
    let wanted = |option: &&SelectOption| sought.is_none_or(|sought| holds(option, sought));
    let (mut listed, mut group) = (0, "");
    for option in node.options.iter().filter(wanted).take(OPTIONS_LISTED) {
        listed += 1;
        if std::mem::replace(&mut group, &option.group) != option.group {
            out.push_str(if listed > 1 { ";" } else { "" });
            if !group.is_empty() {
                out.push_str(" in ");
                quote_into(out, group);
                out.push(':');
            }
        }
        out.push(' ');
        quote_into(out, &option.text);
        out.push_str(if option.disabled { "(disabled)" } else { "" });
    }
    if let more @ 1.. = node.options.len() - listed {
        _ = write!(out, " and {more} more: read this id");
    }
}

pub(super) fn write_scroll(out: &mut String, scroll: Option<Scroll>) {
    let Some(Scroll { x, y, max_x, max_y, .. }) = scroll else { return };
    if max_y > 0 {
        _ = write!(out, " scroll={y}/{max_y}");
    }
    if max_x > 0 {
        _ = write!(out, " scrollx={x}/{max_x}");
    }
}

fn write_quoted(out: &mut String, name: &str, value: &str) {
    if !value.is_empty() {
        out.extend([" ", name, "="]);
        quote_into(out, value);
    }
}

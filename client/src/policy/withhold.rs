//! Taking the values of fields out of whatever carries them.

use std::collections::HashMap;

use crate::text::has_phrase;
use crate::tree::{for_each_mut, is_control};
use crate::wire::{EffectKind, Node, PageContent, SentRequest};

pub(super) fn in_page(page: &mut PageContent) {
    let mut embedded = HashMap::<_, Vec<_>>::new();
    for private in std::mem::take(&mut page.private) {
        embedded.entry(private.id).or_default().push(private.embedded);
    }
    for_each_mut(&mut page.content, &mut |node| {
        in_address(&mut node.href);
        for value in embedded.get(&node.id).into_iter().flatten() {
            for name in [&mut node.label, &mut node.text] {
                // A name may have been cut in the middle of the value.
                let is_cut = |&at: &usize| {
                    name.strip_suffix('…')
                        .is_some_and(|kept| at < kept.len() && value.starts_with(&kept[at..]))
                };
                if let Some(at) = name.char_indices().map(|(at, _)| at).find(is_cut) {
                    name.replace_range(at.., "…");
                }
                *name = name.replace(value, "…");
            }
        }
        if is_control(node) {
            in_control(node);
        }
    });
}

fn in_control(node: &mut Node) {
    if shows_value_as_text(node) {
        let is_words = |own: &Node| !own.descendants().any(is_control);
        node.filled |=
            !std::mem::take(&mut node.text).is_empty() || node.children.iter().any(is_words);
        node.children.retain(|child| !is_words(child));
    }
    node.filled |= !std::mem::take(&mut node.value).is_empty();
    node.options.iter_mut().for_each(|option| option.selected = false);
    // A validation message may quote the value.
    if node.filled && !node.invalid.is_empty() {
        node.invalid = "invalid".into();
    }
}

fn shows_value_as_text(node: &Node) -> bool {
    matches!(&*node.role, "textbox" | "searchbox" | "combobox" | "spinbutton")
}

pub(super) fn in_address(url: &mut String) {
    let fragment = url.find('#').filter(|&at| url[at..].contains('='));
    if let Some(at) = url.find('?').into_iter().chain(fragment).min() {
        url.replace_range(at + 1.., "…");
    }
}

/// A path may hold a value as well as a query can.
pub(super) fn in_request(request: &mut SentRequest) {
    let host = request.url.find("://").map(|at| at + "://".len());
    match host {
        Some(host) if let Some(path) = request.url[host..].find('/') => {
            request.url.replace_range(host + path.., "/…");
        }
        Some(_) => {}
        None => request.url = "…".into(),
    }
}

/// Leaves only its kind, since its message may quote anything.
pub(super) fn in_exception(exception: &mut String) {
    let is_kind =
        |word: &&str| word.ends_with("Error") && word.bytes().all(|b| b.is_ascii_alphabetic());
    let lead = exception.split_once(':').map_or("", |(lead, _)| lead);
    *exception = lead.split(' ').find(is_kind).map_or("…".into(), |kind| format!("{kind}: …"));
}

pub(super) fn in_effect(effect: &mut EffectKind, pages: &[&PageContent]) {
    match effect {
        EffectKind::ValueChanged { before_value, after_value, .. } => {
            (*before_value, *after_value) = (None, None);
        }
        EffectKind::Navigation { before_url, after_url, .. } => {
            in_address(before_url);
            in_address(after_url);
        }
        EffectKind::NewTarget { url, .. } => in_address(url),
        EffectKind::Download { download, .. } => in_address(&mut download.url),
        EffectKind::SamePageMutation { added, removed, .. } => {
            let is_other = |text: &String| !pages.iter().any(|page| may_be_value(text, page));
            added.retain(is_other);
            removed.retain(is_other);
        }
        _ => {}
    }
}

/// Whether an excerpt holds a field's value or its validation message, or is a part of one.
pub(super) fn may_be_value(excerpt: &str, page: &PageContent) -> bool {
    let nodes = || page.content.descendants();
    let complaints = nodes().filter(|node| !node.value.is_empty()).map(|node| &node.invalid);
    let drawn = nodes().filter(|node| shows_value_as_text(node)).flat_map(Node::descendants);
    let embedded = page.private.iter().map(|own| &own.embedded);
    let mut withheld = complaints.chain(drawn.map(|node| &node.text)).chain(embedded);
    withheld.any(|own| {
        !own.is_empty() && (own.contains(excerpt.trim_end_matches('…')) || has_phrase(excerpt, own))
    })
}

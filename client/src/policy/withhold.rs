//! Taking the values of fields out of whatever carries them.

use crate::tree::{for_each_mut, is_control, is_drawn_editor};
use crate::wire::{EffectKind, Node, PageContent, SentRequest};

pub(super) fn in_tree(root: &mut Node) {
    for_each_mut(root, &mut |node| {
        if !is_control(node) {
            return;
        }
        if is_drawn_editor(node) {
            node.text.clear();
        }
        node.filled |= !std::mem::take(&mut node.value).is_empty();
        node.options.iter_mut().for_each(|option| option.selected = false);
        // A validation message may quote the value.
        if node.filled && !node.invalid.is_empty() {
            node.invalid = "invalid".into();
        }
    });
}

pub(super) fn in_address(url: &mut String) {
    if let Some(query) = url.find('?') {
        url.replace_range(query.., "?…");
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
            let nodes = pages.iter().flat_map(|page| page.content.descendants());
            for field in nodes.filter(|node| !node.value.is_empty() && !node.invalid.is_empty()) {
                let is_other = |text: &String| !field.invalid.contains(text.trim_end_matches('…'));
                added.retain(is_other);
                removed.retain(is_other);
            }
        }
        _ => {}
    }
}

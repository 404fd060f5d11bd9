//! Taking the values of fields out of whatever carries them.

use crate::tree::{for_each_mut, is_control};
use crate::wire::{EffectKind, Node, PageContent};

pub(super) fn in_tree(root: &mut Node) {
    for_each_mut(root, &mut |node| {
        if !is_control(node) {
            return;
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

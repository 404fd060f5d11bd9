//! Banned controls: hidden from reads, and refused as targets. The host stops any event that comes to
//! one. Here keys are refused too that a page's script may answer with no such event.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::Policy;
use crate::Result;
use crate::text::fold;
use crate::tree::{Index, for_each_mut, is_control};
use crate::wire::{Action, ActionParams, Ban, Bans, EffectKind, Node, SelectOption};

/// Arrow keys and letters move between these, and may choose them on the way.
const ROVING_ROLES: &[&str] =
    &["radio", "option", "tab", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio"];

pub(super) fn prepare(bans: &[Ban]) -> Bans {
    Bans::new(bans, |text| if text.is_ascii() { text } else { fold(&text) })
}

impl Policy {
    /// For the host, which cannot tell that an accent may be written in two ways.
    pub(crate) fn bans_for_host(&self) -> Vec<Ban> {
        let apart = |words: &str| words.nfd().collect::<String>();
        let both =
            |ban: &Ban| [ban.clone(), Ban::new(apart(&ban.name), ban.near.as_deref().map(apart))];
        let mut bans: Vec<_> = self.bans.iter().flat_map(both).collect();
        bans.dedup();
        bans
    }

    fn banned_options<'a>(
        &self,
        index: &Index<'a>,
        at: usize,
    ) -> impl Iterator<Item = &'a SelectOption> {
        index.nodes[at]
            .options
            .iter()
            .filter(move |option| self.judge.cover_name(&option.text, index, at))
    }

    pub(super) fn hide_banned(&self, root: &mut Node) {
        if self.bans.is_empty() {
            return;
        }
        let index = Index::new(root);
        let (mut nodes, mut options) = (HashSet::new(), HashSet::new());
        for (at, node) in index.nodes.iter().enumerate() {
            if self.judge.cover(&index, at) {
                nodes.insert(node.id);
            }
            options.extend(
                self.banned_options(&index, at).map(|option| (node.id, option.text.clone())),
            );
        }
        for_each_mut(root, &mut |node| {
            node.children.retain(|child| !nodes.contains(&child.id));
            node.options.retain(|option| !options.contains(&(node.id, option.text.clone())));
        });
    }

    pub(super) fn names_banned(&self, text: &str) -> bool {
        self.judge.are_named_in(text)
    }

    /// An excerpt has no context, so it goes if it is a banned name at all.
    pub(super) fn hide_banned_excerpts(&self, effect: &mut EffectKind) {
        if let EffectKind::SamePageMutation { added, removed, .. } = effect {
            let is_allowed = |text: &String| !self.names_banned(text);
            added.retain(is_allowed);
            removed.retain(is_allowed);
        }
    }

    /// Judges an action against the whole, uncensored tree.
    pub(crate) fn check_action(&self, root: &Node, action: &ActionParams) -> Result<()> {
        if matches!(action.action, Action::SelectText | Action::Replace) {
            self.check_search("a search in a field")?;
        }
        if !self.judges_actions() {
            return Ok(());
        }
        let index = Index::new(root);
        let position = |id| index.position(id).ok_or_else(|| crate::act::stale(id));
        let target = position(action.id)?;
        let has_keys =
            matches!(action.action, Action::Keydown | Action::Type | Action::InputSubmit);
        // Keys go to the focused node when their target takes no focus.
        let focused = index.nodes.iter().rposition(|node| node.focused);
        let focused = focused.filter(|_| has_keys && !is_control(index.nodes[target]));

        for at in
            [Some(target), focused, action.to_id.map(position).transpose()?].into_iter().flatten()
        {
            if index.lineage(at).any(|above| self.judge.cover(&index, above)) {
                return Err(self.forbids("bans this control; do the task without it"));
            }
            if has_keys {
                self.check_keys(&index, at, action)?;
            }
        }
        let chosen: Vec<_> = action.value.iter().chain(action.values.iter().flatten()).collect();
        if self.banned_options(&index, target).any(|option| chosen.contains(&&option.value)) {
            return Err(self.forbids("bans this option; do the task without it"));
        }
        let href = &index.nodes[target].href;
        if action.action == Action::Click && href.starts_with("http") {
            self.check_address(href)?;
        }
        Ok(())
    }

    /// Refuses the keys that could reach a banned control from this node.
    fn check_keys(&self, index: &Index, at: usize, action: &ActionParams) -> Result<()> {
        let node = index.nodes[at];
        let key = action.key.as_deref().unwrap_or("Enter").to_lowercase();
        let key = if action.action == Action::Keydown { &key } else { "" };
        let text = action.text.as_deref().unwrap_or_default();
        let banned: Vec<_> =
            (0..index.nodes.len()).filter(|&at| self.judge.cover(index, at)).collect();

        let enters = action.action == Action::InputSubmit
            || [key, text].iter().any(|keys| keys.contains(['\r', '\n']))
            || key.contains("enter")
            || key.contains("return");
        let form_of = |at| {
            index.lineage(at).find(|&above| matches!(&*index.nodes[above].role, "form" | "search"))
        };
        let submits = |&button: &usize| {
            // A button outside every form may still belong to one, by its `form` attribute.
            let is_in_reach = match form_of(at) {
                Some(form) => form_of(button).is_none_or(|other| other == form),
                None => index.context(at).contains(&button),
            };
            is_in_reach && index.nodes[button].role != "link"
        };
        if enters && !matches!(&*node.role, "button" | "link") && banned.iter().any(submits) {
            return Err(self.forbids(
                "bans a control that Enter may press from here; click the button that you mean",
            ));
        }

        let has_shortcut = is_shortcut(key);
        let tabs_away = action.action == Action::Type && text.contains('\t');
        let roves = ROVING_ROLES.contains(&&*node.role)
            || matches!(
                &*node.role,
                "combobox" | "listbox" | "menu" | "menubar" | "tablist" | "tree"
            )
            || node.expanded.is_some();
        let may_rove_onto_banned = self.banned_options(index, at).next().is_some()
            || roves
                && banned.iter().any(|&other| ROVING_ROLES.contains(&&*index.nodes[other].role));
        if (has_shortcut || tabs_away) && !banned.is_empty()
            || may_rove_onto_banned && !matches!(key, "escape" | "tab")
        {
            return Err(self.forbids(
                "bans a control that these keys may reach; click or select what you mean",
            ));
        }
        Ok(())
    }
}

/// Whether a key is held that makes a shortcut of the chord, other than one that edits.
fn is_shortcut(chord: &str) -> bool {
    const EDITING: &[&str] = &["a", "c", "v", "x", "y", "z", "home", "end", "backspace"];
    let (held, key) = chord
        .strip_suffix("++")
        .map(|held| (held, "+"))
        .or(chord.rsplit_once('+'))
        .unwrap_or_default();
    match held {
        "" | "shift" => false,
        "control" | "ctrl" | "meta" | "cmd" | "command" => !EDITING.contains(&key),
        _ => true,
    }
}

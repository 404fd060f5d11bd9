//! Banned controls: hidden from reads, and out of reach of the pointer and the keyboard.

use std::collections::HashSet;

use super::Policy;
use crate::Result;
use crate::text::{bare_name, fold, has_phrase};
use crate::tree::{Index, for_each_mut, is_control, names};
use crate::wire::{Action, ActionParams, EffectKind, Node, SelectOption};

/// Arrow keys and letters move between these, and may choose them on the way.
const ROVING_ROLES: &[&str] =
    &["radio", "option", "tab", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio"];

/// Both phrases are folded.
#[derive(Clone, Debug)]
pub(super) struct Ban {
    pub name: String,
    pub near: Option<String>,
}

impl Policy {
    fn bans_name(&self, name: &str, index: &Index, at: usize) -> bool {
        let name = fold(name);
        self.bans.iter().filter(|ban| has_phrase(&name, &ban.name)).any(|ban| {
            let is_near = |near| has_phrase(&index.folded_words(index.context(at)), near);
            ban.near.as_deref().is_none_or(is_near)
        })
    }

    /// Plain text counts when it is nothing but the name: a listener above may make it a control.
    fn bans_node(&self, index: &Index, at: usize) -> bool {
        let node = index.nodes[at];
        let is_only = |name: &str| self.bans.iter().any(|ban| ban.name == bare_name(name));
        let may_be_control = matches!(&*node.role, "" | "img") && node.children.is_empty();
        names(node)
            .filter(|name| is_control(node) || may_be_control && is_only(name))
            .any(|name| self.bans_name(name, index, at))
    }

    fn banned_options<'a>(
        &self,
        index: &Index<'a>,
        at: usize,
    ) -> impl Iterator<Item = &'a SelectOption> {
        index.nodes[at].options.iter().filter(move |option| self.bans_name(&option.text, index, at))
    }

    pub(super) fn hide_banned(&self, root: &mut Node) {
        if self.bans.is_empty() {
            return;
        }
        let index = Index::new(root);
        let (mut nodes, mut options) = (HashSet::new(), HashSet::new());
        for (at, node) in index.nodes.iter().enumerate() {
            if self.bans_node(&index, at) {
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
        self.bans.iter().any(|ban| has_phrase(&fold(text), &ban.name))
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
            if index.lineage(at).any(|above| self.bans_node(&index, above)) {
                return Err(self.forbids("bans this control; do the task without it"));
            }
            if has_keys {
                self.check_keys(&index, at, action)?;
            }
        }
        // A point reaches whatever is there, and the free end of a drag may be anywhere.
        let goal = action.to_x.map(|_| action.to_id.map_or(Ok(0), position)).transpose()?;
        let mut reached =
            action.x.map(|_| target).into_iter().chain(goal).flat_map(|at| index.subtree(at));
        if reached.any(|at| {
            self.bans_node(&index, at) || self.banned_options(&index, at).next().is_some()
        }) {
            return Err(self.forbids("bans a control that a point may reach; name what you mean"));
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
            (0..index.nodes.len()).filter(|&at| self.bans_node(index, at)).collect();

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

        let has_shortcut =
            key.contains('+') && !key.starts_with("shift+") && !is_editing_chord(key);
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

fn is_editing_chord(key: &str) -> bool {
    let plain = key.strip_prefix("control+").or_else(|| key.strip_prefix("meta+"));
    matches!(plain, Some("a" | "c" | "v" | "x" | "y" | "z" | "home" | "end" | "backspace"))
}

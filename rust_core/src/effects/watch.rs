//! One frame, from just before an action on.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::digest::{Digest, Value};
use super::looks::is_seen;
use crate::action::aim::{self, Aim, Role};
use crate::action::fence::{Fence, Fenced, Terms};
use crate::action::{self, Verdict};
use crate::capture::Capture;
use crate::limits;
use crate::scene::{Caret, Flag, Key, Scene};
use crate::semantics::Semantics;
use crate::text::{excerpt, start_of};
use crate::tree::Builder;
use crate::wire::{ActionParams, ReadParams, Refusal, Selection};

/// Who changed what since the action. A node counts as changed when it is added or removed, or
/// when its text, its attributes or all of its children at once are replaced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise<'a> {
    /// Changed by what the page was already doing. Their subtrees are not compared…
    pub restless: &'a [Key],
    /// …unless they hold one of these, which something else changed.
    pub touched: &'a [Key],
    /// Something other than the page's own doing has changed their inline style.
    pub styled: &'a [Key],
    /// Earlier comparisons were given less than they should have been, so what they saw is void.
    pub is_revised: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ValueChange {
    pub key: Key,
    /// Before and after; `None` for a secret.
    pub values: Option<(String, String)>,
}

/// How a frame differs from what it was before the action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameChanges {
    /// The frame's document node.
    pub root: Key,
    /// Of the tree and the values now, to tell whether a later comparison finds more.
    pub fingerprint: u64,
    pub mutated: bool,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub values: Vec<ValueChange>,
    pub focus_moved: bool,
    /// Where the focus moved to, if that is a node of this frame's tree.
    pub focused: Option<Key>,
    pub scrolled: bool,
    /// A value has changed that is not the target's own.
    pub has_other_values: bool,
    pub restyled: bool,
    pub selection: Option<Selection>,
    /// It shows a sign to wait that it did not show before.
    pub is_busy: bool,
}

pub struct Watch {
    before: Arc<Capture>,
    target: Option<Key>,
    /// For the target and for a drag's goal: the node, and how to aim at it.
    aims: [(Key, Aim); 2],
    fence: Fence,
    /// What earlier comparisons saw, which may have gone again.
    has_mutated: bool,
    has_added: Vec<String>,
}

impl Watch {
    pub fn new(before: Scene) -> Self {
        Self::of(Arc::new(before.into()))
    }

    pub fn of(before: Arc<Capture>) -> Self {
        Self {
            before,
            target: None,
            aims: Default::default(),
            fence: Fence::default(),
            has_mutated: false,
            has_added: Vec::new(),
        }
    }

    pub fn before(&self) -> &Scene {
        &self.before
    }

    /// Checks an action on a node of this frame against the scene before.
    pub fn plan(&mut self, role: Role, key: Key, params: &ActionParams) -> Verdict {
        let Some(node) = self.before.find(key) else { return Verdict::stale() };
        if role == Role::Target {
            self.target = Some(key);
        }
        let semantics = self.before.semantics();
        let (plan, aim) = match action::plan(&semantics, node, role, params) {
            Ok((plan, aim)) => (Ok(plan), aim),
            Err(refusal) => (Err(refusal), Aim::default()),
        };
        self.aims[role as usize] = (key, aim);
        Verdict { label: name(&semantics, node), plan }
    }

    /// The node that has been planned for; zero if none has.
    pub fn node(&self, role: Role) -> Key {
        self.aims[role as usize].0
    }

    pub fn aim(&self, role: Role) -> &Aim {
        &self.aims[role as usize].1
    }

    pub fn fence(&self) -> &Fence {
        &self.fence
    }

    pub fn renew_fence(&mut self, now: &Capture, terms: &Terms) -> Fenced {
        let fenced;
        (self.fence, fenced) = Fence::of(now, terms, self.target);
        fenced
    }

    /// Whether the pointer may go where it hits this flat-tree `path`, innermost first.
    pub fn accepts(&self, role: Role, path: &[Key]) -> bool {
        self.aim(role).accepts(path) && !self.fence.holds(path, true)
    }

    /// The refusal for a node that is behind the one with this flat-tree `path`, innermost first.
    pub fn obscured_by(&self, role: Role, path: &[Key]) -> Refusal {
        if self.fence.holds(path, true) {
            return crate::page::refusal::forbidden();
        }
        let scene = &self.before;
        let Some(hit) = path.iter().take(8).find_map(|&key| scene.find(key)) else {
            return aim::obscured("");
        };
        let semantics = scene.semantics();
        let control = std::iter::once(hit)
            .chain(scene.ancestors(hit))
            .find(|&node| semantics.is_control(node));
        let cover =
            control.unwrap_or(if scene.tag(hit).is_empty() { scene.parent(hit) } else { hit });
        let holds_target = scene
            .find(self.node(role))
            .is_some_and(|target| scene.subtree(cover).contains(&target));
        let tag = excerpt(scene.tag(cover), limits::EXCERPT);
        aim::obscured(&match name(&semantics, cover) {
            _ if holds_target => String::new(),
            name if name.is_empty() => format!("a <{tag}>"),
            name => format!("the <{tag}> {name:?}"),
        })
    }

    /// The engine also compares soon after each change, so that a toast is seen before it goes.
    pub fn compare(&mut self, after: &Capture, noise: Noise) -> FrameChanges {
        let unsettled = self.restless(after, noise);
        if noise.is_revised {
            (self.has_mutated, self.has_added) = (false, Vec::new());
        }
        let (semantics, left_out) = (after.semantics(), subtrees(after, &unsettled));
        let noisy;
        let (before, now) = if unsettled.is_empty() {
            (self.before.digest(), after.digest())
        } else {
            let left_out_before = subtrees(&self.before, &unsettled);
            let before = Digest::of(&self.before.semantics(), &left_out_before);
            noisy = (before, Digest::of(&semantics, &left_out));
            (&noisy.0, &noisy.1)
        };
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        if now.fingerprint != before.fingerprint {
            ((added, removed), self.has_mutated) = (now.words_since(before), true);
        }
        // What is there now comes first, but leaves room for what came and went.
        let gone: Vec<_> =
            self.has_added.drain(..).filter(|words| !added.contains(words)).collect();
        added.truncate(limits::EXCERPTS - gone.len().min(limits::EXCERPTS / 4));
        added.extend(gone.into_iter().take(limits::EXCERPTS - added.len()));
        self.has_added.clone_from(&added);
        let focus_moved = now.has_focus_on != before.has_focus_on;
        let values = value_changes(&before.values, &now.values, self.target);
        let styled: HashSet<Key> = noise.styled.iter().copied().collect();
        let is_styled = |node: usize| {
            styled.contains(&after.key(node))
                && left_out.get(node) != Some(&true)
                && is_seen(&semantics, node)
        };
        let is_disabled = |scene: &Scene| {
            self.target
                .and_then(|key| scene.find(key))
                .is_some_and(|node| scene.has(node, Flag::Disabled))
        };
        let mut hasher = DefaultHasher::new();
        (now.fingerprint, now.values.iter().map(|value| &value.text).collect::<Vec<_>>())
            .hash(&mut hasher);
        FrameChanges {
            root: after.key(0),
            fingerprint: hasher.finish(),
            has_other_values: values.iter().any(|change| Some(change.key) != self.target),
            restyled: now.looks != before.looks
                || !styled.is_empty() && (1..after.len()).any(is_styled),
            selection: selection(self.before.facts().caret, after.facts().caret),
            is_busy: now.busy_signs > before.busy_signs
                || is_disabled(after) && !is_disabled(&self.before),
            mutated: self.has_mutated,
            added,
            removed,
            values,
            focus_moved,
            focused: now.shown_focus.filter(|_| focus_moved),
            scrolled: has_scrolled(&self.before, after),
        }
    }

    /// The restless nodes that hold nothing which the action touched or was aimed at.
    fn restless(&self, after: &Scene, noise: Noise) -> HashSet<Key> {
        let mut restless: HashSet<Key> = noise.restless.iter().copied().collect();
        if restless.is_empty() {
            return restless;
        }
        let touched: HashSet<Key> = noise.touched.iter().copied().collect();
        for scene in [&**self.before, after] {
            let mut holds_touched = vec![false; scene.len()];
            for node in (0..scene.len()).rev() {
                let key = scene.key(node);
                // The target itself may be the one that ticks: a countdown on a button.
                let is_spared = holds_touched[node] || touched.contains(&key);
                if is_spared {
                    restless.remove(&key);
                }
                holds_touched[scene.parent(node)] |= is_spared || Some(key) == self.target;
            }
        }
        restless
    }
}

fn name(semantics: &Semantics, node: usize) -> String {
    let (tree, _) = Builder::new(semantics, &ReadParams::default(), &[]).build(node);
    excerpt(
        tree.descendants()
            .map(|inner| inner.name())
            .find(|name| !name.is_empty())
            .unwrap_or_default(),
        limits::EXCERPT,
    )
}

/// Marks the nodes with these keys, and all below them.
fn subtrees(scene: &Scene, keys: &HashSet<Key>) -> Vec<bool> {
    if keys.is_empty() {
        return Vec::new();
    }
    let mut marked = vec![false; scene.len()];
    for node in 1..scene.len() {
        marked[node] = marked[scene.parent(node)] || keys.contains(&scene.key(node));
    }
    marked
}

/// The target's comes first.
fn value_changes(before: &[Value], after: &[Value], target: Option<Key>) -> Vec<ValueChange> {
    let before: HashMap<Key, &Value> = before.iter().map(|value| (value.key, value)).collect();
    let mut changed: Vec<_> = after
        .iter()
        .filter_map(|new| Some((*before.get(&new.key).filter(|old| old.differs_from(new))?, new)))
        .collect();
    changed.sort_by_key(|(_, new)| Some(new.key) != target);
    let shown = |value: &Value| start_of(&value.text, limits::NODE_TEXT).to_owned();
    let change = |(old, new): (&Value, &Value)| ValueChange {
        key: new.key,
        values: (!old.is_secret && !new.is_secret).then(|| (shown(old), shown(new))),
    };
    changed.into_iter().take(limits::EXCERPTS).map(change).collect()
}

/// A caret that has only gone, with its field's focus, has not moved.
fn selection(before: Caret, after: Caret) -> Option<Selection> {
    match after {
        _ if after == before => None,
        Caret { is_range: true, .. } => Some(Selection::Range),
        Caret { is_present: true, .. } => Some(Selection::Caret),
        _ => before.is_range.then_some(Selection::None),
    }
}

fn has_scrolled(before: &Scene, after: &Scene) -> bool {
    let positions = |scene: &Scene| -> HashMap<Key, (f32, f32)> {
        let ports = scene.facts().ports.iter().filter(|port| (port.node as usize) < scene.len());
        ports
            .map(|port| (scene.key(port.node as usize), (port.reach.left, port.reach.up)))
            .collect()
    };
    let before = positions(before);
    positions(after)
        .iter()
        .any(|(key, position)| before.get(key).is_some_and(|old| old != position))
}

//! The elements of one frame that an action's bans cover. A host stops each event that comes to one.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::capture::Capture;
use crate::scene::{Flag, Key, Scene};
use crate::semantics::field::{self, FieldKind};
use crate::semantics::{Semantics, Traits};
use crate::wire::index::Index;
use crate::wire::{Ban, Bans, ReadParams};

/// A longer text is a sentence, and nothing that is clicked to do what it says.
const MOST_WORDS: usize = 6;
/// Nodes of a hidden control that are searched for its words.
const MOST_NODES: usize = 40;

/// What a frame is asked to put up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    pub bans: Vec<Ban>,
    /// The pointer may choose a whole range of a list, as with Shift or a drag.
    pub sweeps: bool,
}

#[derive(Debug, Default)]
pub struct Fence {
    /// An event is stopped if its path holds one of these...
    pub around: HashSet<Key>,
    /// ...or if it is the pointer's, and one of these is its very target.
    pub exact: HashSet<Key>,
}

/// What the engine must hold back itself, since no event would tell the host.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fenced {
    pub bars_target: bool,
    /// Places among the target's options.
    pub barred_options: Vec<u32>,
    /// With the focus where it is, any key but Tab and Escape may set off a banned control.
    pub bars_keys: bool,
    /// The focus is in a field whose list offers a banned choice next.
    pub bars_enter: bool,
    /// The host has stopped an event since the action began.
    pub has_stopped: bool,
}

impl Fence {
    pub(crate) fn of(scene: &Capture, terms: &Terms, target: Option<Key>) -> (Self, Fenced) {
        let (semantics, tree) = (scene.semantics(), scene.tree(&ReadParams::default()).whole());
        let index = Index::new(&tree.root);
        let places = index.nodes.iter().enumerate().map(|(at, node)| (node.id, at)).collect();
        let bans = Bans::new(&terms.bans, |text| text);
        let survey = Survey { semantics: &semantics, scene, bans, index, places };
        let mut fence = Self::default();
        for node in 1..scene.len() {
            survey.add(node, terms, &mut fence);
        }
        let fenced = survey.judge(&fence, target.and_then(|key| scene.find(key)));
        (fence, fenced)
    }

    /// `path` is an event's target, then its ancestors in the flat tree.
    pub fn holds(&self, path: &[Key], is_pointer: bool) -> bool {
        path.iter().any(|key| self.around.contains(key))
            || is_pointer && path.iter().take(1).any(|key| self.exact.contains(key))
    }
}

struct Survey<'a> {
    semantics: &'a Semantics<'a>,
    scene: &'a Scene,
    bans: Bans,
    index: Index<'a>,
    /// Where in the tree the node with each key is.
    places: HashMap<Key, usize>,
}

impl Survey<'_> {
    fn add(&self, node: usize, terms: &Terms, fence: &mut Fence) {
        let Self { scene, semantics, .. } = *self;
        if scene.has(node, Flag::Text) {
            if self.is_banned_text(node) {
                self.add_text(node, fence);
            }
        } else if self.is_banned_element(node) {
            let labels = semantics.relations.labels(node).iter().copied();
            let select = || scene.ancestors(node).take(3).find(|&at| scene.tag(at) == "select");
            let list = (terms.sweeps && scene.tag(node) == "option").then(select).flatten();
            fence.around.extend(labels.chain([node]).chain(list).map(|own| scene.key(own)));
        }
    }

    /// What is in no tree is judged by the nearest thing around it that is.
    fn has_banned_name(&self, node: usize, name: &str) -> bool {
        let mut around = std::iter::once(node).chain(self.scene.ancestors(node));
        self.bans.are_named_in(name) && {
            let place = around.find_map(|own| self.places.get(&self.scene.key(own)));
            self.bans.cover_name(name, &self.index, place.copied().unwrap_or(0))
        }
    }

    fn is_banned_element(&self, node: usize) -> bool {
        let Self { scene, semantics, .. } = *self;
        if scene.tag(node) == "option" {
            return self.has_banned_name(node, &field::option(scene, node).text);
        } else if let Some(&at) = self.places.get(&scene.key(node)) {
            return self.bans.cover(&self.index, at);
        }
        // Enter, an access key or a script can press what nobody sees.
        let may_be_pressed = matches!(scene.tag(node), "button" | "a" | "input")
            || scene.has(node, Flag::Listener)
            || scene.has_attribute(node, "role");
        let inside = scene.subtree(node);
        may_be_pressed && !semantics.is_offered(node) && inside.len() <= MOST_NODES && {
            let texts = inside.filter(|&own| scene.has(own, Flag::Text)).map(|own| scene.text(own));
            let words =
                format!("{} {}", semantics.name(node, false).text, texts.collect::<String>());
            self.has_banned_name(node, &words)
        }
    }

    fn is_banned_text(&self, text: usize) -> bool {
        let Self { scene, semantics, .. } = *self;
        semantics.content(text).has_text
            && !scene.has(scene.parent(text), Flag::Editable)
            && scene.text(text).split_whitespace().nth(MOST_WORDS).is_none()
            && self.has_banned_name(text, scene.text(text))
    }

    /// A listener further up may look for any element that holds just these words.
    fn add_text(&self, text: usize, fence: &mut Fence) {
        let Self { scene, semantics, .. } = *self;
        let holds_just_it = |&holder: &usize| {
            let inside = scene.subtree(holder);
            let is_other = |own: usize| {
                own != text && scene.has(own, Flag::Text) && semantics.content(own).has_text
            };
            !matches!(scene.tag(holder), "" | "html" | "body")
                && !semantics.content(holder).has_controls
                && !semantics.role(holder).is(Traits::CONTAINER)
                && inside.len() <= MOST_NODES
                && !inside.into_iter().any(is_other)
        };
        match scene.ancestors(text).take_while(holds_just_it).last() {
            Some(holder) => fence.around.extend([scene.key(holder)]),
            // A hit test may name the text, and an event names its element.
            None => fence.exact.extend([text, scene.parent(text)].map(|own| scene.key(own))),
        }
    }

    fn judge(&self, fence: &Fence, target: Option<usize>) -> Fenced {
        let Self { scene, semantics, .. } = *self;
        let is_fenced = |node: usize| {
            let mut path = std::iter::once(node).chain(scene.ancestors(node));
            path.any(|own| fence.around.contains(&scene.key(own)))
        };
        let barred_options = |select: usize| -> Vec<u32> {
            let is_select = semantics.field(select) == Some(FieldKind::Select);
            let options =
                is_select.then(|| field::option_nodes(scene, select)).into_iter().flatten();
            (0..).zip(options).filter(|&(_, own)| is_fenced(own)).map(|(at, _)| at).collect()
        };
        let focus = (1..scene.len()).rfind(|&node| scene.has(node, Flag::Focused));
        let offers_banned = focus.is_some_and(|focus| {
            let is_next = |&node: &usize| {
                semantics.role(node).name == "option"
                    && scene.attribute_is(node, "aria-selected", "true")
                    && semantics.is_offered(node)
                    && matches!(semantics.role(focus).name, "combobox" | "listbox")
            };
            let active = semantics.relations.referred_to(focus, "aria-activedescendant");
            active.chain((1..scene.len()).filter(is_next)).any(is_fenced)
        });
        Fenced {
            bars_target: target.is_some_and(is_fenced),
            barred_options: target.map(barred_options).unwrap_or_default(),
            bars_keys: focus.is_some_and(|focus| {
                is_fenced(focus)
                    || !barred_options(focus).is_empty()
                    || offers_banned && semantics.field(focus).is_none()
            }),
            bars_enter: offers_banned,
            has_stopped: false,
        }
    }
}

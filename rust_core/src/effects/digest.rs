//! What a frame shows, in a form that can be compared.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::looks::Looks;
use crate::scene::{Flag, Key, Scene};
use crate::semantics::Semantics;
use crate::semantics::field::{self, FieldKind};
use crate::text::excerpt;
use crate::tree::{Builder, FrameTree, Grafted};
use crate::wire::index::between_alike_ends;
use crate::wire::{Checked, Node, ReadParams};
use crate::{busy, limits};

#[derive(Clone, PartialEq)]
pub struct Value {
    pub key: Key,
    pub text: String,
    /// The places of a select's chosen options, which may share a value with others.
    pub options: Vec<u32>,
    /// How many options it has.
    pub choices: usize,
    pub is_secret: bool,
}

impl Value {
    pub fn differs_from(&self, other: &Self) -> bool {
        // Options that come or go shift the places of the others.
        self.text != other.text || self.options != other.options && self.choices == other.choices
    }
}

pub struct Digest {
    /// Of all that the tree shows, focus, values and scroll positions aside.
    pub fingerprint: u64,
    tree: Grafted,
    pub values: Vec<Value>,
    pub has_focus_on: Option<Key>,
    /// The focused node, if it is in the tree.
    pub shown_focus: Option<Key>,
    pub looks: Looks,
    /// How many things tell a person to wait.
    pub busy_signs: usize,
}

impl Digest {
    /// `left_out` is as for the tree's builder.
    pub fn of(semantics: &Semantics, left_out: &[bool]) -> Self {
        let (root, _) = Builder::new(semantics, &ReadParams::default(), left_out).build(0);
        Self::of_tree(semantics, FrameTree { root, ..FrameTree::default() }.into(), left_out)
    }

    pub fn of_tree(semantics: &Semantics, tree: Grafted, left_out: &[bool]) -> Self {
        let scene = semantics.scene;
        let is_watched = |&node: &usize| {
            left_out.get(node) != Some(&true)
                && semantics.is_control(node)
                && semantics.is_offered(node)
        };
        let values =
            (1..scene.len()).filter(is_watched).filter_map(|node| value(semantics, node)).collect();
        Self::new(tree, values, focus(scene), Looks::of(semantics, left_out))
    }

    /// Of a scene in which only words have changed.
    pub fn reworded(&self, tree: Grafted) -> Self {
        Self::new(tree, self.values.clone(), self.has_focus_on, self.looks)
    }

    fn new(tree: Grafted, values: Vec<Value>, has_focus_on: Option<Key>, looks: Looks) -> Self {
        let mut hasher = DefaultHasher::new();
        let (mut busy_signs, mut shown_focus) = (looks.busy_signs, None);
        for node in tree.nodes() {
            hash_shown(node, &mut hasher);
            busy_signs += usize::from(!is_drawn(node) && busy::is_shown_by(node));
            shown_focus = shown_focus.or(node.focused.then_some(node.id));
        }
        let fingerprint = hasher.finish();
        Self { fingerprint, tree, values, has_focus_on, shown_focus, looks, busy_signs }
    }

    /// Excerpts of the words that are new since `before`, and of those that have gone.
    pub fn words_since(&self, before: &Self) -> (Vec<String>, Vec<String>) {
        let (now, then) = (self.words(), before.words());
        let (gone, came) = between_alike_ends(&then, &now, PartialEq::eq);
        let (now, then) = (&now[came], &then[gone]);
        (surplus(now, then), surplus(then, now))
    }

    /// Its texts, names and validation messages, in reading order.
    fn words(&self) -> Vec<&str> {
        let all = self.tree.nodes().flat_map(|node| [text(node), &node.label, &node.invalid]);
        all.filter(|words| !words.is_empty()).collect()
    }
}

/// Excerpts of the words that `other` lacks, or has fewer times.
fn surplus(own: &[&str], other: &[&str]) -> Vec<String> {
    let mut unmatched: HashMap<&str, usize> = HashMap::with_capacity(other.len());
    other.iter().for_each(|words| *unmatched.entry(words).or_default() += 1);
    let is_new = |words: &&&str| {
        unmatched.get_mut(**words).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    };
    let new = own.iter().filter(is_new).take(limits::EXCERPTS);
    new.map(|words| excerpt(words, limits::EXCERPT)).collect()
}

/// An editor that draws its value has it as its text too.
fn is_drawn(node: &Node) -> bool {
    node.role == "textbox" && node.text == node.value
}

fn text(node: &Node) -> &str {
    if is_drawn(node) { "" } else { &node.text }
}

fn focus(scene: &Scene) -> Option<Key> {
    scene.facts().records.iter().rfind(|record| record.has(Flag::Focused)).map(|record| record.key)
}

fn hash_shown(node: &Node, hasher: &mut DefaultHasher) {
    // How plain groups nest is the compression's doing, and nothing that a person sees.
    if node.role.is_empty() && node.name().is_empty() {
        return;
    }
    let Node { role, label, placeholder, invalid, input_type, min, max, current, sort, .. } = node;
    let all: [&str; 10] =
        [role, text(node), label, placeholder, invalid, input_type, min, max, current, sort];
    // Most are empty, and each piece costs the hasher a round.
    (0_u8..).zip(all).filter(|(_, words)| !words.is_empty()).for_each(|own| own.hash(hasher));
    let Node { expanded, pressed, selected, disabled, readonly, required, modal, inert, .. } =
        *node;
    let [expanded, pressed] = [expanded, pressed].map(|state| state.map_or(2, u8::from));
    let states = [selected, disabled, readonly, required, modal, inert].map(u8::from);
    hasher.write(&[expanded, pressed]);
    hasher.write(&states);
    // A progress bar's value is not one that a person sets.
    if matches!(&*node.role, "progressbar" | "meter") {
        node.value.hash(hasher);
    }
    node.options.iter().for_each(|option| (&option.text, option.disabled).hash(hasher));
}

fn value(semantics: &Semantics, node: usize) -> Option<Value> {
    let scene = semantics.scene;
    let text = match (semantics.checked(node), semantics.field(node)) {
        (Some(Checked::Is(checked)), _) => checked.to_string(),
        (Some(Checked::Mixed), _) => "mixed".into(),
        (_, Some(FieldKind::Select)) => field::selected_options(scene, node)
            .map(|option| option.value)
            .collect::<Vec<_>>()
            .join(","),
        (_, Some(kind)) => semantics.value(node, kind),
        (_, None) => scene.attribute(node, "aria-valuenow")?.into(),
    };
    let is_select = semantics.field(node) == Some(FieldKind::Select);
    let options = is_select
        .then(|| field::option_nodes(scene, node))
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    let choices = options.len();
    let options = (0..)
        .zip(options)
        .filter(|&(_, option)| scene.has(option, Flag::Checked))
        .map(|(place, _)| place)
        .collect();
    Some(Value {
        key: scene.key(node),
        text,
        options,
        choices,
        is_secret: semantics.is_secret(node),
    })
}

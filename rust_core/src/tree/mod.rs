//! One frame's compact tree.

mod builder;
mod grafted;
mod naming;
mod omissions;
mod rewording;

pub(crate) use builder::Builder;
pub use grafted::Grafted;
pub(crate) use rewording::Stock;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::scene::{Key, Scene};
use crate::semantics::field::FieldKind;
use crate::semantics::{Semantics, Survey, editor};
use crate::text::start_of;
use crate::wire::{Dropped, Node, Omitted, Private, ReadParams};

/// Editors of one frame whose formatting is read.
const MOST_EDITORS: usize = 64;

/// A frame's tree before the page joins it: its ids are still the host's keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameTree {
    pub root: Node,
    pub truncated: bool,
    pub omitted: Omitted,
    pub dropped: Vec<Dropped>,
    /// The content of editors with formatting, in Markdown, for a read of one by itself.
    pub formatted: Vec<(Key, String)>,
    pub private: Vec<Private>,
}

impl FrameTree {
    pub fn of(scene: &Scene, params: &ReadParams) -> Self {
        Self::with(&Survey::of(scene).on(scene), params)
    }

    pub(crate) fn with(semantics: &Semantics, params: &ReadParams) -> Self {
        let (root, truncated) = Builder::new(semantics, params, &[]).build(0);
        let (omitted, dropped) =
            if params.include_debug_info { omissions::of(semantics) } else { Default::default() };
        let truncated = truncated || semantics.scene.facts().truncated;
        let (formatted, private) = (formatted_editors(semantics), semantics.private());
        Self { root, truncated, omitted, dropped, formatted, private }
    }

    /// All of it but the nodes.
    pub(crate) fn without_root(&self) -> Self {
        let Self { root: _, truncated, omitted, dropped, formatted, private } = self;
        Self {
            root: Node::default(),
            truncated: *truncated,
            omitted: *omitted,
            dropped: dropped.clone(),
            formatted: formatted.clone(),
            private: private.clone(),
        }
    }
}

fn formatted_editors(semantics: &Semantics) -> Vec<(Key, String)> {
    let scene = semantics.scene;
    let is_open_editor = |&node: &usize| {
        semantics.field(node) == Some(FieldKind::Editor) && !semantics.is_secret(node)
    };
    let formatted = |node| {
        let text = editor::formatted_text(scene, node)?;
        Some((scene.key(node), start_of(&text, limits::NODE_TEXT).to_owned()))
    };
    (1..scene.len()).filter(is_open_editor).take(MOST_EDITORS).filter_map(formatted).collect()
}

//! One frame's compact tree.

mod builder;
mod naming;
mod omissions;

pub(crate) use builder::Builder;
use serde::{Deserialize, Serialize};

use crate::scene::Scene;
use crate::semantics::Semantics;
use crate::wire::{Dropped, Node, Omitted, ReadParams};

/// A frame's tree before the page joins it: its ids are still the host's keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FrameTree {
    pub root: Node,
    pub truncated: bool,
    pub omitted: Omitted,
    pub dropped: Vec<Dropped>,
}

impl FrameTree {
    pub fn of(scene: &Scene, params: &ReadParams) -> Self {
        let semantics = Semantics::of(scene);
        let (root, truncated) = Builder::new(&semantics, params, &[]).build(0);
        let (omitted, dropped) =
            if params.include_debug_info { omissions::of(&semantics) } else { Default::default() };
        Self { root, truncated: truncated || scene.facts().truncated, omitted, dropped }
    }
}

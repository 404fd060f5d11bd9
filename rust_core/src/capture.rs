//! A scene together with what has been worked out from it, which reads and actions share.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::effects::Digest;
use crate::scene::Scene;
use crate::semantics::Semantics;
use crate::tree::FrameTree;
use crate::wire::ReadParams;

pub struct Capture {
    scene: Scene,
    /// For a read that asks for nothing more.
    tree: OnceLock<Arc<FrameTree>>,
    digest: OnceLock<Digest>,
}

impl From<Scene> for Capture {
    fn from(scene: Scene) -> Self {
        Self { scene, tree: OnceLock::new(), digest: OnceLock::new() }
    }
}

impl Deref for Capture {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl Capture {
    pub fn tree(&self, params: &ReadParams) -> Arc<FrameTree> {
        let build = || Arc::new(FrameTree::of(self, params));
        if params.include_debug_info || params.include_links {
            return build();
        }
        self.tree.get_or_init(build).clone()
    }

    /// With nothing left out.
    pub(crate) fn digest(&self) -> &Digest {
        self.digest.get_or_init(|| {
            let semantics = Semantics::of(self);
            let build = || Arc::new(FrameTree::with(&semantics, &ReadParams::default()));
            Digest::of_tree(&semantics, &self.tree.get_or_init(build).root, &[])
        })
    }
}

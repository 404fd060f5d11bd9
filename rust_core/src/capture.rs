//! A scene together with what has been worked out from it, which reads and actions share.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::effects::Digest;
use crate::scene::Scene;
use crate::semantics::{Semantics, Survey};
use crate::tree::{FrameTree, Grafted, Stock};
use crate::wire::ReadParams;

pub struct Capture {
    scene: Scene,
    /// An earlier capture of which this is a rewording, and the tree that follows from that one's.
    base: Option<(Arc<Self>, Grafted)>,
    survey: OnceLock<Survey>,
    stock: OnceLock<Stock>,
    digest: OnceLock<Digest>,
}

impl From<Scene> for Capture {
    fn from(scene: Scene) -> Self {
        let (survey, stock, digest) = Default::default();
        Self { scene, base: None, survey, stock, digest }
    }
}

impl Deref for Capture {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl Capture {
    /// Takes over from an earlier capture of the document whatever still holds.
    pub fn follow(&mut self, earlier: &Arc<Self>) {
        let base = earlier.base.as_ref().map_or(earlier, |(base, _)| base);
        let tree = base.stock.get().and_then(|stock| stock.reworded(base.survey(), base, self));
        self.base = tree.map(|tree| (base.clone(), tree));
    }

    pub fn tree(&self, params: &ReadParams) -> Grafted {
        match &self.base {
            _ if params.include_debug_info || params.include_links => {
                FrameTree::with(&self.semantics(), params).into()
            }
            Some((_, tree)) => tree.clone(),
            None => self.stock.get_or_init(|| Stock::of(&self.semantics())).tree.clone(),
        }
    }

    pub(crate) fn semantics(&self) -> Semantics<'_> {
        self.survey().on(self)
    }

    /// With nothing left out.
    pub(crate) fn digest(&self) -> &Digest {
        self.digest.get_or_init(|| match &self.base {
            Some((base, tree)) => base.digest().reworded(tree.clone()),
            None => Digest::of_tree(&self.semantics(), self.tree(&ReadParams::default()), &[]),
        })
    }

    fn survey(&self) -> &Survey {
        match &self.base {
            Some((base, _)) => base.survey(),
            None => self.survey.get_or_init(|| Survey::of(self)),
        }
    }
}

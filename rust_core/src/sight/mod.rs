//! What a person could see: visibility, then scroll reach, then occlusion.

mod cover_grid;
mod cover_index;
mod ink;
mod occlusion;
mod reach;

use ink::Canvases;
pub use ink::FAINT;
use occlusion::Covers;
use reach::Layout;

use crate::scene::{Flag, Rect, Scene};

/// A sliver this thin shows nothing, which is how pages hide text meant for screen readers.
const SLIVER: f32 = 1.0;

/// Whether a node's own box can be seen, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Shown,
    Hidden,
    Transparent,
    Clipped,
    Occluded,
}

/// What a node's and its ancestors' opacity leave of it, and whether a filter leaves nothing.
type Effects = (f32, bool);

/// The sight of each node, and what it was worked out from.
pub(crate) struct Sights {
    pub of_nodes: Vec<Sight>,
    stage: Stage,
    covers: Covers,
    /// Texts in the colour of their ground.
    lookalikes: Vec<usize>,
}

struct Stage {
    layout: Layout,
    canvases: Canvases,
    effects: Vec<Effects>,
}

impl Sights {
    pub fn of(scene: &Scene) -> Self {
        let stage = Stage::of(scene);
        let mut of_nodes = vec![Sight::Shown];
        of_nodes.extend((1..scene.len()).map(|node| stage.uncovered_sight(scene, node)));
        let covers = Covers::of(scene, &stage.layout, &of_nodes);
        covers.mark_occluded(scene, &stage.layout, &mut of_nodes);
        let lookalikes = ink::mark_camouflaged(scene, &mut of_nodes);
        Self { of_nodes, stage, covers, lookalikes }
    }

    /// Whether these sights of `base` hold for a rewording of it, in which these nodes have changed.
    pub fn outlast(&self, base: &Scene, scene: &Scene, changed: &[usize]) -> bool {
        let sight = |scene, node| {
            let is_covered = self.covers.hide(scene, &self.stage.layout, node);
            (self.stage.uncovered_sight(scene, node), is_covered)
        };
        let sets_stage = |node| scene.has(node, Flag::Deferred) || scene.tag(node) == "canvas";
        let boxes = changed.iter().flat_map(|&node| [base.bounds(node), scene.bounds(node)]);
        let reach =
            boxes.filter(|bounds| !bounds.is_empty()).reduce(Rect::union).unwrap_or_default();
        let spares_others = scene.has_stage_of(base)
            && !changed.iter().any(|&node| sets_stage(node))
            && self.lookalikes.iter().all(|&text| base.bounds(text).intersection(reach).is_empty());
        match spares_others {
            true => changed.iter().all(|&node| sight(base, node) == sight(scene, node)),
            false => Self::of(scene).of_nodes == self.of_nodes,
        }
    }
}

impl Stage {
    fn of(scene: &Scene) -> Self {
        let mut effects = vec![(1.0, false); scene.len()];
        for node in 1..scene.len() {
            let record = scene.record(node);
            // The top layer is painted apart from its ancestors' effects.
            let (opacity, is_filtered) =
                effects[if record.has(Flag::TopLayer) { 0 } else { scene.parent(node) }];
            let opacity = opacity * (1.0 - f32::from(record.dimming) / 255.0);
            effects[node] = (opacity, is_filtered || record.has(Flag::FilteredOut));
        }
        Self { layout: Layout::of(scene), canvases: Canvases::of(scene), effects }
    }

    #[inline]
    fn uncovered_sight(&self, scene: &Scene, node: usize) -> Sight {
        let (record, (opacity, is_filtered)) = (scene.record(node), self.effects[node]);
        // An application that paints on a canvas lays clear words over those that it has painted.
        let is_transparent = || {
            opacity <= FAINT
                || (is_filtered || ink::is_clear(record, opacity))
                    && !self.canvases.lie_under(record.bounds)
        };
        let whole = record.bounds;
        let is_clipped = || {
            let shown = self.layout.reachable(scene, node);
            let is_cut_to_nothing = |whole: f32, shown: f32| shown <= SLIVER && shown < whole;
            is_cut_to_nothing(whole.width(), shown.width())
                || is_cut_to_nothing(whole.height(), shown.height())
        };
        if !record.has(Flag::Rendered)
            || record.has(Flag::Invisible)
            || whole.is_empty()
            || ink::is_speck(scene, node)
        {
            Sight::Hidden
        } else if is_clipped() {
            Sight::Clipped
        } else if is_transparent() {
            Sight::Transparent
        } else {
            Sight::Shown
        }
    }
}

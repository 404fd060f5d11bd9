//! What a person could see: visibility, then scroll reach, then occlusion.

mod cover_grid;
mod cover_index;
mod occlusion;
mod reach;

use crate::scene::{Flag, Scene};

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

/// The sight of each node.
pub fn survey(scene: &Scene) -> Vec<Sight> {
    let layout = reach::Layout::of(scene);
    let mut transparent = vec![false; scene.len()];
    let mut sights = vec![Sight::Shown; scene.len()];
    for node in 1..scene.len() {
        let record = scene.record(node);
        // The top layer is painted apart from its ancestors' effects.
        transparent[node] = record.has(Flag::Transparent)
            || transparent[scene.parent(node)] && !record.has(Flag::TopLayer);
        let (whole, shown) = (record.bounds, layout.reachable(scene, node));
        let is_cut_to_nothing = |whole: f32, shown: f32| shown <= SLIVER && shown < whole;
        sights[node] =
            if !record.has(Flag::Rendered) || record.has(Flag::Invisible) || whole.is_empty() {
                Sight::Hidden
            } else if is_cut_to_nothing(whole.width(), shown.width())
                || is_cut_to_nothing(whole.height(), shown.height())
            {
                Sight::Clipped
            } else if transparent[node] {
                Sight::Transparent
            } else {
                Sight::Shown
            };
    }
    occlusion::mark_occluded(scene, &layout, &mut sights);
    sights
}

//! What a person could see: visibility, then scroll reach, then occlusion.

mod cover_grid;
mod cover_index;
mod ink;
mod occlusion;
mod reach;

use ink::Canvases;
pub use ink::FAINT;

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
    let canvases = Canvases::of(scene);
    // What the node's and its ancestors' opacity leave of it, and whether a filter leaves nothing.
    let mut effects = vec![(1.0, false); scene.len()];
    let mut sights = vec![Sight::Shown; scene.len()];
    for node in 1..scene.len() {
        let record = scene.record(node);
        // The top layer is painted apart from its ancestors' effects.
        let (opacity, is_filtered) =
            effects[if record.has(Flag::TopLayer) { 0 } else { scene.parent(node) }];
        let opacity = opacity * (1.0 - f32::from(record.dimming) / 255.0);
        let is_filtered = is_filtered || record.has(Flag::FilteredOut);
        effects[node] = (opacity, is_filtered);
        // An application that paints on a canvas lays clear words over those that it has painted.
        let is_transparent = || {
            opacity <= FAINT
                || (is_filtered || ink::is_clear(record, opacity))
                    && !canvases.lie_under(record.bounds)
        };
        let whole = record.bounds;
        let is_clipped = || {
            let shown = layout.reachable(scene, node);
            let is_cut_to_nothing = |whole: f32, shown: f32| shown <= SLIVER && shown < whole;
            is_cut_to_nothing(whole.width(), shown.width())
                || is_cut_to_nothing(whole.height(), shown.height())
        };
        sights[node] = if !record.has(Flag::Rendered)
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
        };
    }
    occlusion::mark_occluded(scene, &layout, &mut sights);
    ink::mark_camouflaged(scene, &mut sights);
    sights
}

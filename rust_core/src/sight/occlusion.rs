//! Occlusion, only where it is proven: later-painted, opaque, still backgrounds cover all of a
//! node at every scroll position that could show it.

use std::collections::HashSet;

use super::Sight;
use super::cover_index::{Cover, CoverIndex};
use super::reach::Layout;
use crate::scene::{Flag, Rect, Scene};

/// How many scrollers lie between a cover and what it is proven to hide, at most.
const MOST_SPACES: usize = 8;
/// Pieces that a proof by a union of covers may examine.
const MOST_PIECES: usize = 256;
/// Layout's unit. A gap narrower than this is a rounding error.
const SEAM: f32 = 1.0 / 64.0;

/// What a node's ancestors, and the node itself, mean for a proof.
#[derive(Clone, Copy, Default)]
struct Painting {
    /// The nearest node with an effect. A background below it is opaque only to that subtree.
    veil: u32,
    /// The nearest animating node. Only covers that move with it can hide its subtree.
    mover: u32,
    /// The nearest box of the same layer that is painted in one piece: its backgrounds go over
    /// all that precedes it in the tree. Other backgrounds go under all of their layer's text.
    piece: u32,
    floating: bool,
}

/// A scene's opaque backgrounds.
#[derive(Default)]
pub struct Covers {
    paintings: Vec<Painting>,
    /// Empty if there are none.
    by_space: Vec<CoverIndex>,
}

impl Covers {
    pub fn of(scene: &Scene, layout: &Layout, sights: &[Sight]) -> Self {
        if scene.facts().backgrounds.is_empty() {
            return Self::default();
        }
        let paintings = paintings(scene);
        Self { by_space: covers_by_space(scene, layout, &paintings, sights), paintings }
    }

    pub fn mark_occluded(&self, scene: &Scene, layout: &Layout, sights: &mut [Sight]) {
        let Some(mut proof) = self.proof(scene, layout) else { return };
        for (node, sight) in sights.iter_mut().enumerate().skip(1) {
            if matches!(sight, Sight::Shown | Sight::Transparent) && proof.is_covered(node) {
                *sight = Sight::Occluded;
            }
        }
    }

    pub fn hide(&self, scene: &Scene, layout: &Layout, node: usize) -> bool {
        self.proof(scene, layout).is_some_and(|mut proof| proof.is_covered(node))
    }

    fn proof<'a>(&'a self, scene: &'a Scene, layout: &'a Layout) -> Option<Proof<'a>> {
        let (paintings, covers) = (&self.paintings, &self.by_space);
        (!covers.is_empty()).then(|| Proof { scene, layout, paintings, covers, pieces: Vec::new() })
    }
}

fn paintings(scene: &Scene) -> Vec<Painting> {
    let mut paintings = vec![Painting::default(); scene.len()];
    for node in 1..scene.len() {
        let record = scene.record(node);
        let parent = if record.has(Flag::TopLayer) { 0 } else { scene.parent(node) };
        let mut painting = paintings[parent];
        if record.has(Flag::Rendered) && !record.has(Flag::Text) {
            let has_round_clip = record.has(Flag::Rounded) && scene.port(node).is_some();
            if record.has(Flag::Veiled)
                || record.has(Flag::Animating)
                || has_round_clip
                || scene.clip(node).is_some()
            {
                painting.veil = node as u32;
            }
            if record.has(Flag::Animating) {
                painting.mover = node as u32;
            }
            if record.paint_order != scene.record(parent).paint_order {
                (painting.piece, painting.floating) = (0, false);
            } else if record.has(Flag::Floating) {
                painting.floating = true;
            } else if record.has(Flag::Atomic) && !painting.floating {
                painting.piece = node as u32;
            }
        }
        paintings[node] = painting;
    }
    paintings
}

/// A cover counts in its own space, and in the outer ones wherever no scrolling moves it away.
fn covers_by_space(
    scene: &Scene,
    layout: &Layout,
    paintings: &[Painting],
    sights: &[Sight],
) -> Vec<CoverIndex> {
    let records = &scene.facts().records;
    let reordered: HashSet<u32> =
        records.iter().filter(|r| r.has(Flag::Reordered)).map(|r| r.paint_order).collect();
    let mut covers = vec![Vec::new(); layout.spaces.len()];
    for background in &scene.facts().backgrounds {
        let node = background.node as usize;
        if sights[node] != Sight::Shown || scene.has(node, Flag::Rounded) || layout.is_skewed(node)
        {
            continue;
        }
        let piece =
            if reordered.contains(&background.paint_order) { 0 } else { paintings[node].piece };
        let mut rect = background.rect.intersection(layout.window(node));
        let mut space = Some(layout.space(node));
        for _ in 0..MOST_SPACES {
            let Some(at) = space.filter(|_| !rect.is_empty()) else { break };
            covers[at].push(Cover { rect, order: (background.paint_order, piece), node });
            let inner = &layout.spaces[at];
            (rect, space) = (inner.reach.always(rect).intersection(inner.opening), inner.outer);
        }
    }
    covers.into_iter().map(CoverIndex::new).collect()
}

struct Proof<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    paintings: &'a [Painting],
    covers: &'a [CoverIndex],
    /// What is still to be covered, each with its space.
    pieces: Vec<(Rect, usize)>,
}

impl Proof<'_> {
    fn is_covered(&mut self, node: usize) -> bool {
        let Self { scene, layout, paintings, covers, pieces } = self;
        let order = (scene.record(node).paint_order, node as u32);
        let counts = |cover: usize| {
            !scene.subtree(node).contains(&cover)
                && scene.subtree(paintings[cover].veil as usize).contains(&node)
                && scene.subtree(paintings[node].mover as usize).contains(&cover)
        };
        let (whole, space) = (layout.reachable(scene, node), layout.space(node));
        if covers[space].has_later(order) && covers[space].grid.hides(whole, order, &counts) {
            return true;
        }
        pieces.clear();
        pieces.push((whole, space));
        for _ in 0..MOST_PIECES {
            let Some((piece, space)) = pieces.pop() else { return true };
            let (x, y) = (piece.left + piece.width() / 2.0, piece.top + piece.height() / 2.0);
            if let Some(cover) = covers[space].find(Rect::new(x, y, 0.0, 0.0), order, &counts) {
                if cover.contains(piece) || covers[space].find(piece, order, &counts).is_some() {
                    continue;
                }
                // A cover that only touches the centre with its edge still splits the piece.
                let rest =
                    piece.without(cover).filter(|rest| rest.width().min(rest.height()) > SEAM);
                pieces.extend(rest.map(|rest| (rest, space)));
            } else {
                let inner = &layout.spaces[space];
                let swept = inner.reach.sometimes(piece).intersection(inner.opening);
                let Some(outer) = inner.outer.filter(|_| !swept.is_empty()) else { return false };
                pieces.push((swept, outer));
            }
        }
        false
    }
}

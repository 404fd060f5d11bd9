//! Puts siblings in the order in which they stand on screen, where that is beyond doubt.

use super::Builder;
use crate::scene::{Flag, Rect, Scene};

/// Neighbours may overlap by this share of their size, as rows with a common border do.
const OVERLAP: f32 = 0.25;

/// The element whose box a finished node has. One without a place keeps its turn: running text, a
/// float, or what sticks to an edge while the rest scrolls.
pub type Place = Option<u32>;

pub fn place_of(scene: &Scene, element: usize) -> Place {
    let record = scene.record(element);
    let follows_no_order =
        Flag::Sticky.repr | Flag::Fixed.repr | Flag::Floating.repr | Flag::Fallback.repr;
    (record.has(Flag::Block) && record.flags & follows_no_order == 0 && !record.bounds.is_empty())
        .then_some(element as u32)
}

fn is_above(a: Rect, b: Rect) -> bool {
    a.bottom - b.top <= OVERLAP * a.height().min(b.height())
}

fn is_left_of(a: Rect, b: Rect) -> bool {
    a.right - b.left <= OVERLAP * a.width().min(b.width())
}

impl Builder<'_> {
    /// Sorts the finished nodes from `first` on, which are the children of `parent`.
    pub(super) fn arrange(&mut self, parent: usize, first: usize) {
        let scene = self.scene;
        let boxes = || self.places[first..].iter().flatten().map(|&at| scene.bounds(at as usize));
        if boxes().is_sorted_by(|&a, &b| is_above(a, b) || is_left_of(a, b) && !is_above(b, a)) {
            return;
        }
        let slots: Vec<_> =
            (first..self.places.len()).filter(|&slot| self.places[slot].is_some()).collect();
        let elements: Vec<_> =
            self.places[first..].iter().flatten().map(|&at| at as usize).collect();
        let Some(order) = screen_order(scene, parent, &elements) else { return };
        let nodes: Vec<_> =
            order.iter().map(|&from| std::mem::take(&mut self.finished[slots[from]])).collect();
        for (slot, node) in slots.into_iter().zip(nodes) {
            self.finished[slot] = node;
        }
    }
}

/// Places in `elements`. Columns of text are read one after the other, so only a single column, or
/// what a style has arranged on purpose, is sorted.
fn screen_order(scene: &Scene, parent: usize, elements: &[usize]) -> Option<Vec<usize>> {
    let bounds = |at: usize| scene.bounds(elements[at]);
    let mut order: Vec<_> = (0..elements.len()).collect();
    order.sort_by(|&a, &b| bounds(a).top.total_cmp(&bounds(b).top));
    let is_column = order.is_sorted_by(|&a, &b| {
        is_above(bounds(a), bounds(b)) && bounds(a).shares_columns_with(bounds(b))
    });
    if is_column {
        return Some(order);
    }
    let mut rows: Vec<_> = order.chunk_by_mut(|&a, &b| !is_above(bounds(a), bounds(b))).collect();
    let is_reordered = scene.has(parent, Flag::Reordered)
        || elements.iter().any(|&at| scene.has(at, Flag::Reordered));
    let is_placed = elements.iter().all(|&at| scene.has(at, Flag::Absolute));
    let is_tiled = (1..elements.len()).all(|at| {
        (bounds(at).width() - bounds(0).width()).abs() < 1.0
            && (bounds(at).height() - bounds(0).height()).abs() < 1.0
    });
    if !(is_reordered || is_placed && (rows.len() == 1 || is_tiled)) {
        return None;
    }
    let mut around = std::iter::once(parent).chain(scene.ancestors(parent));
    let is_right_to_left = around
        .find(|&at| scene.has_attribute(at, "dir"))
        .is_some_and(|at| scene.attribute_is(at, "dir", "rtl"));
    for row in &mut rows {
        row.sort_by(|&a, &b| bounds(a).left.total_cmp(&bounds(b).left));
        if !row.is_sorted_by(|&a, &b| is_left_of(bounds(a), bounds(b))) {
            return None;
        }
        if is_right_to_left {
            row.reverse();
        }
    }
    Some(order)
}

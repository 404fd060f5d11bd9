//! A grid that knows the last cover over each of its cells. However deep a pile of covers is, most
//! of what lies under it is proven hidden here, without a search.

use std::ops::Range;

use super::cover_index::{Cover, Order};
use crate::scene::Rect;

/// Bounds the grid's size, and the work of filling it.
const CELLS_PER_COVER: usize = 32;
/// A larger box is left to the search.
const MOST_CELLS_ASKED: usize = 256;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Zero, which is later than nothing, if no cover holds all of the cell.
    order: Order,
    node: u32,
}

#[derive(Default)]
pub struct CoverGrid {
    /// A power of two, so that dividing by it is exact.
    side: f32,
    columns: Range<i32>,
    rows: Range<i32>,
    cells: Vec<Cell>,
}

impl CoverGrid {
    pub fn new(covers: &[Cover]) -> Self {
        let Some(bounds) = covers.iter().map(|cover| cover.rect).reduce(Rect::union) else {
            return Self::default();
        };
        let mut budget = CELLS_PER_COVER * covers.len();
        let mut grid = Self { side: fitting_side(covers), ..Self::default() };
        while count(&grid.touched(bounds)) > budget {
            grid.side *= 2.0;
        }
        (grid.columns, grid.rows) = grid.touched(bounds);
        grid.cells = vec![Cell::default(); count(&grid.touched(bounds))];
        // Backwards, so that the budget runs out on what is likely to lie lowest.
        for cover in covers.iter().rev() {
            let held = grid.held(cover.rect);
            let Some(left) = budget.checked_sub(count(&held)) else { continue };
            budget = left;
            for strip in grid.strips(held) {
                for cell in grid.cells[strip].iter_mut().filter(|cell| cell.order < cover.order) {
                    *cell = Cell { order: cover.order, node: cover.node as u32 };
                }
            }
        }
        grid
    }

    /// Whether every cell that `rect` touches is under a cover that is later than `order` and `counts`.
    pub fn hides(&self, rect: Rect, order: Order, counts: &impl Fn(usize) -> bool) -> bool {
        let touched = self.touched(rect);
        let is_within =
            |all: &Range<i32>, part: &Range<i32>| all.start <= part.start && part.end <= all.end;
        (1..=MOST_CELLS_ASKED).contains(&count(&touched))
            && is_within(&self.columns, &touched.0)
            && is_within(&self.rows, &touched.1)
            && self
                .strips(touched)
                .flat_map(|strip| &self.cells[strip])
                .all(|cell| cell.order > order && counts(cell.node as usize))
    }

    fn touched(&self, rect: Rect) -> Block {
        let along = |from: f32, to: f32| floor(from / self.side)..ceil(to / self.side);
        (along(rect.left, rect.right), along(rect.top, rect.bottom))
    }

    fn held(&self, rect: Rect) -> Block {
        let along = |from: f32, to: f32| ceil(from / self.side)..floor(to / self.side);
        (along(rect.left, rect.right), along(rect.top, rect.bottom))
    }

    /// For each row of a block within the grid, where its cells are.
    fn strips(&self, (columns, rows): Block) -> impl Iterator<Item = Range<usize>> + use<> {
        let (left, top, width) = (self.columns.start, self.rows.start, self.columns.len());
        let rows = if columns.is_empty() { 0..0 } else { rows };
        rows.map(move |row| {
            let first = row.abs_diff(top) as usize * width + columns.start.abs_diff(left) as usize;
            first..first + columns.len()
        })
    }
}

/// Columns and rows.
type Block = (Range<i32>, Range<i32>);

fn count((columns, rows): &Block) -> usize {
    columns.len().saturating_mul(rows.len())
}

fn floor(value: f32) -> i32 {
    value.floor() as i32
}

fn ceil(value: f32) -> i32 {
    value.ceil() as i32
}

/// A side at which a typical cover holds a few whole cells each way.
fn fitting_side(covers: &[Cover]) -> f32 {
    let mut sides: Vec<u32> =
        covers.iter().map(|cover| cover.rect.width().min(cover.rect.height()) as u32).collect();
    let (_, &mut typical, _) = sides.select_nth_unstable(covers.len() / 2);
    (typical / 4).next_power_of_two() as f32
}

//! A bounding-box tree over the covers of one space, so that occlusion is not all pairs.

use super::cover_grid::CoverGrid;
use crate::scene::Rect;

const LEAF_SIZE: usize = 8;
/// Branches that one search may open. Giving up only keeps a node that might have been dropped.
const SEARCH_BUDGET: usize = 256;

/// A paint layer's place in the order of painting, then a place within the layer.
pub type Order = (u32, u32);

#[derive(Clone, Copy)]
pub struct Cover {
    pub rect: Rect,
    pub order: Order,
    pub node: usize,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    bounds: Rect,
    latest: Order,
}

/// Branch `n` has the branches `2n + 1` and `2n + 2`, each over half of its covers.
pub struct CoverIndex {
    covers: Vec<Cover>,
    branches: Vec<Branch>,
    pub grid: CoverGrid,
}

impl CoverIndex {
    pub fn new(mut covers: Vec<Cover>) -> Self {
        let (grid, mut branches) = (CoverGrid::new(&covers), Vec::new());
        if !covers.is_empty() {
            build(&mut covers, 0, &mut branches);
        }
        Self { covers, branches, grid }
    }

    /// Whether any cover is painted after `order`.
    pub fn has_later(&self, order: Order) -> bool {
        self.branches.first().is_some_and(|all| all.latest > order)
    }

    /// A cover that holds all of `rect`, is painted after `order`, and `counts`.
    pub fn find(&self, rect: Rect, order: Order, counts: &impl Fn(usize) -> bool) -> Option<Rect> {
        self.search(0, &self.covers, &(rect, order, counts), &mut { SEARCH_BUDGET })
    }

    fn search(
        &self,
        at: usize,
        covers: &[Cover],
        query: &(Rect, Order, &impl Fn(usize) -> bool),
        budget: &mut usize,
    ) -> Option<Rect> {
        let &(rect, order, counts) = query;
        self.branches
            .get(at)
            .filter(|branch| branch.latest > order && branch.bounds.contains(rect))?;
        *budget = budget.checked_sub(1)?;
        if covers.len() <= LEAF_SIZE {
            let hides = |cover: &&Cover| {
                cover.order > order && cover.rect.contains(rect) && counts(cover.node)
            };
            return covers.iter().find(hides).map(|cover| cover.rect);
        }
        let (low, high) = covers.split_at(covers.len() / 2);
        self.search(2 * at + 1, low, query, budget)
            .or_else(|| self.search(2 * at + 2, high, query, budget))
    }
}

/// Recursion is on the logarithm of the number of covers.
fn build(covers: &mut [Cover], at: usize, branches: &mut Vec<Branch>) {
    let first = Branch { bounds: covers[0].rect, latest: covers[0].order };
    let branch = covers.iter().fold(first, |all, cover| Branch {
        bounds: all.bounds.union(cover.rect),
        latest: all.latest.max(cover.order),
    });
    branches.resize(branches.len().max(at + 1), Branch::default());
    branches[at] = branch;
    if covers.len() > LEAF_SIZE {
        let is_wide = branch.bounds.width() > branch.bounds.height();
        let centre = |Cover { rect, .. }: &Cover| {
            if is_wide { rect.left + rect.right } else { rect.top + rect.bottom }
        };
        let middle = covers.len() / 2;
        covers.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
        let (low, high) = covers.split_at_mut(middle);
        build(low, 2 * at + 1, branches);
        build(high, 2 * at + 2, branches);
    }
}

//! A grid may draw its headers and its pinned columns in panes of their own. To a person they are
//! one table.

use std::collections::HashMap;

use super::Builder;
use crate::scene::{Flag, Key, Rect};
use crate::semantics::Traits;
use crate::wire::Node;

/// A row in more panes than this is none.
const MOST_PANES: u8 = 4;

impl Builder<'_> {
    /// Joins the parts of each row, and puts the headers first.
    pub(super) fn join_panes(&self, grid: usize, children: &mut Vec<Node>) {
        let Some(boxes) = self.boxes_in_panes(grid) else { return };
        self.semantics.relations.cite(grid);
        let bounds = |node: &Node| boxes.get(&node.id).copied().unwrap_or_default();
        let is_header = |row: &Node| {
            row.role == "row"
                && row.children.iter().any(|cell| cell.role == "columnheader")
                && row.children.iter().all(|cell| cell.role == "columnheader" || is_blank(cell))
                && bounds(row).top <= self.scene.bounds(grid).centre().top
        };
        let mut lines = HashMap::new();
        for mut row in std::mem::take(children) {
            let has_cells = row.children.iter().all(|cell| boxes.contains_key(&cell.id));
            if row.role != "row" || !has_cells || bounds(&row).is_empty() {
                children.push(row);
                continue;
            }
            let top = bounds(&row).top.round() as i32;
            let is_corner = row.children.iter().all(is_blank) && lines.contains_key(&(top, true));
            let line = (top, is_corner || is_header(&row));
            let (at, panes) = lines.entry(line).or_insert((children.len(), 0));
            *panes += u8::from(*panes <= MOST_PANES);
            let Some(whole) = children.get_mut(*at).filter(|_| *panes <= MOST_PANES) else {
                children.push(row);
                continue;
            };
            let cells = &mut whole.children;
            cells.append(&mut row.children);
            cells.sort_by(|a, b| bounds(a).left.total_cmp(&bounds(b).left));
            // A pane may lie over a copy of its cells.
            cells.dedup_by(|later, earlier| {
                (bounds(later).left - bounds(earlier).left).abs() < 1.0
                    && (is_blank(later) || later.text == earlier.text && later.children.is_empty())
            });
        }
        let Some(first) = children.iter().position(|child| child.role == "row") else { return };
        children[first..].sort_by_key(|row| !is_header(row));
    }

    /// The boxes of the grid's own rows and cells, if its rows have several parents.
    fn boxes_in_panes(&self, grid: usize) -> Option<HashMap<Key, Rect>> {
        let scene = self.scene;
        let (mut boxes, mut pane, mut has_panes) = (HashMap::new(), None, false);
        let mut nodes = scene.subtree(grid);
        nodes.next();
        while let Some(node) = nodes.next() {
            let role = self.semantics.role(node);
            if role.name == "row" {
                has_panes |= *pane.get_or_insert(scene.parent(node)) != scene.parent(node);
            } else if role.is(Traits::CELL) || matches!(role.name, "grid" | "treegrid") {
                nodes.start = scene.subtree(node).end;
            } else {
                continue;
            }
            boxes.insert(scene.key(node), scene.bounds(node));
        }
        // What a canvas offers in place of its picture has no boxes of its own.
        (has_panes && !scene.has(grid, Flag::Fallback)).then_some(boxes)
    }
}

fn is_blank(cell: &Node) -> bool {
    cell.name().is_empty() && cell.children.is_empty()
}

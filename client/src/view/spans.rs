//! Fills the places that spanned cells take, so that every cell stays under its header.

use std::borrow::Cow;

use crate::text::clip;
use crate::tree::for_each_mut;
use crate::wire::Node;

/// Columns past these are not kept in line.
const MOST_COLUMNS: usize = 64;
/// How much of a cell's text is repeated in the rows that it reaches into.
const REPEATED: usize = 30;

/// With every table in it filled.
pub(super) fn filled(root: &Node) -> Cow<'_, Node> {
    let mut root = Cow::Borrowed(root);
    if root.descendants().any(has_spans) {
        for_each_mut(root.to_mut(), &mut |table| fill_rows(&mut table.children));
    }
    root
}

/// The children of a node that may be a table.
pub(super) fn filled_rows(table: &Node) -> Cow<'_, [Node]> {
    let mut children = Cow::Borrowed(&table.children[..]);
    if has_spans(table) {
        fill_rows(children.to_mut());
    }
    children
}

fn has_spans(table: &Node) -> bool {
    let rows = table.children.iter().filter(|child| child.role == "row");
    rows.flat_map(|row| &row.children).any(|cell| cell.col_span.or(cell.row_span).is_some())
}

fn fill_rows(children: &mut [Node]) {
    let mut above = Vec::new();
    children.iter_mut().filter(|child| child.role == "row").for_each(|row| fill(row, &mut above));
}

/// For each column, `above` has how many more rows a cell takes there, and what stands for it.
fn fill(row: &mut Node, above: &mut Vec<(u16, String)>) {
    let filler = |text: &str| {
        let mut cell = Node::default();
        (cell.role, cell.text) = ("cell".into(), text.into());
        cell
    };
    let mut cells = std::mem::take(&mut row.children).into_iter();
    let mut telling = 0;
    loop {
        let column = row.children.len();
        if let Some((rows @ 1.., text)) = above.get_mut(column) {
            *rows -= 1;
            row.children.push(filler(text));
            telling = if text.ends_with(['←', '↑']) { telling } else { column + 1 };
            continue;
        }
        let Some(mut cell) = cells.next() else { break };
        let room = MOST_COLUMNS.saturating_sub(column).max(1);
        let width = usize::from(cell.col_span.take().unwrap_or(1)).clamp(1, room);
        if let Some(rows) = cell.row_span.take().filter(|_| column < MOST_COLUMNS) {
            let words = cell.descendants().map(Node::name).find(|name| !name.is_empty());
            let rows = rows.saturating_sub(1);
            above.resize(above.len().max(column + width), Default::default());
            above[column..column + width].fill((rows, "←".into()));
            above[column].1 = format!("↑{}", clip(words.unwrap_or_default(), REPEATED));
        }
        row.children.push(cell);
        row.children.extend((1..width).map(|_| filler("←")));
        telling = column + 1;
    }
    // A short row passes the columns that it does not reach.
    above.iter_mut().skip(row.children.len()).for_each(|(rows, _)| *rows = rows.saturating_sub(1));
    row.children.truncate(telling);
}

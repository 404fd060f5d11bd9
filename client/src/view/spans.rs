//! Fills the places that spanned cells take, so that every cell stays under its header.

use std::borrow::Cow;

use crate::text::clip;
use crate::tree::for_each_mut;
use crate::wire::Node;

/// Columns past these are not kept in line.
const MOST_COLUMNS: usize = 64;
/// How much of a cell's text is repeated in the rows that it reaches into.
const REPEATED: usize = 30;

pub(super) fn filled(root: &Node) -> Cow<'_, Node> {
    let spans = |node: &Node| node.col_span.or(node.row_span).is_some();
    if !root.descendants().any(spans) {
        return Cow::Borrowed(root);
    }
    let mut root = root.clone();
    for_each_mut(&mut root, &mut |table| {
        let mut above = Vec::new();
        let rows = table.children.iter_mut().filter(|child| child.role == "row");
        rows.for_each(|row| fill(row, &mut above));
    });
    Cow::Owned(root)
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

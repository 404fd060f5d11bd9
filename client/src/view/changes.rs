//! What changed since the last read, as lines of the outline.

use std::collections::HashMap;

use super::{Change, Line, moves, outline};
use crate::text::clip;
use crate::tree;
use crate::wire::{Node, NodeId, PageContent};

/// A removed line or a landmark need only be recognised.
const RECOGNISED_CHARS: usize = 48;

/// A page as lines: an open modal dialog apart from the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    modal: Vec<Line>,
    page: Vec<Line>,
    /// The root of the document that `page` shows.
    document: Option<NodeId>,
    /// How many nodes of `page` take an action.
    usable: usize,
}

impl Snapshot {
    pub fn new(content: &PageContent) -> Self {
        let root = &content.content;
        // A JavaScript dialog stands in for the whole tree.
        if root.role == "alertdialog" {
            return Self { modal: outline::lines(root, None), ..Self::default() };
        }
        let modal = tree::modal(root);
        let usable = |top: &Node| top.descendants().filter(|node| !node.actions.is_empty()).count();
        Self {
            modal: modal.map(|modal| outline::lines(modal, None)).unwrap_or_default(),
            page: outline::lines(root, modal.map(|modal| modal.id)),
            document: Some(root.id),
            usable: usable(root) - modal.map_or(0, usable),
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let both = !self.modal.is_empty() && !self.page.is_empty();
        let divider = both.then(|| Line::new(0, "[behind the modal]".into()));
        self.modal.iter().cloned().chain(divider).chain(self.page.iter().cloned()).collect()
    }

    /// Moves on to `now`, and gives the changes; `None` for another document. What changes behind
    /// a modal dialog that has blocked the page is given once that has closed.
    pub fn advance(&mut self, now: Self) -> Option<Vec<Line>> {
        if now.document.is_some() && now.document != self.document {
            *self = now;
            return None;
        }
        let closed = self.modal.first().filter(|_| now.modal.is_empty());
        let mut changes = match closed {
            Some(dialog) => vec![marked(dialog, Change::Removed)],
            None => diff(&self.modal, &now.modal),
        };
        // A dialog may say that it is modal, and leave the page in use.
        let is_blocked =
            !now.modal.is_empty() && (now.page.is_empty() || now.usable * 2 < self.usable);
        if !is_blocked {
            changes.extend(diff(&self.page, &now.page));
            (self.page, self.usable) = (now.page, now.usable);
        }
        self.modal = now.modal;
        Some(changes)
    }
}

/// A line without its place in the hierarchy, which is no change in itself.
pub(super) fn content(line: &Line) -> &str {
    line.text.trim_start_matches([' ', '•'])
}

fn marked(line: &Line, change: Change) -> Line {
    let is_brief = matches!(change, Change::Removed | Change::Landmark);
    let text = clip(content(line), if is_brief { RECOGNISED_CHARS } else { usize::MAX });
    Line { change: Some(change), ..Line::new(line.id, text.into_owned()) }
}

/// Lines that read the same cancel out, so a re-rendered text is no change. Of the others, those
/// of the same node are updates. Where the order is new, the lines are given in it.
fn diff(old: &[Line], new: &[Line]) -> Vec<Line> {
    let mut gone: Vec<_> = old.iter().collect();
    let mut came: Vec<_> = new.iter().collect();
    cancel(&mut gone, &mut came, |line| (line.id, content(line)));
    cancel(&mut gone, &mut came, content);

    let mut added = came.clone();
    cancel(&mut gone, &mut added, |line| line.id);
    let (mut came, mut added) = (came.into_iter().peekable(), added.into_iter().peekable());
    let moves = moves::find(old, new);
    let present = new.iter().enumerate().filter_map(|(at, line)| {
        let is_this = |next: &&Line| std::ptr::eq(*next, line);
        let change = match (came.next_if(is_this), added.next_if(is_this)) {
            (_, Some(_)) => Change::Added,
            (Some(_), _) => Change::Updated,
            _ if moves.moved.contains(&at) => Change::Moved,
            _ if moves.landmarks.contains(&at) => Change::Landmark,
            _ => return None,
        };
        Some(marked(line, change))
    });
    present.chain(gone.into_iter().map(|line| marked(line, Change::Removed))).collect()
}

/// Takes pairs with the same key out of both lists.
fn cancel<'a, K: Eq + std::hash::Hash>(
    left: &mut Vec<&'a Line>,
    right: &mut Vec<&'a Line>,
    key: impl Fn(&'a Line) -> K,
) {
    let mut counts = HashMap::<K, (usize, usize)>::new();
    left.iter().for_each(|line| counts.entry(key(line)).or_default().0 += 1);
    right.retain(|line| match counts.get_mut(&key(line)) {
        Some((held, paired)) if *paired < *held => {
            *paired += 1;
            false
        }
        _ => true,
    });
    left.retain(|line| match counts.get_mut(&key(line)) {
        Some((_, paired)) if *paired > 0 => {
            *paired -= 1;
            false
        }
        _ => true,
    });
}

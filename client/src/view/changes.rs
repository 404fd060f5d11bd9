//! What changed since the last read, as lines of the outline.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Change, Line, Rank, kin, moves, outline};
use crate::text::clip;
use crate::tree;
use crate::wire::index::between_alike_ends;
use crate::wire::{Node, NodeId, PageContent};

/// A removed line or a landmark need only be recognised.
const RECOGNISED_CHARS: usize = 48;
/// Of a line that has changed, so many bytes are kept of its start, and on each side of the change.
const AROUND_CHANGE: usize = 40;

/// A page as lines: the dialog in front apart from the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    modal: Vec<Line>,
    pub page: Vec<Line>,
    /// The read that `page` is from, where that is needed later.
    pub source: Option<Arc<PageContent>>,
    is_modal: bool,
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
        let modal = tree::front(root);
        let usable = |top: &Node| top.descendants().filter(|node| !node.actions.is_empty()).count();
        Self {
            modal: modal.map(|modal| outline::lines(modal, None)).unwrap_or_default(),
            page: outline::lines(root, modal.map(|modal| modal.id)),
            source: None,
            is_modal: modal.is_some_and(|dialog| dialog.modal),
            document: Some(root.id),
            usable: usable(root) - modal.map_or(0, usable),
        }
    }

    pub fn of(content: &Arc<PageContent>) -> Self {
        Self { source: Some(content.clone()), ..Self::new(content) }
    }

    pub fn lines(&self) -> Vec<Line> {
        self.after_dialog(self.page.clone())
    }

    /// The lines without the stretches that the last page had too, and the pairs that those hold.
    pub fn abridged(&self, pairs: &[(usize, usize)]) -> (Vec<Line>, Vec<(usize, usize)>) {
        let (lines, omitted) = kin::abridge(&self.page, pairs);
        (self.after_dialog(lines), omitted)
    }

    pub fn dialog_alone(&self) -> Vec<Line> {
        let rest = Line::new(0, "[the page comes when the dialog has closed]".into());
        self.modal.iter().cloned().chain([rest]).map(|line| line.ranked(Rank::Lead)).collect()
    }

    fn after_dialog(&self, rest: Vec<Line>) -> Vec<Line> {
        let divider = if self.is_modal { "[behind the modal]" } else { "[outside the dialog]" };
        let divider =
            (!self.modal.is_empty() && !rest.is_empty()).then(|| Line::new(0, divider.into()));
        self.modal
            .iter()
            .cloned()
            .chain(divider)
            .map(|line| line.ranked(Rank::Lead))
            .chain(rest)
            .collect()
    }

    /// A JavaScript dialog is no document.
    pub fn is_another_document_than(&self, other: &Self) -> bool {
        self.document.is_some() && self.document != other.document
    }

    /// Takes over the ids of `now` for these pairs of lines, so that they are no change.
    pub fn renumber(&mut self, now: &Self, pairs: &[(usize, usize)]) {
        for &(old, new) in pairs {
            self.page[old] = Line { list: self.page[old].list, ..now.page[new].clone() };
        }
        if now.is_another_document_than(self) {
            (self.document, self.usable) = (now.document, 0);
            self.modal.clear();
            self.page.retain(|line| line.rank != Rank::Urgent);
        }
    }

    /// Moves on to `now`, and gives the changes; `None` for another document. What changes behind
    /// a modal dialog that has blocked the page is given once that has closed.
    pub fn advance(&mut self, now: Self) -> Option<Vec<Line>> {
        if now.is_another_document_than(self) {
            *self = now;
            return None;
        }
        let closed = self.modal.first().filter(|_| now.modal.is_empty());
        let changes = match closed {
            Some(dialog) => vec![marked(dialog, Change::Removed)],
            None => diff(&self.modal, &now.modal),
        };
        let mut changes: Vec<_> = changes.into_iter().map(|line| line.ranked(Rank::Lead)).collect();
        // A dialog may say that it is modal, and leave the page in use.
        let is_blocked =
            !now.modal.is_empty() && (now.page.is_empty() || now.usable * 2 < self.usable);
        if !is_blocked {
            changes.extend(diff(&self.page, &now.page));
            (self.page, self.source, self.usable) = (now.page, now.source, now.usable);
        }
        (self.modal, self.is_modal) = (now.modal, now.is_modal);
        Some(changes)
    }
}

/// A line without its place in the hierarchy, which is no change in itself.
pub(crate) fn content(line: &Line) -> &str {
    line.text.trim_start_matches([' ', '•'])
}

fn marked(line: &Line, change: Change) -> Line {
    let is_brief = matches!(change, Change::Removed | Change::Landmark);
    let text = clip(content(line), if is_brief { RECOGNISED_CHARS } else { usize::MAX });
    Line { change: Some(change), rank: line.rank, ..Line::new(line.id, text.into_owned()) }
}

/// A line's start and what has changed in it. It is cut only at spaces, which no escape holds.
fn around_change(old: &str, new: &str) -> String {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let head = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let tail = old.bytes().rev().zip(new.bytes().rev()).take_while(is_same).count();
    let end = (new.len() - tail).max(head);
    let spaces = || new.match_indices(' ').map(|(at, _)| at);
    let start_ends = spaces().find(|&at| at >= AROUND_CHANGE);
    let change_begins = spaces().rfind(|at| at + AROUND_CHANGE <= head);
    let change_ends = spaces().find(|&at| at >= end + AROUND_CHANGE);
    let (kept, rest) = match change_ends.filter(|at| at + AROUND_CHANGE < new.len()) {
        Some(at) => (&new[..at], " …"),
        None => (new, ""),
    };
    match start_ends.zip(change_begins).filter(|(from, to)| from + AROUND_CHANGE < *to) {
        Some((from, to)) => format!("{} …{}{rest}", &kept[..from], &kept[to..]),
        None => format!("{kept}{rest}"),
    }
}

/// Lines that read the same cancel out, so a re-rendered text is no change. Of the others, those
/// of the same node are updates. Where the order is new, the lines are given in it.
fn diff(old: &[Line], new: &[Line]) -> Vec<Line> {
    let (gone, came) = between_alike_ends(old, new, |a, b| a.id == b.id && a.text == b.text);
    let (mut gone, mut came) = (Vec::from_iter(&old[gone]), Vec::from_iter(&new[came]));
    cancel(&mut gone, &mut came, |line| (line.id, content(line)));
    cancel(&mut gone, &mut came, content);

    let earlier: HashMap<_, _> = gone.iter().map(|line| (line.id, content(line))).collect();
    let mut added = came.clone();
    cancel(&mut gone, &mut added, |line| line.id);
    let (mut came, mut added) = (came.into_iter().peekable(), added.into_iter().peekable());
    let moves = moves::find(old, new);
    let present = new.iter().enumerate().filter_map(|(at, line)| {
        let is_this = |next: &&Line| std::ptr::eq(*next, line);
        let change = match (came.next_if(is_this), added.next_if(is_this)) {
            (_, Some(_)) => Change::Added,
            (Some(_), _) => {
                let text = around_change(earlier.get(&line.id).unwrap_or(&""), content(line));
                return Some(Line { text, ..marked(line, Change::Updated) });
            }
            _ if let Some(count) = moves.carried.get(&at) => {
                let remark = format!("[{count} more lines moved with it]");
                return Some(Line::new(0, remark).ranked(line.rank));
            }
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

//! Lays a tree out as lines.

use std::collections::HashSet;
use std::fmt::Write;

use super::{Line, Rank, spans, tag};
use crate::text::{clip, escape_into, quote, quote_into};
use crate::tree::is_control;
use crate::wire::{Node, NodeId, PageContent};

/// A group with at most this much text may share one line.
const SMALL_GROUP: usize = 160;
/// A row with more text than this is there for layout.
const LONGEST_ROW: usize = 2000;
/// A group of more lines than this is a section, and indenting it would tell nothing.
const LONGEST_CARD: usize = 30;

/// What the lines of a receipt begin with, besides an error's code.
const RECEIPT_WORDS: &[&str] =
    &["ok", "refused", "failed", "outcome", "interrupted", "saved", "+", "-", "~", ">", "="];

/// The first line of a view of a page.
pub(crate) fn header(page: &PageContent) -> Line {
    let root = &page.content;
    let mut text = format!("[{} page {} ", root.id, quote(&page.title));
    escape_into(&mut text, &clip(&page.url, 200), &[']', ' ', '\\']);
    tag::write_scroll(&mut text, root.scroll.filter(|_| root.role == "document"));
    if let Some(focused) = root.descendants().skip(1).find(|node| node.focused) {
        _ = write!(text, " focus={}", focused.id);
    }
    if let Some(status) = page.status {
        _ = write!(text, " status={status}");
    }
    text.push_str(if page.ready { "" } else { " still loading" });
    text.push_str(if page.truncated { " truncated at the host's limit" } else { "" });
    Line::new(root.id, text + "]").ranked(Rank::Lead)
}

/// The lines of a node and all below it, without the subtree of `except`.
pub(crate) fn lines(root: &Node, except: Option<NodeId>) -> Vec<Line> {
    let mut layout = Layout { except, ..Layout::default() };
    layout.block(root, 0);
    layout.lines
}

/// The lines of a node that was asked for by itself. A select lists every option, with its value.
pub(crate) fn scoped(mut node: Node) -> Vec<Line> {
    let options = std::mem::take(&mut node.options);
    let options = options.iter().map(|option| {
        let mut text = String::from(" [option ");
        quote_into(&mut text, &option.text);
        if option.value != option.text {
            text.push('=');
            quote_into(&mut text, &option.value);
        }
        if !option.group.is_empty() {
            text.push_str(" in ");
            quote_into(&mut text, &option.group);
        }
        text.push_str(if option.selected { " selected" } else { "" });
        text.push_str(if option.disabled { " disabled]" } else { "]" });
        Line::new(node.id, text)
    });
    lines(&node, None).into_iter().chain(options).collect()
}

/// What a search has found.
pub(super) struct Matches<'a> {
    /// Their text gets its id too.
    pub ids: HashSet<NodeId>,
    /// The folded text that was sought.
    pub text: Option<&'a str>,
}

/// These siblings on one line.
pub(super) fn one_line<'a>(
    nodes: impl Iterator<Item = &'a Node>,
    matches: Option<&Matches>,
) -> String {
    let mut line = Inline { matches, ..Inline::default() };
    nodes.for_each(|node| line.subtree(node));
    line.text
}

/// The node alone, with its id. `sought` is a search's folded text.
pub(crate) fn describe(node: &Node, sought: Option<&str>) -> String {
    let matches = Matches { ids: [node.id].into(), text: sought };
    let mut line = Inline { matches: Some(&matches), ..Inline::default() };
    line.own(node);
    line.text
}

#[derive(Default)]
struct Layout {
    lines: Vec<Line>,
    except: Option<NodeId>,
    list: NodeId,
    rank: Rank,
}

impl Layout {
    fn push(&mut self, id: NodeId, depth: usize, text: &str) {
        if !text.trim().is_empty() {
            self.lines.push(Line {
                list: self.list,
                rank: self.rank,
                ..Line::new(id, " ".repeat(depth) + text)
            });
        }
    }

    fn block(&mut self, node: &Node, depth: usize) {
        if Some(node.id) != self.except {
            let outer = self.rank;
            self.rank = rank(node, outer);
            self.lay_out(node, depth);
            self.rank = outer;
        }
    }

    fn lay_out(&mut self, node: &Node, depth: usize) {
        if self.fits_one_line(node) {
            self.rank =
                node.descendants().map(|inside| rank(inside, self.rank)).min().unwrap_or(self.rank);
            return self.push(node.id, depth, &one_line([node].into_iter(), None));
        }
        let start = self.lines.len();
        let is_tagged = tag::is_tagged(node);
        if is_prose(node) && node.text.contains('\n') {
            for part in node.text.lines() {
                let mut line = Inline::default();
                line.prose(part);
                self.push(node.id, depth, &line.text);
            }
        } else {
            let mut line = Inline::default();
            line.own(node);
            self.push(node.id, depth, &line.text);
        }
        let outer = self.list;
        if node.role == "list" {
            self.list = node.id;
        }
        self.flow(&spans::filled_rows(node), depth + usize::from(is_tagged));
        self.list = outer;
        let own = &mut self.lines[start..];
        // A group that begins with a card is a list of them.
        if !is_tagged
            && (2..=LONGEST_CARD).contains(&own.len())
            && !own[0].text[depth..].starts_with('•')
            && is_card(node)
        {
            for (n, line) in own.iter_mut().enumerate() {
                line.text.insert_str(depth, if n == 0 { "• " } else { "  " });
            }
        }
    }

    /// A link shares its line with the text on either side, as it does on the page.
    fn flow(&mut self, children: &[Node], depth: usize) {
        let is_text =
            |node: &Node| node.children.is_empty() && is_prose(node) && node.role.is_empty();
        let is_link = |node: &Node| node.children.is_empty() && node.role == "link";
        let has_text = children.iter().any(is_text);
        let joins = |a: &Node, b: &Node| {
            let in_line = |node| is_link(node) || is_text(node) && !node.text.contains('\n');
            has_text && in_line(a) && in_line(b) && (is_link(a) || is_link(b))
        };
        let mut next = 0;
        for run in children.chunk_by(joins) {
            let at = next;
            next += run.len();
            match run {
                [_] if repeats_a_name(children, at) => {}
                [alone] => self.block(alone, depth),
                _ => self.push(run[0].id, depth, &one_line(run.iter(), None)),
            }
        }
    }

    fn fits_one_line(&self, node: &Node) -> bool {
        if node.children.is_empty() || node.role == "document" {
            return false;
        }
        let is_row = node.role == "row";
        let mut room = if is_row || node.role == "heading" { LONGEST_ROW } else { SMALL_GROUP };
        let mut controls = 0;
        node.descendants().enumerate().all(|(n, inside)| {
            controls += usize::from(is_control(inside) && inside.role != "link");
            room = room.saturating_sub(inside.name().len() + 1);
            let stands_alone = match &*inside.role {
                "row" | "table" | "grid" | "iframe" => n > 0,
                "listitem" | "heading" => n > 0 && !is_row,
                _ => inside.text.contains('\n') && !is_row,
            };
            room > 0 && !stands_alone && (is_row || controls <= 1) && Some(inside.id) != self.except
        })
    }
}

fn rank(node: &Node, outer: Rank) -> Rank {
    match (&*node.role, outer) {
        ("alert" | "status" | "dialog" | "alertdialog", _) | (_, Rank::Urgent) => Rank::Urgent,
        ("main", _) => Rank::Main,
        ("banner" | "navigation" | "contentinfo" | "complementary", Rank::Ordinary) => Rank::Frame,
        _ => outer,
    }
}

/// Whether this sibling is a caption that says only what the control beside it is called.
fn repeats_a_name(siblings: &[Node], at: usize) -> bool {
    let caption = &siblings[at];
    let is_named_so = |sibling: &Node| {
        // A field may share a box with its buttons.
        let control = sibling.descendants().take(3).find(|node| tag::is_tagged(node));
        control.is_some_and(|control| {
            (is_control(control) || control.role.ends_with("group"))
                && control.role != "link"
                && control.label == caption.text
        })
    };
    let beside = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
    caption.children.is_empty()
        && is_prose(caption)
        && beside.filter_map(|at| siblings.get(at)).any(is_named_so)
        && !caption.text.is_empty()
}

/// Whether a line that began so could be taken for a heading, a card, or a line of a receipt.
fn passes_for_ours(text: &str) -> bool {
    let (first, _) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_code = |code: &str| code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    text.starts_with(['#', '•'])
        || first.len() < text.len()
            && (RECEIPT_WORDS.contains(&first) || first.strip_suffix(':').is_some_and(is_code))
}

fn is_prose(node: &Node) -> bool {
    !tag::is_tagged(node) && node.role != "heading"
}

/// A group that ties text to controls.
fn is_card(node: &Node) -> bool {
    let is_widget = |inside: &Node| is_control(inside) && inside.role != "link";
    let is_text = |inside: &Node| !is_control(inside) && !inside.text.is_empty();
    let has_title_link = node.children.first().is_some_and(|first| first.role == "link");
    matches!(&*node.role, "" | "listitem" | "article" | "group" | "row")
        && node.descendants().any(is_widget)
        && (has_title_link || node.descendants().any(is_text))
}

/// One line in the making.
#[derive(Default)]
struct Inline<'a> {
    text: String,
    matches: Option<&'a Matches<'a>>,
    in_row: bool,
    has_cell_id: bool,
    after_prose: bool,
}

impl Inline<'_> {
    fn subtree(&mut self, node: &Node) {
        self.own(node);
        let is_row = node.role == "row";
        self.in_row |= is_row;
        for (n, child) in node.children.iter().enumerate() {
            let is_match = self.matches.is_some_and(|matches| matches.ids.contains(&child.id));
            if !is_row && !is_match && repeats_a_name(&node.children, n) {
                continue;
            }
            if is_row && n > 0 {
                self.space();
                self.text.push('|');
                self.after_prose = false;
            }
            self.subtree(child);
        }
        self.sort_mark(node);
    }

    fn sort_mark(&mut self, header: &Node) {
        if matches!(&*header.sort, "ascending" | "descending") {
            self.space();
            _ = write!(self.text, "[{}]", header.sort);
            self.after_prose = false;
        }
    }

    fn own(&mut self, node: &Node) {
        if node.role == "heading" && self.text.is_empty() {
            self.text = "#".repeat(node.level.unwrap_or(2).clamp(1, 6) as usize);
        }
        let is_cell = tag::is_bare_cell(node);
        let is_tagged = tag::is_tagged(node) && !is_cell;
        if is_tagged {
            self.space();
            tag::write(&mut self.text, node, self.matches.and_then(|matches| matches.text));
            self.after_prose = false;
        }
        if is_tagged && is_control(node) {
            return;
        }
        let is_match = self.matches.is_some_and(|matches| matches.ids.contains(&node.id));
        // A row that cannot be edited needs one place to be clicked.
        let needs_id =
            is_cell && !(node.readonly && std::mem::replace(&mut self.has_cell_id, true));
        if !is_tagged && node.id != 0 && (needs_id || is_match) {
            self.space();
            _ = write!(self.text, "[{}]", node.id);
            self.prose(&node.text);
        } else if !node.text.is_empty() {
            if self.after_prose {
                self.text.push_str(" · ");
            } else if !node.text.starts_with(['.', ',', ';', ':', ')', '!', '?', ' ']) {
                self.space();
            }
            self.prose(&node.text);
        }
    }

    fn prose(&mut self, text: &str) {
        if self.text.is_empty() && passes_for_ours(text.trim_start()) {
            let indent = text.len() - text.trim_start().len();
            self.text = " ".repeat(indent) + "\\";
            return self.prose(text.trim_start());
        }
        escape_into(&mut self.text, text, if self.in_row { &['|'] } else { &[] });
        self.after_prose = true;
    }

    /// It also keeps a backslash of the page's away from a bracket of ours.
    fn space(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with([' ', '(']) {
            self.text.push(' ');
        }
    }
}

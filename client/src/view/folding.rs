//! Shortening a page that does not fit: of many lines of one kind, the first few stand for the rest.

use super::changes::content;
use super::{Line, Rank};
use crate::text::clip;

/// So many lines of a run stay.
const KEPT: usize = 3;
/// Fewer lines than this cost no more than the one that would stand for them.
const LEAST_FOLDED: usize = 3;
/// Of the names of the controls that were folded away.
const NAMES_CHARS: usize = 200;
/// A line with one of these is unlike its neighbours in a way that matters.
const STATES: &[&str] = &["=\"", " selected", " checked", " current", " expanded", " pressed"];
const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "select", "spinbutton", "upload"];

/// The same lines, with those that were folded away ranked last and a remark in their place.
pub(crate) fn fold(lines: Vec<Line>) -> Vec<Line> {
    let shapes: Vec<_> = lines.iter().map(shape).collect();
    let lengths: Vec<_> = shapes.chunk_by(|a, b| a.is_some() && a == b).map(<[_]>::len).collect();
    let (mut lines, mut folded) = (lines.into_iter(), Vec::new());
    for length in lengths {
        let mut run: Vec<_> = lines.by_ref().take(length).collect();
        let surplus = if length >= KEPT + LEAST_FOLDED { run.split_off(KEPT) } else { Vec::new() };
        folded.append(&mut run);
        folded.extend(remark(&surplus));
        folded.extend(surplus.into_iter().map(|line| line.ranked(Rank::Surplus)));
    }
    folded
}

/// The same for a site's menus, of which only the names of the plain controls stay.
pub(crate) fn fold_frame(lines: Vec<Line>) -> Vec<Line> {
    let is_plain = |line: &Line| line.rank == Rank::Frame && shape(line).is_some();
    let mut folded = Vec::new();
    for run in lines.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
        if run.len() < LEAST_FOLDED {
            folded.extend_from_slice(run);
            continue;
        }
        let mut names: Vec<_> = run.iter().flat_map(tags).filter_map(name).collect();
        names.dedup();
        let text = format!("[menu: {}]", clip(&names.join(", "), 2 * NAMES_CHARS));
        folded.push(Line::new(0, text).ranked(Rank::Frame));
        folded.extend(run.iter().map(|line| line.clone().ranked(Rank::Surplus)));
    }
    folded
}

/// What follows the id in each of a line's brackets.
fn tags(line: &Line) -> impl Iterator<Item = &str> {
    let text = content(line);
    let ours = text.match_indices('[').filter(|&(at, _)| !text[..at].ends_with('\\'));
    ours.map(|(at, _)| text[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// The kinds of a line's controls, and whether it is a row. Prose and fields have no shape.
fn shape(line: &Line) -> Option<(Rank, Vec<&str>, bool)> {
    let kind = |tag| str::trim_start(tag).split([' ', ':', ']', '=']).next().unwrap_or_default();
    let mut kinds: Vec<_> = tags(line).map(kind).collect();
    kinds.dedup();
    let is_row = line.text.contains(" | ");
    let is_sentence = !is_row && !content(line).starts_with('[');
    let stands_out = kinds.iter().any(|kind| FIELDS.contains(kind))
        || STATES.iter().any(|state| line.text.contains(state));
    (line.id != 0
        && !matches!(line.rank, Rank::Urgent | Rank::Surplus)
        && !is_sentence
        && !stands_out)
        .then_some((line.rank, kinds, is_row))
}

/// A control can be used by its name, so the remark lists those.
fn remark(surplus: &[Line]) -> Option<Line> {
    let first = surplus.first()?;
    let names: Option<Vec<_>> = surplus.iter().map(sole_name).collect();
    let names = names.map(|names| format!(": {}", clip(&names.join(", "), NAMES_CHARS)));
    let indent = " ".repeat(first.text.len() - first.text.trim_start().len());
    let text = format!("{indent}[and {} like these{}]", surplus.len(), names.unwrap_or_default());
    Some(Line::new(0, text).ranked(first.rank))
}

/// Of a line that is one control.
fn sole_name(line: &Line) -> Option<&str> {
    let (mut tags, text) = (tags(line), content(line));
    let is_sole = text.starts_with('[') && text.ends_with(']');
    name(tags.next().filter(|_| is_sole && tags.next().is_none())?)
}

/// It ends at the first escape.
fn name(tag: &str) -> Option<&str> {
    let tag = tag.split(['\\', ']']).next()?;
    tag.strip_prefix(':').or_else(|| tag.split('"').nth(1))
}

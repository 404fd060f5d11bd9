//! Lines that say the same under other ids, as after a reload or on a site's next page.

use std::collections::{HashMap, VecDeque};

use super::changes::content;
use super::moves::without_ids;
use super::{Line, Rank};
use crate::ids::{Succession, ids_in};
use crate::text::{clip, quote};
use crate::wire::index::between_alike_ends;

/// Of the old lines that read like a new one, so many are tried.
const TRIED: usize = 8;
/// A shorter stretch costs no more than the line that would stand for it.
const WORTH_OMITTING: usize = 120;

/// The places of such lines among the old and the new, in the new order.
pub(crate) fn pair(
    old: &[Line],
    new: &[Line],
    is_known: impl Fn(&Line) -> bool,
    succession: &Succession,
) -> Vec<(usize, usize)> {
    let (gone, came) = between_alike_ends(old, new, |a, b| a.id == b.id && a.text == b.text);
    let mut unpaired = HashMap::<_, VecDeque<_>>::new();
    // An alert that is given again is news again.
    for at in gone.filter(|&at| is_known(&old[at]) && old[at].rank != Rank::Urgent) {
        unpaired.entry(without_ids(content(&old[at]))).or_default().push_back(at);
    }
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for to in came {
        let Some(alike) = unpaired.get_mut(&without_ids(content(&new[to]))) else { continue };
        let is_kin = |&n: &usize| {
            let ids = ids_in(&old[alike[n]].text).zip(ids_in(&new[to].text));
            let is_in_frame = new[to].rank == Rank::Frame;
            ids.into_iter().all(|(old, new)| old == new || succession.holds(old, new, is_in_frame))
        };
        let next = pairs.last().and_then(|&(from, _)| alike.binary_search(&(from + 1)).ok());
        let found = next.into_iter().chain(0..alike.len().min(TRIED)).find(is_kin);
        pairs.extend(found.and_then(|n| alike.remove(n)).map(|from| (from, to)));
    }
    pairs
}

/// The lines, with one for each stretch that the last page had too; and the pairs that were left out.
pub(super) fn abridge(
    lines: &[Line],
    pairs: &[(usize, usize)],
) -> (Vec<Line>, Vec<(usize, usize)>) {
    let (mut kept, mut omitted, mut next) = (Vec::new(), Vec::new(), 0);
    let follows = |a: &(usize, usize), b: &(usize, usize)| (a.0 + 1, a.1 + 1) == *b;
    for run in pairs.chunk_by(follows) {
        let stretch = &lines[run[0].1..][..run.len()];
        if !is_worth_omitting(stretch.iter()) {
            continue;
        }
        kept.extend_from_slice(&lines[next..run[0].1]);
        let ends = match stretch {
            [first, .., last] => format!("{} to {}", gist(first), gist(last)),
            _ => gist(&stretch[0]),
        };
        kept.push(Line::new(0, format!("[as on the last page: {ends}]")).ranked(stretch[0].rank));
        omitted.extend_from_slice(run);
        next = run[0].1 + run.len();
    }
    kept.extend_from_slice(&lines[next..]);
    (kept, omitted)
}

pub(crate) fn is_worth_omitting<'a>(lines: impl Iterator<Item = &'a Line>) -> bool {
    lines.map(|line| line.text.len()).sum::<usize>() >= WORTH_OMITTING
}

/// Enough of a line to know it by.
fn gist(line: &Line) -> String {
    let words = without_ids(content(line)).replace([']', '"', '\\', '#'], "");
    quote(&clip(words.trim_start_matches([' ', ':']), 24))
}

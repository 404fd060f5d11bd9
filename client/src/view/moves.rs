//! Which lines have changed places, and what says where they are now.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use super::Line;
use super::changes::content;
use crate::wire::index::between_alike_ends;

/// Moved lines with at most this many others between them are shown as one stretch.
const BRIDGED: usize = 2;
/// Of lines that have moved as one block, so many say which block it is.
const BLOCK_HEAD: usize = 3;

/// Positions among the new lines.
#[derive(Debug, Default)]
pub(super) struct Moves {
    /// The stretches to show in their new order.
    pub moved: HashSet<usize>,
    /// The lines beside those, and the titles of the lists that they have joined.
    pub landmarks: HashSet<usize>,
    /// Where the rest of a long block begins, and how many lines that is.
    pub carried: HashMap<usize, usize>,
}

pub(super) fn find(old: &[Line], new: &[Line]) -> Moves {
    let (gone, came) =
        between_alike_ends(old, new, |a, b| a.list == b.list && content(a) == content(b));
    let head = gone.start;
    let pairs: Vec<_> =
        pair(&old[gone], &new[came]).map(|(from, to)| (from + head, to + head)).collect();
    if pairs.is_empty() {
        return Moves::default();
    }

    let stays = heaviest_run(&pairs, |to| weight(new, to));
    let [old_lists, new_lists] =
        [old, new].map(|lines| lines.iter().map(|line| line.list).collect::<HashSet<_>>());
    // A list that was only drawn again has a new id too.
    let has_changed_list = |from: usize, to: usize| {
        let (left, joined) = (old[from].list, new[to].list);
        left != joined
            && left.min(joined) != 0
            && (new_lists.contains(&left) || old_lists.contains(&joined))
    };
    let mut moves = Moves::default();
    let mut stretches = Vec::<Range<usize>>::new();
    let (old_titles, new_titles) = (titles(old), titles(new));
    for (&(from, to), stays) in pairs.iter().zip(stays) {
        if stays && !has_changed_list(from, to) {
            continue;
        }
        match stretches.last_mut() {
            Some(stretch) if to - stretch.end <= BRIDGED => stretch.end = to + 1,
            _ => stretches.push(to..to + 1),
        }
        let left = old_titles[from].map(|title| content(&old[title]));
        moves.landmarks.extend(new_titles[to].filter(|&title| Some(content(&new[title])) != left));
    }
    for stretch in stretches {
        let is_beside = |inside: usize, other: &usize| {
            new.get(*other).is_some_and(|line| [0, new[inside].list].contains(&line.list))
        };
        moves
            .landmarks
            .extend(stretch.start.checked_sub(1).filter(|at| is_beside(stretch.start, at)));
        moves.landmarks.extend(Some(stretch.end).filter(|at| is_beside(stretch.end - 1, at)));
        moves.moved.extend(stretch);
    }
    let moved: Vec<_> = pairs.into_iter().filter(|(_, to)| moves.moved.contains(to)).collect();
    let blocks = moved.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b);
    for rest in
        blocks.filter_map(|block| block.get(BLOCK_HEAD..)).filter(|rest| rest.len() > BLOCK_HEAD)
    {
        rest.iter().for_each(|(_, to)| _ = moves.moved.remove(to));
        moves.carried.insert(rest[0].1, rest.len());
    }
    moves
}

/// The old and the new position of each line that can be told in both, in the new order.
fn pair(old: &[Line], new: &[Line]) -> impl Iterator<Item = (usize, usize)> {
    let mut sources = vec![None; new.len()];
    if !old.is_empty() && !new.is_empty() {
        pair_by(old, new, &mut sources, |line| (line.id, content(line)));
        pair_by(old, new, &mut sources, |line| without_ids(content(line)));
        pair_by(old, new, &mut sources, |line| line.id);
        pair_repeats(old, new, &mut sources);
    }
    sources.into_iter().enumerate().filter_map(|(to, from)| Some((from?, to)))
}

/// Pairs the lines whose key is on each side once.
fn pair_by<'a, K: Eq + Hash>(
    old: &'a [Line],
    new: &'a [Line],
    sources: &mut [Option<usize>],
    key: impl Fn(&'a Line) -> K,
) {
    if sources.iter().all(Option::is_some) {
        return;
    }
    let taken: HashSet<_> = sources.iter().flatten().copied().collect();
    let mut places = HashMap::<K, [Vec<usize>; 2]>::new();
    for (side, lines) in [old, new].into_iter().enumerate() {
        for (at, line) in lines.iter().enumerate() {
            places.entry(key(line)).or_default()[side].push(at);
        }
    }
    for [from, to] in places.values() {
        if let (&[from], &[to]) = (&from[..], &to[..])
            && !taken.contains(&from)
        {
            sources[to].get_or_insert(from);
        }
    }
}

/// Lines that read the same are paired in order, but only if no line came or went.
fn pair_repeats(old: &[Line], new: &[Line], sources: &mut [Option<usize>]) {
    let taken: HashSet<_> = sources.iter().flatten().copied().collect();
    let mut left: Vec<_> = (0..old.len()).filter(|at| !taken.contains(at)).collect();
    let mut right: Vec<_> = (0..new.len()).filter(|&at| sources[at].is_none()).collect();
    left.sort_by_key(|&at| content(&old[at]));
    right.sort_by_key(|&at| content(&new[at]));
    if left.iter().map(|&at| content(&old[at])).eq(right.iter().map(|&at| content(&new[at]))) {
        left.into_iter().zip(right).for_each(|(from, to)| sources[to] = Some(from));
    }
}

/// A page may draw a moved item anew, which gives it other ids. The page's own numbers stay.
pub(super) fn without_ids(text: &str) -> String {
    let (mut rest, mut follows_ours) = (String::new(), false);
    for part in text.split('[') {
        rest += part.trim_start_matches(|c: char| follows_ours && c.is_ascii_digit());
        follows_ours = !part.ends_with('\\');
    }
    rest
}

fn depth(line: &Line) -> usize {
    line.text.len() - line.text.trim_start().len()
}

fn heading_level(line: &Line) -> usize {
    content(line).bytes().take_while(|&byte| byte == b'#').count().min(6)
}

fn opens_container(lines: &[Line], at: usize) -> bool {
    !lines[at].text.trim_start().starts_with('•')
        && lines.get(at + 1).is_some_and(|next| depth(next) > depth(&lines[at]))
}

/// An item passes a heading, and not the heading the item.
fn weight(lines: &[Line], at: usize) -> usize {
    match heading_level(&lines[at]) {
        0 if opens_container(lines, at) => 16,
        0 => 1,
        level => 8 << (2 * (6 - level)),
    }
}

/// For each line, the nearest heading or container before it.
fn titles(lines: &[Line]) -> Vec<Option<usize>> {
    let is_title = |at: usize| heading_level(&lines[at]) > 0 || opens_container(lines, at);
    let mut latest = None;
    let step = |at| {
        let next = if is_title(at) { Some(at) } else { latest };
        std::mem::replace(&mut latest, next).filter(|_| !is_title(at))
    };
    (0..lines.len()).map(step).collect()
}

/// Which pairs belong to the heaviest run that has kept its order.
fn heaviest_run(pairs: &[(usize, usize)], weight: impl Fn(usize) -> usize) -> Vec<bool> {
    // A Fenwick tree over the old positions: the best run that ends before each, and its last pair.
    let mut best = vec![(0, None); pairs.iter().map(|pair| pair.0 + 2).max().unwrap_or(0)];
    let mut previous = Vec::new();
    let mut heaviest = (0, None);
    for (n, &(from, to)) in pairs.iter().enumerate() {
        let below = std::iter::successors(Some(from), |&at| Some(at & at.wrapping_sub(1)));
        let (total, last) =
            below.take_while(|&at| at > 0).map(|at| best[at]).max().unwrap_or((0, None));
        previous.push(last);
        let run = (total + weight(to), Some(n));
        heaviest = heaviest.max(run);
        let mut at = from + 1;
        while at < best.len() {
            best[at] = best[at].max(run);
            at += at & at.wrapping_neg();
        }
    }
    let mut stays = vec![false; pairs.len()];
    std::iter::successors(heaviest.1, |&n| previous[n]).for_each(|n| stays[n] = true);
    stays
}

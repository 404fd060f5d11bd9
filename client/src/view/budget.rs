//! Cutting lines to a number of tokens, with the rest kept for later.

use std::collections::VecDeque;

use super::{Line, Rank};

/// What the line that announces the rest takes.
const NOTICE: usize = 24;
/// A smaller budget would hold little but that line.
const LEAST: usize = 64;

/// Estimates tokens without a vocabulary, a character at a time, and errs on the high side.
#[derive(Default)]
struct Counter {
    tokens: usize,
    previous: char,
    /// How far into its token the latest character is.
    run: usize,
    consonants: usize,
    /// Whether this word has had a digit or an inner capital, as hashes and codes do.
    is_code: bool,
}

impl Counter {
    fn add(&mut self, c: char) -> usize {
        let previous = std::mem::replace(&mut self.previous, c);
        let is_consonant = c.is_ascii_alphabetic() && !"aeiouyAEIOUY".contains(c);
        self.consonants = if is_consonant { self.consonants + 1 } else { 0 };
        let is_inner_capital = c.is_ascii_uppercase() && previous.is_ascii_lowercase();
        self.is_code =
            c.is_ascii_digit() || is_inner_capital || self.is_code && c.is_ascii_alphabetic();
        let (continues, longest) = match c {
            'A'..='Z' if self.is_code => (false, 1),
            'a'..='z' if self.is_code => (previous.is_ascii_alphabetic(), 2),
            // Letters that make no syllable make no word of the vocabulary either.
            'a'..='z' if self.consonants > 3 => (false, 1),
            'a'..='z' => (previous.is_ascii_alphabetic() || previous == ' ', 8),
            'A'..='Z' if previous.is_ascii_uppercase() => (true, 3),
            'A'..='Z' => (previous == ' ', 8),
            '0'..='9' => (previous.is_ascii_digit(), 3),
            ' ' => (previous == ' ' && self.run > 1, 16),
            _ if c.is_ascii() => (previous == ' ' || previous.is_ascii_punctuation(), 2),
            _ => (previous == ' ', 2),
        };
        if continues && self.run < longest {
            self.run += 1;
        } else {
            self.run = 1;
            self.tokens += 1;
        }
        // Symbols and rare scripts take a token for every byte or two.
        self.tokens +=
            usize::from(c.len_utf8() > 2 && !c.is_alphabetic()) + usize::from(c.len_utf8() > 3);
        self.tokens
    }
}

/// Whether [`take`] would leave none of them.
pub(crate) fn fits<'a>(lines: impl IntoIterator<Item = &'a Line>, budget: Option<usize>) -> bool {
    let Some(budget @ 1..) = budget else { return true };
    let tokens = |line: &Line| {
        let mut counter = Counter::default();
        line.text.chars().map(|c| counter.add(c)).last().unwrap_or(0) + 1
    };
    let room = budget.max(LEAST) - NOTICE - 1;
    lines.into_iter().try_fold(room, |room, line| room.checked_sub(tokens(line))).is_some()
}

/// Takes from the front of `lines` what fits in `budget`. A line that is longer than half of the
/// budget is split, so that every call makes headway.
pub(super) fn take(lines: &mut VecDeque<Line>, budget: usize) -> Vec<Line> {
    let budget = budget.max(LEAST);
    let mut room = budget - NOTICE;
    let mut taken = Vec::new();
    // What has been folded away comes only when it is asked for.
    let is_asked_for = lines.front().is_some_and(|line| line.rank == Rank::Surplus);
    while let Some(mut line) = lines.pop_front_if(|line| is_asked_for || line.rank != Rank::Surplus)
    {
        let mut counter = Counter::default();
        let overflow = line.text.char_indices().find(|&(_, c)| counter.add(c) + 2 > room);
        let Some((end, _)) = overflow else {
            room = room.saturating_sub(counter.tokens + 1);
            taken.push(line);
            continue;
        };
        if room >= budget / 2 {
            let rest = line.text.split_off(split_point(&line.text[..end]));
            lines.push_front(Line { text: format!("…{rest}"), change: None, ..line });
            line.text.push('…');
            taken.push(line);
        } else {
            lines.push_front(line);
        }
        break;
    }
    taken
}

/// Between words if one is near, and never between a backslash and what it escapes.
fn split_point(head: &str) -> usize {
    match head.rfind(' ') {
        Some(space) if space > head.len() / 2 => space,
        _ if head.ends_with('\\') => head.len() - 1,
        _ => head.len(),
    }
}

//! Writes a text node after the one before it, so that the two mean what they look like.

use std::borrow::Cow;

use crate::scene::{Flag, Rect, Scene};
use crate::text::{Run, Spacing};

/// Fragments this far apart are separate words, though no space is written between them.
const WORD_GAP: f32 = 3.0;
/// A fragment whose foot is off by this share of its height has left the line.
const OFF_THE_LINE: f32 = 0.2;
/// A longer fragment is no exponent, index or number of cents.
const LONGEST_SCRIPT: usize = 16;
/// These read the same whether they are raised or not.
const ORDINALS: [&str; 4] = ["st", "nd", "rd", "th"];
const SIGNS: &str = "0123456789+-−n";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋ₙ";

#[derive(Clone, Copy, PartialEq)]
enum Level {
    OnTheLine,
    Raised,
    Lowered,
}

#[derive(Default)]
pub struct Prose {
    pub run: Run,
    last_fragment: Rect,
}

impl Prose {
    /// `text` is the node's, or a start of it.
    pub fn push(&mut self, scene: &Scene, node: usize, text: &str, spacing: Spacing) {
        let bounds = scene.bounds(node);
        let text = self.off_the_line(scene, node, text);
        let last = std::mem::replace(&mut self.last_fragment, bounds);
        let gap = (bounds.left - last.right).max(last.left - bounds.right);
        let is_apart = gap >= WORD_GAP && !last.is_empty() && !bounds.is_empty();
        if is_apart
            && matches!(text, Cow::Borrowed(_))
            && self.run.ends_in_word()
            && text.starts_with(char::is_alphanumeric)
        {
            self.run.space();
        }
        self.run.strike(scene.has(node, Flag::Struck));
        self.run.push(&text, spacing);
        self.run.strike(false);
    }

    /// Raised or lowered text, where it would otherwise join the number or the word before it.
    fn off_the_line<'a>(&self, scene: &Scene, node: usize, text: &'a str) -> Cow<'a, str> {
        let joins = |last: &char| last.is_alphanumeric() || *last == ')';
        let Some(last) = self.run.last().filter(joins) else { return text.into() };
        let (after_digit, word) = (last.is_ascii_digit(), text.trim_end());
        if !text.starts_with(|c: char| c.is_alphanumeric() || SIGNS.contains(c))
            || ORDINALS.contains(&word)
        {
            return text.into();
        }
        let is_number = word.contains(|c: char| c.is_ascii_digit());
        let (mark, forms) = match self.level(scene, node, after_digit && is_number) {
            Level::Raised if after_digit || is_number => ('^', RAISED),
            Level::Lowered if after_digit => ('_', LOWERED),
            _ => return text.into(),
        };
        let form = |c| forms.chars().nth(SIGNS.chars().position(|sign| sign == c)?);
        let written: Option<String> = word.chars().map(form).collect();
        (written.unwrap_or_else(|| format!("{mark}{word}")) + &text[word.len()..]).into()
    }

    /// Styles raise a price's cents in many ways, so between digits the boxes decide.
    fn level(&self, scene: &Scene, node: usize, is_between_digits: bool) -> Level {
        let (last, own) = (self.last_fragment, scene.bounds(node));
        let tagged = scene.ancestors(node).take(3).find_map(|above| match scene.tag(above) {
            "sup" => Some(Level::Raised),
            "sub" => Some(Level::Lowered),
            _ => None,
        });
        let sinks = own.bottom - last.bottom;
        let is_measured = is_between_digits
            && scene.text(node).len() <= LONGEST_SCRIPT
            // Larger text after smaller has come back to the line.
            && own.height() <= last.height() + 0.5
            && own.shares_rows_with(last);
        match tagged {
            // Both are off the line, and so on one of their own.
            Some(_) if sinks.abs() < 0.5 && (own.top - last.top).abs() < 0.5 => Level::OnTheLine,
            Some(level) => level,
            None if is_measured && sinks < -OFF_THE_LINE * own.height() => Level::Raised,
            None if is_measured && sinks > 0.5 && own.height() < last.height() => Level::Lowered,
            None => Level::OnTheLine,
        }
    }
}

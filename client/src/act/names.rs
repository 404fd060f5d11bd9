//! How well a node's name fits the one that was asked for.

use crate::text::{bare_name, has_phrase};

/// Each begins the shortcut that a menu prints after a name.
const SHORTCUT_KEYS: &[&str] = &["ctrl", "control", "alt", "shift", "cmd", "meta", "option"];
const SHORTCUT_SIGNS: [char; 4] = ['⌘', '⌃', '⌥', '⇧'];
/// After one of these, a part of a name means the opposite.
const NEGATIONS: &[&str] = &["don't", "not", "never", "no", "without", "undo", "cancel", "stop"];
/// A longer figure is a part of the name, and no count.
const COUNT_DIGITS: usize = 3;

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Whole,
    Undecorated,
    Part,
}

/// `sought` is a [`bare_name`].
pub(super) fn fit(name: &str, sought: &str) -> Option<Fit> {
    let (name, words) = (bare_name(name), without_signs(sought));
    if name == sought {
        Some(Fit::Whole)
    } else if words.is_empty() || !name.contains(words) {
        None
    } else if undecorated(&name).any(|plain| plain == words) {
        Some(Fit::Undecorated)
    } else {
        let mut others = name.split(' ').filter(|word| !has_phrase(sought, word));
        let is_negated = others.any(|word| NEGATIONS.contains(&word));
        (has_phrase(&name, sought) && !is_negated).then_some(Fit::Part)
    }
}

/// The sign of a figure is no decoration.
fn without_signs(name: &str) -> &str {
    let words = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_signed = words.starts_with(|c: char| c.is_ascii_digit())
        && name[..name.len() - words.len()].ends_with(['-', '+', '−', '<', '>']);
    if is_signed { name } else { words }.trim_end_matches(|c: char| !c.is_alphanumeric())
}

/// The name, as one decoration after another is taken off.
fn undecorated(name: &str) -> impl Iterator<Item = &str> {
    let shorter = |name: &&str| {
        let shortcut = name.char_indices().map(|(at, _)| at).find(|&at| is_shortcut(name, at));
        let aside = name.trim_end().strip_suffix(')').and_then(|open| open.rfind('('));
        let count = name.trim_end().rsplit_once(' ').filter(|(_, last)| {
            last.len() <= COUNT_DIGITS && last.bytes().all(|byte| byte.is_ascii_digit())
        });
        aside.or(shortcut).or(count.map(|(words, _)| words.len()))
    };
    std::iter::successors(Some(name), move |name| Some(&name[..shorter(name)?]))
        .take(4)
        .map(without_signs)
}

fn is_shortcut(name: &str, at: usize) -> bool {
    let is_chord = |key: &&str| {
        name[at..].strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with(['+', '-']))
    };
    at > 0 && (name[at..].starts_with(SHORTCUT_SIGNS) || SHORTCUT_KEYS.iter().any(is_chord))
}

#[cfg(test)]
mod tests {
    use super::Fit::*;
    use super::*;

    #[test]
    fn a_name_fits_whole_without_its_decoration_or_in_part() {
        for (name, sought, expected) in [
            ("COPY:", "copy", Some(Whole)),
            ("Copy Ctrl+Shift+C", "copy", Some(Undecorated)),
            ("Copy⌘C", "copy", Some(Undecorated)),
            ("Copy (Ctrl + C)", "copy", Some(Undecorated)),
            ("＋ New list ▾", "new list", Some(Undecorated)),
            ("* Town : (optional)", "town", Some(Undecorated)),
            ("Inbox 12", "inbox", Some(Undecorated)),
            ("Order 1041", "order", Some(Part)),
            ("Copy the link", "link", Some(Part)),
            ("Don't save", "save", None),
            ("Unpublish", "publish", None),
            ("-10", "+10", None),
            ("×", "+", None),
        ] {
            assert_eq!(fit(name, sought), expected, "{name}");
        }
    }
}

//! One secret, and where in a text it can be told without garbling what else is there.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use regex::{Regex, RegexBuilder};

use super::MASK;
use crate::tree::words;
use crate::wire::{Node, NodeId};

/// With fewer characters, a match in a sentence is likelier to be chance.
const DISTINCT_CHARS: usize = 6;
const DISTINCT_WORD: usize = 8;
/// Nothing shorter is looked for in a text, nor taken for a part of a secret.
const LEAST_CHARS: usize = 4;
const CARD_DIGITS: usize = 12;
/// A longer one, such as a key, is known by each piece of this length.
const PIECE_CHARS: usize = 64;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Source {
    /// A field held it.
    Held,
    Written,
    /// The user named it, and the agent has never seen it.
    Named,
}

pub(super) struct Secret {
    pub text: String,
    pub source: Source,
    /// For one that nothing else would read like. It knows the forms of an address and of a card.
    pattern: Option<Regex>,
    /// The root of the document in which it was learnt.
    document: NodeId,
    /// The nodes that read like it, or like a part of it, before it could have got there.
    older: HashSet<NodeId>,
}

impl Secret {
    /// `page` is the tree at this moment.
    pub fn new(text: &str, source: Source, page: &Node) -> Self {
        let chars = text.chars().count();
        let lower = text.to_lowercase();
        let is_on_page =
            || page.descendants().flat_map(words).any(|own| own.to_lowercase().contains(&lower));
        let is_distinct = match text.chars().all(char::is_alphabetic) {
            _ if text.chars().all(|c| text.starts_with(c)) && source == Source::Held => false,
            _ if source == Source::Named => chars >= LEAST_CHARS,
            true => chars >= DISTINCT_WORD && !is_on_page(),
            false => chars >= DISTINCT_CHARS,
        };
        let is_alike = |node: &&Node| {
            node.text.ends_with(text) || !node.value.is_empty() && text.contains(&node.value)
        };
        Self {
            text: text.to_owned(),
            source,
            pattern: is_distinct.then(|| pattern(text)).flatten(),
            document: page.id,
            older: page.descendants().filter(is_alike).map(|node| node.id).collect(),
        }
    }

    /// Tells whether it was there.
    pub fn mask(&self, text: &mut String) -> bool {
        let Some(pattern) = &self.pattern else { return false };
        let mut found: Vec<_> = pattern.find_iter(text).map(|found| found.range()).collect();
        // A number is not in a longer one.
        let is_digit = |c: char| c.is_ascii_digit();
        if self.text.chars().all(is_digit) && self.text.len() < CARD_DIGITS {
            found.retain(|own| {
                !text[..own.start].ends_with(is_digit) && !text[own.end..].starts_with(is_digit)
            });
        }
        found.iter().rev().for_each(|range| text.replace_range(range.clone(), MASK));
        self.mask_cut_end(text) || !found.is_empty()
    }

    /// An excerpt may end in the middle of it.
    fn mask_cut_end(&self, text: &mut String) -> bool {
        let Some(kept) = text.strip_suffix('…') else { return false };
        let starts = self.text.char_indices().skip(LEAST_CHARS).map(|(at, _)| &self.text[..at]);
        let Some(start) = starts.filter(|start| kept.ends_with(start)).last() else {
            return false;
        };
        *text = format!("{}{MASK}…", &kept[..kept.len() - start.len()]);
        true
    }

    /// A form that is sent by GET writes even the shortest one where it cannot be mistaken.
    pub fn mask_address(&self, url: &mut String) {
        self.mask(url);
        let Some(start) = url.find(['?', '#']) else { return };
        let parts = url[start..].split_inclusive(['?', '&', '#']).map(|part| {
            let (pair, end) = part.split_at(part.trim_end_matches(['?', '&', '#']).len());
            match pair.split_once('=') {
                Some((name, value)) if decoded(value) == self.text => format!("{name}={MASK}{end}"),
                _ => part.to_owned(),
            }
        });
        *url = format!("{}{}", &url[..start], parts.collect::<String>());
    }

    /// Masks a text that is just the secret, perhaps after a caption.
    pub fn mask_whole(&self, text: &mut String) -> bool {
        let lead =
            text.strip_suffix(&self.text).filter(|lead| lead.is_empty() || lead.ends_with(": "));
        let Some(lead) = lead.filter(|_| self.text.chars().count() >= LEAST_CHARS) else {
            return false;
        };
        *text = format!("{lead}{MASK}");
        true
    }

    /// A plain one is told in a text only where its own page has newly written it out by itself.
    pub fn mask_shown(&self, node: &mut Node, document: NodeId) -> bool {
        document == self.document
            && !self.older.contains(&node.id)
            && self.mask_whole(&mut node.text)
    }

    /// Whether a field holds it, or a telling part of it. While it is being written, any part tells.
    pub fn is_in(&self, field: &Node, document: NodeId, is_being_written: bool) -> bool {
        let value = &*field.value;
        let is_telling =
            value == self.text || is_being_written || value.chars().count() >= LEAST_CHARS;
        let is_near =
            document == self.document || value == self.text && value.chars().count() >= LEAST_CHARS;
        !value.is_empty()
            && self.text.contains(value)
            && is_telling
            && is_near
            && !self.older.contains(&field.id)
    }

    pub fn is_distinct(&self) -> bool {
        self.pattern.is_some()
    }
}

fn decoded(value: &str) -> String {
    percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned()
}

fn pattern(text: &str) -> Option<Regex> {
    let is_gap = |c: &char| matches!(c, ' ' | '-');
    let digits: Vec<_> = text.chars().filter(|c| !is_gap(c)).map(String::from).collect();
    let is_card =
        digits.len() >= CARD_DIGITS && digits.iter().all(|digit| digit.parse::<u8>().is_ok());
    let forms = |c: char| {
        let escaped: String =
            c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
        match c {
            _ if c.is_ascii_alphanumeric() => c.to_string(),
            _ if c.is_whitespace() => format!(r"(?:\s|\+|\\n|{escaped})+"),
            // A receipt or a script's JSON puts a backslash before some signs.
            _ => format!(r"(?:\\*{}|{escaped})", regex::escape(&c.to_string())),
        }
    };
    let chars: Vec<_> = text.trim().chars().collect();
    let pieces = chars.chunks(PIECE_CHARS).filter(|piece| piece.len() >= LEAST_CHARS);
    let pieces: Vec<String> =
        pieces.map(|piece| piece.iter().copied().map(forms).collect()).collect();
    let pattern = if is_card { digits.join(r"(?:[ +-]|%20)?") } else { pieces.join("|") };
    let pattern = Some(pattern).filter(|pattern| !pattern.is_empty())?;
    RegexBuilder::new(&pattern).case_insensitive(true).size_limit(1 << 27).build().ok()
}

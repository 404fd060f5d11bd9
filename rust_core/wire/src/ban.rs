//! Which nodes a ban covers.

use serde::{Deserialize, Serialize};

use super::index::{Index, is_control, names, words};

/// Controls that no event of an action may reach.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ban {
    /// Words of their name, in any case.
    pub name: String,
    /// Words that their row or card must hold too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
}

impl Ban {
    /// A ban on the controls with these words in their name.
    pub fn new(name: impl Into<String>, near: Option<String>) -> Self {
        Self { name: name.into(), near }
    }
}

/// Bans, ready to be held against a tree.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Bans {
    folded: Vec<Ban>,
    /// A client has Unicode's tables, and a host has none.
    normalize: fn(String) -> String,
}

impl Default for Bans {
    fn default() -> Self {
        Self::new(&[], |text| text)
    }
}

#[doc(hidden)]
impl Bans {
    pub fn new(bans: &[Ban], normalize: fn(String) -> String) -> Self {
        let fold = |words: &str| normalize(fold(words));
        let folded =
            bans.iter().map(|ban| Ban::new(fold(&ban.name), ban.near.as_deref().map(fold)));
        Self { folded: folded.filter(|ban| !ban.name.is_empty()).collect(), normalize }
    }

    fn fold(&self, text: &str) -> String {
        (self.normalize)(fold(text))
    }

    /// Whether a text holds a banned name, wherever it stands.
    pub fn are_named_in(&self, text: &str) -> bool {
        let text = self.fold(text);
        self.folded.iter().any(|ban| has_words(&text, &ban.name))
    }

    /// Whether something with this name is banned at this place of the tree.
    pub fn cover_name(&self, name: &str, index: &Index, at: usize) -> bool {
        let name = self.fold(name);
        self.folded.iter().filter(|ban| has_words(&name, &ban.name)).any(|ban| {
            ban.near.as_deref().is_none_or(|near| {
                let around = index.nodes[index.context(at)].iter().flat_map(|node| words(node));
                has_words(&self.fold(&around.collect::<Vec<_>>().join(" ")), near)
            })
        })
    }

    /// Plain text counts when it is nothing but the name: a listener above may make it a control.
    pub fn cover(&self, index: &Index, at: usize) -> bool {
        let node = index.nodes[at];
        let is_only = |name: &str| {
            let name = self.fold(name);
            self.folded
                .iter()
                .any(|ban| ban.name == name.trim_end_matches([':', '*', '.', '…', ' ']))
        };
        let may_be_control = matches!(&*node.role, "" | "img") && node.children.is_empty();
        // An editor's text is what has been written in it.
        let is_value = |name: &str| node.role == "textbox" && name == node.text;
        names(node)
            .filter(|name| is_control(node) && !is_value(name) || may_be_control && is_only(name))
            .any(|name| self.cover_name(name, index, at))
    }
}

/// The same for names that differ in case, spacing, width, raised marks or invisible characters.
fn fold(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{ad}' | '\u{34f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => None,
        '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '~' => None,
        '²' | '³' | '¹' | 'ʰ'..='ʸ' | 'ᴬ'..='ᵪ' | '⁰'..='ₜ' => Some(' '),
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0),
        '’' => Some('\''),
        _ => Some(c),
    };
    let text: String = text.chars().filter_map(plain).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A count or a footnote's number may touch a word, and it is still that word.
fn has_words(text: &str, phrase: &str) -> bool {
    // From U+0E00 on come the scripts that put no space between words.
    let is_letter = |c: char| c.is_alphabetic() && c < '\u{e00}';
    let joins = |left: &str, right: &str| {
        left.chars()
            .next_back()
            .zip(right.chars().next())
            .is_some_and(|(a, b)| is_letter(a) && is_letter(b) || a.is_numeric() && b.is_numeric())
    };
    text.match_indices(phrase)
        .any(|(at, _)| !joins(&text[..at], phrase) && !joins(phrase, &text[at + phrase.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_however_it_is_dressed() {
        let bans = Bans::new(&[Ban::new("Delete", None), Ban::new("User 1", None)], |text| text);
        for name in
            ["DELETE selected", "Delete1", "Delete²", "Ｄelete", "De\u{ad}lete", "~~Delete~~"]
        {
            assert!(bans.are_named_in(name), "{name}");
        }
        for name in ["Undeleted", "Deleted", "User 10"] {
            assert!(!bans.are_named_in(name), "{name}");
        }
    }
}

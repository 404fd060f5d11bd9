//! Page text, made safe to show and easy to compare.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// Whether a terminal would obey it, or it would reorder or hide text.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e0fff}')
        || matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180e}')
        || matches!(c, '\u{200b}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}')
        || matches!(c, '\u{1d173}'..='\u{1d17a}')
}

/// These shape an emoji or a script's letters. Anywhere else they only hide something.
fn is_shaping(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}')
}

/// Whether a shaping character belongs to what is written before it.
fn shapes(before: &str, c: char) -> bool {
    let mut earlier = before.chars().rev();
    match earlier.next() {
        // An emoji may have its selector, and then a joiner.
        Some('\u{fe0f}') => c == '\u{200d}' && earlier.next().is_some_and(|base| !is_shaping(base)),
        Some(base) => {
            !is_shaping(base) && (!base.is_ascii() || c == '\u{fe0f}' && !base.is_alphabetic())
        }
        None => false,
    }
}

/// Writes `text` on one line, with a backslash before each of `special` and every `[`.
///
/// So a bare `[` is always ours, and page text cannot pass for a control.
pub(crate) fn escape_into(out: &mut String, text: &str, special: &[char]) {
    // Most text needs nothing, and is copied in one piece.
    let is_plain = |c: char| (' '..='~').contains(&c) && c != '[' && !special.contains(&c);
    let (plain, rest) =
        text.split_at(text.bytes().take_while(|&byte| is_plain(byte.into())).count());
    out.push_str(plain);
    for c in rest.chars() {
        match c {
            '\n' => out.push_str("\\n"),
            '\t' => out.push(' '),
            _ if c == '[' || special.contains(&c) => out.extend(['\\', c]),
            _ if is_unprintable(c) || is_shaping(c) && !shapes(out, c) => {
                _ = write!(out, "{}", c.escape_unicode());
            }
            _ => out.push(c),
        }
    }
}

pub(crate) fn escape(text: &str) -> String {
    let mut out = String::new();
    escape_into(&mut out, text, &[]);
    out
}

pub(crate) fn quote_into(out: &mut String, text: &str) {
    out.push('"');
    escape_into(out, text, &['"', '\\']);
    out.push('"');
}

/// In quotes, and short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    let mut out = String::new();
    quote_into(&mut out, &clip(text, 200));
    out
}

/// `text`, with every character that a terminal would obey spelled out as in a JSON string, except
/// line feeds. JSON stays JSON with the same value.
///
/// ```
/// assert_eq!(ace_client::printable("a\u{1b}[2J\nb"), "a\\u001b[2J\nb");
/// ```
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\n' && is_unprintable(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                _ = write!(out, "\\u{unit:04x}");
            }
        } else {
            out.push(c);
        }
    }
    out
}

/// For an element's text, or a quoted attribute.
pub(crate) fn html(text: &str) -> String {
    html_escape::encode_safe(&printable(text)).into_owned()
}

pub(crate) fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The same for texts that read the same: whatever their case, spacing, apostrophes, Unicode form
/// or invisible characters.
pub(crate) fn fold(text: &str) -> String {
    let is_visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    let plain: Cow<str> = if text.is_ascii() {
        text.into()
    } else {
        text.chars().filter(is_visible).nfkc().map(|c| if c == '’' { '\'' } else { c }).collect()
    };
    plain.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Folded, and without the marks of struck text, or the colon, star or stop that ends many a label.
pub(crate) fn bare_name(name: &str) -> String {
    let name = fold(&name.replace("~~", ""));
    match name.trim_end_matches([':', '*', '.', ' ']) {
        "" => name,
        bare => bare.to_owned(),
    }
}

/// Whether `phrase` is in `text`, and not as a part of a longer word. Both are folded.
pub(crate) fn has_phrase(text: &str, phrase: &str) -> bool {
    // From U+0E00 on come the scripts that put no space between words.
    let in_word = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && c < '\u{e00}');
    let joins = |left: &str, right: &str| {
        in_word(left.chars().next_back()) && in_word(right.chars().next())
    };
    text.match_indices(phrase)
        .any(|(at, _)| !joins(&text[..at], phrase) && !joins(phrase, &text[at + phrase.len()..]))
}

/// The name that a unit variant has in JSON.
pub(crate) fn wire_name(variant: &impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// A parser's complaint without the value that it quotes, which may be a secret in the wrong place.
#[doc(hidden)]
pub fn without_values(complaint: &str) -> String {
    let parts = ["invalid type: ", "invalid value: "]
        .into_iter()
        .find_map(|lead| complaint.split_once(lead));
    match parts.and_then(|(before, rest)| Some((before, rest.rsplit_once(", expected ")?))) {
        Some((before, (found, wanted))) => {
            let kind = found.split(['"', '`']).next().unwrap_or_default().trim();
            format!("{before}invalid type: {kind}, expected {wanted}")
        }
        None => complaint.to_owned(),
    }
}

/// A file's text: UTF-8, or what its byte order mark says.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
        None => Ok(text),
        Some(at) => Err(mistake(&text, at, "this is not UTF-8; save the file as UTF-8")),
    }
}

/// A mistake at this byte of a file.
pub(crate) fn mistake(text: &str, at: usize, message: impl std::fmt::Display) -> Error {
    let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
    Error::Invalid(format!("line {line}: {message}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_whole_words_where_the_script_has_them() {
        assert!(has_phrase("delete selected", "delete"));
        assert!(!has_phrase("undeleted", "delete"));
        assert!(!has_phrase("user10", "user1"));
        assert!(has_phrase("批量删除用户", "删除"));
    }

    #[test]
    fn names_that_read_the_same_are_the_same() {
        for name in ["De\u{301}lete it’s", "Ｄélete\u{a0}it's.", " DÉ\u{ad}LETE  IT'S… "] {
            assert_eq!(bare_name(name), "délete it's");
        }
    }

    #[test]
    fn printable_json_keeps_its_value() {
        let hostile = "\u{1b}]0;x\u{7}\u{9b}2J\u{7f}\u{202e}\u{e0041}";
        let json = printable(&serde_json::to_string(hostile).unwrap());
        assert!(json.bytes().all(|byte| byte.is_ascii_graphic()), "{json}");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), hostile);
    }

    #[test]
    fn what_cannot_be_seen_is_spelled_out_unless_it_shapes_a_letter() {
        assert_eq!(escape("Pay\u{200d}\u{2062}\u{e0100}"), r"Pay\u{200d}\u{2062}\u{e0100}");
        assert_eq!(escape("🙂\u{fe01}\u{fe02}"), "🙂\u{fe01}\\u{fe02}");
        for shaped in ["❤\u{fe0f}\u{200d}🔥", "می\u{200c}روم", "1\u{fe0f}\u{20e3}"] {
            assert_eq!(escape(shaped), shaped);
        }
    }

    #[test]
    fn another_encoding_needs_its_mark() {
        assert_eq!(decode(b"\xff\xfea\0\xe9\0").unwrap(), "aé");
        assert!(decode(b"a\ncaf\xe9").unwrap_err().to_string().starts_with("line 2: "));
    }
}

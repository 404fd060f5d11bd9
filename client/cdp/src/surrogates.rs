//! A page's strings may hold half of a UTF-16 pair. Chromium passes it on as an escape such as
//! `\ud800`, which no Rust string can hold, and one of them would spoil a whole message.

use std::borrow::Cow;

const ESCAPE_LENGTH: usize = r"\ud800".len();

/// `json`, with U+FFFD for each lone half.
pub(super) fn mend(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        at += match (unit(json, at), unit(json, at + ESCAPE_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE_LENGTH,
            (Some(0xd800..0xe000), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE_LENGTH, r"\ufffd");
                ESCAPE_LENGTH
            }
            // The next character may be a backslash, and then starts no escape.
            _ => 2,
        };
    }
    mended
}

fn unit(json: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_halves_are_replaced() {
        let json = r#""\ud800 \ud83d\ude00 \\ud800 \udc00\ud800\u00e9""#;
        let text: String = serde_json::from_str(&super::mend(json)).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \\ud800 \u{fffd}\u{fffd}é");
    }
}

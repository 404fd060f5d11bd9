//! Key presses, as a US keyboard makes them.

use serde::{Deserialize, Serialize};

use crate::wire::{Code, Modifier, Refusal};

/// Modifier bits, as CDP's `Input` domain numbers them.
pub const ALT: u8 = 1;
pub const CONTROL: u8 = 2;
pub const META: u8 = 4;
pub const SHIFT: u8 = 8;

/// Keys whose `key` and `code` are their name, with their legacy key codes.
const NAMED: &[(&str, u8)] = &[
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Pause", 19),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
    ("ContextMenu", 93),
    ("F1", 112),
    ("F2", 113),
    ("F3", 114),
    ("F4", 115),
    ("F5", 116),
    ("F6", 117),
    ("F7", 118),
    ("F8", 119),
    ("F9", 120),
    ("F10", 121),
    ("F11", 122),
    ("F12", 123),
];
const MODIFIERS: &[(&str, u8, u8)] =
    &[("Shift", SHIFT, 16), ("Control", CONTROL, 17), ("Alt", ALT, 18), ("Meta", META, 91)];
const ALIASES: &[(&str, &str)] = &[
    ("Ctrl", "Control"),
    ("Cmd", "Meta"),
    ("Command", "Meta"),
    ("Option", "Alt"),
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("Del", "Delete"),
    ("Up", "ArrowUp"),
    ("Down", "ArrowDown"),
    ("Left", "ArrowLeft"),
    ("Right", "ArrowRight"),
    ("Space", " "),
];
/// A key's plain and shifted characters, its code and its legacy key code.
const PUNCTUATION: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// One key going down and up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Press {
    /// `KeyboardEvent.key`.
    pub key: String,
    /// `KeyboardEvent.code`; empty for a character that is on no key.
    pub code: String,
    pub key_code: u8,
    /// What it writes.
    pub text: String,
    pub modifiers: u8,
}

impl Press {
    /// On macOS it is the system that turns a chord into an edit, and it never sees these presses.
    /// An agent cannot know which system it is on, so Control with a letter counts as Meta does.
    pub fn command_on_mac(&self) -> Option<String> {
        let is_shifted = self.modifiers & SHIFT != 0;
        let command = match (self.modifiers & !SHIFT, &*self.code) {
            (META | CONTROL, "KeyZ") if is_shifted => "redo",
            (META | CONTROL, "KeyZ") => "undo",
            (META | CONTROL, "KeyA") if !is_shifted => "selectAll",
            (META | CONTROL, "KeyC") if !is_shifted => "copy",
            (META | CONTROL, "KeyX") if !is_shifted => "cut",
            (META | CONTROL, "KeyV") if !is_shifted => "paste",
            (CONTROL, "KeyY") => "redo",
            (META, "Backspace") => "deleteToBeginningOfLine",
            (ALT | CONTROL, "Backspace") => "deleteWordBackward",
            (ALT | CONTROL, "Delete") => "deleteWordForward",
            (META, "ArrowLeft") | (0, "Home") => "moveToBeginningOfLine",
            (META, "ArrowRight") | (0, "End") => "moveToEndOfLine",
            (META, "ArrowUp") | (CONTROL, "Home") => "moveToBeginningOfDocument",
            (META, "ArrowDown") | (CONTROL, "End") => "moveToEndOfDocument",
            (ALT | CONTROL, "ArrowLeft") => "moveWordLeft",
            (ALT | CONTROL, "ArrowRight") => "moveWordRight",
            _ => return None,
        };
        let selects = is_shifted && command.starts_with("move");
        Some(format!("{command}{}", if selects { "AndModifySelection" } else { "" }))
    }
}

pub(crate) fn bits(held: &[Modifier]) -> u8 {
    let bit = |modifier: &Modifier| match modifier {
        Modifier::Alt => ALT,
        Modifier::Control => CONTROL,
        Modifier::Meta => META,
        Modifier::Shift => SHIFT,
        _ => 0,
    };
    held.iter().map(bit).fold(0, |all, bit| all | bit)
}

/// The press that writes `c`.
pub fn character(c: char) -> Press {
    let digit = |digit: u8| (format!("Digit{digit}"), b'0' + digit);
    let ((code, key_code), is_shifted) = match c {
        '\n' | '\r' => return named("Enter").unwrap_or_default(),
        '0'..='9' => (digit(c as u8 - b'0'), false),
        'a'..='z' | 'A'..='Z' => (
            (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase() as u8),
            c.is_uppercase(),
        ),
        _ => {
            match (SHIFTED_DIGITS.find(c), PUNCTUATION.iter().find(|key| c == key.0 || c == key.1))
            {
                (Some(at), _) => (digit(at as u8), true),
                (_, Some(&(plain, _, code, key_code))) => ((code.into(), key_code), c != plain),
                _ => Default::default(),
            }
        }
    };
    Press {
        key: c.into(),
        code,
        key_code,
        text: c.into(),
        modifiers: if is_shifted { SHIFT } else { 0 },
    }
}

fn canonical(name: &str) -> &str {
    ALIASES.iter().find(|alias| alias.0.eq_ignore_ascii_case(name)).map_or(name, |alias| alias.1)
}

fn modifier(name: &str) -> Option<&'static (&'static str, u8, u8)> {
    MODIFIERS.iter().find(|modifier| modifier.0.eq_ignore_ascii_case(canonical(name)))
}

fn named(name: &str) -> Option<Press> {
    if let Some(&(key, modifiers, key_code)) = modifier(name) {
        return Some(Press {
            key: key.into(),
            code: format!("{key}Left"),
            key_code,
            text: String::new(),
            modifiers,
        });
    }
    let &(key, key_code) = NAMED.iter().find(|known| known.0.eq_ignore_ascii_case(name))?;
    let text = if key == "Enter" { "\r" } else { "" };
    Some(Press { key: key.into(), code: key.into(), key_code, text: text.into(), modifiers: 0 })
}

/// Parses `Escape`, `a`, `Control+Shift+z` or `Control++`.
pub fn chord(mut chord: &str) -> Result<Press, Refusal> {
    let mut modifiers = 0;
    while let Some((&(_, bit, _), rest)) =
        chord.split_once('+').and_then(|(name, rest)| Some((modifier(name)?, rest)))
    {
        (modifiers, chord) = (modifiers | bit, rest);
    }
    let is_shortcut = modifiers & !SHIFT != 0;
    let mut characters = canonical(chord).chars();
    let mut press = match (characters.next(), characters.next()) {
        (Some(c), None) if modifiers & SHIFT != 0 => character(shifted(c)),
        // In `Control+A` the capital names the key, and does not ask for Shift.
        (Some(c), None) if is_shortcut => character(c.to_ascii_lowercase()),
        (Some(c), None) => character(c),
        _ => named(canonical(chord)).ok_or_else(|| {
            let advice = "`key` is not a key. Give one character, a name such as Enter or ArrowDown, or a chord such as Control+a.";
            Refusal::new(Code::InvalidValue, advice)
        })?,
    };
    press.modifiers |= modifiers;
    if is_shortcut {
        press.text.clear();
    }
    Ok(press)
}

fn shifted(c: char) -> char {
    let of_digit = c.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
    of_digit
        .or_else(|| PUNCTUATION.iter().find(|key| key.0 == c).map(|key| key.1))
        .unwrap_or(c.to_ascii_uppercase())
}

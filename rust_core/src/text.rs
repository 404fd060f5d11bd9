//! Joining fragments of text the way layout shows them.

const STRUCK: &str = "~~";

/// Which white space a fragment keeps.
#[derive(Clone, Copy, Default)]
pub struct Spacing {
    pub keeps_spaces: bool,
    pub keeps_breaks: bool,
    /// No-break spaces, with which editors indent.
    pub keeps_fixed_spaces: bool,
}

/// Text being put together. It never starts with a break, nor ends with white space.
#[derive(Default)]
pub struct Run {
    text: String,
    /// White space that is written only if more text follows.
    gap: String,
    is_struck: bool,
    /// The mark that begins struck text has been written, and the one that ends it has not.
    has_open_mark: bool,
}

/// Characters that show nothing to read: icon-font glyphs, soft hyphens, zero-width spaces, controls.
fn is_unreadable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || is_unreadable(c))
}

/// The longest start of `text` that fits in `bytes`.
pub fn start_of(text: &str, bytes: usize) -> &str {
    let end =
        (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0);
    &text[..end]
}

/// `text` on one line, with an ellipsis if it had to be cut to `bytes`.
pub fn excerpt(text: &str, bytes: usize) -> String {
    let start = start_of(text, bytes);
    let mut run = Run::default();
    run.push(start, Spacing::default());
    if start.len() < text.len() {
        run.push("…", Spacing::default());
    }
    run.finish()
}

/// Whether `whole` holds `part`, white space aside.
pub fn holds(whole: &str, part: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    whole == part || squeezed(whole).contains(&squeezed(part))
}

/// Whether `whole` has the letters of `part` in their order, with anything in between.
pub fn holds_in_order(whole: &str, part: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().filter(|c| !c.is_whitespace()).all(|wanted| rest.any(|c| c == wanted))
}

/// How much of the start is ASCII words with single spaces between them, which is most prose.
fn plain_ascii(text: &[u8]) -> usize {
    let is_plain = |at: usize| text.get(at).is_some_and(u8::is_ascii_graphic);
    let joins = |at: usize| at > 0 && text[at] == b' ' && is_plain(at + 1);
    (0..text.len()).find(|&at| !is_plain(at) && !joins(at)).unwrap_or(text.len())
}

impl Run {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn ends_in_word(&self) -> bool {
        self.text.ends_with(char::is_alphanumeric)
    }

    /// The last character, unless white space follows it.
    pub fn last(&self) -> Option<char> {
        self.text.chars().next_back().filter(|_| self.gap.is_empty())
    }

    /// Writes this right after the last word, ahead of any white space.
    pub fn attach(&mut self, mark: &str) {
        self.text.push_str(mark);
    }

    /// Whether the words from here on are struck out.
    pub fn strike(&mut self, is_struck: bool) {
        self.is_struck = is_struck;
    }

    pub fn space(&mut self) {
        if self.gap.is_empty() && !self.is_empty() {
            self.gap.push(' ');
        }
    }

    pub fn line_break(&mut self) {
        self.gap.truncate(self.gap.trim_end_matches([' ', '\t']).len());
        if !self.is_empty() {
            self.gap.push('\n');
        }
    }

    /// Starts a new line, unless one has just been started.
    pub fn fresh_line(&mut self) {
        if !self.gap.contains('\n') {
            self.line_break();
        }
    }

    pub fn push(&mut self, fragment: &str, spacing: Spacing) {
        let is_plain = |c: char| c.is_ascii_graphic() || !(c.is_whitespace() || is_unreadable(c));
        let mut rest = fragment;
        self.text.reserve(fragment.len());
        while !rest.is_empty() {
            let ascii = plain_ascii(rest.as_bytes());
            let end = rest[ascii..].find(|c| !is_plain(c)).map_or(rest.len(), |at| ascii + at);
            let (word, after) = rest.split_at(end);
            if !word.is_empty() {
                self.write(word);
            }
            let mut after = after.chars();
            match after.next() {
                Some('\n') if spacing.keeps_breaks => self.line_break(),
                Some(c @ (' ' | '\t')) if spacing.keeps_spaces => self.gap.push(c),
                Some('\u{a0}') if spacing.keeps_fixed_spaces => self.gap.push(' '),
                Some(c) if c.is_whitespace() => self.space(),
                _ => {}
            }
            rest = after.as_str();
        }
    }

    fn write(&mut self, word: &str) {
        if !self.is_struck || self.gap.contains('\n') {
            self.close_mark();
        }
        self.text.push_str(&self.gap);
        self.gap.clear();
        if self.is_struck && !std::mem::replace(&mut self.has_open_mark, true) {
            self.text.push_str(STRUCK);
        }
        self.text.push_str(word);
    }

    fn close_mark(&mut self) {
        if std::mem::take(&mut self.has_open_mark) {
            self.text.push_str(STRUCK);
        }
    }

    pub fn finish(mut self) -> String {
        self.close_mark();
        self.text
    }
}

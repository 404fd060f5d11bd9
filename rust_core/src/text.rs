//! Joining fragments of text the way layout shows them.

/// Which white space a fragment keeps.
#[derive(Clone, Copy, Default)]
pub struct Spacing {
    pub keeps_spaces: bool,
    pub keeps_breaks: bool,
}

/// Text being put together. It never starts with a break, nor ends with white space.
#[derive(Default)]
pub struct Run {
    text: String,
    /// White space that is written only if more text follows.
    gap: String,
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
            let (word, after) = rest.split_at(rest.find(|c| !is_plain(c)).unwrap_or(rest.len()));
            if !word.is_empty() {
                self.text.push_str(&self.gap);
                self.gap.clear();
                self.text.push_str(word);
            }
            let mut after = after.chars();
            match after.next() {
                Some('\n') if spacing.keeps_breaks => self.line_break(),
                Some(c @ (' ' | '\t')) if spacing.keeps_spaces => self.gap.push(c),
                Some(c) if c.is_whitespace() => self.space(),
                _ => {}
            }
            rest = after.as_str();
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}

//! The computed styles that the snapshot gives for every box.

use ace_core::scene::Flag;

use super::snapshot::{StringIndex, Strings};

/// Each costs about a hundredth of a full snapshot. What few boxes need is measured afterwards.
pub(super) const PROPERTIES: [&str; 14] = [
    "display",
    "visibility",
    "opacity",
    "position",
    "float",
    "overflow",
    "cursor",
    "pointer-events",
    "white-space-collapse",
    "background-color",
    "background-image",
    "z-index",
    "-webkit-text-security",
    "-webkit-text-fill-color",
];

/// The colour of a button that the platform's theme draws, with round corners.
const BUTTON_FACE: &str = "rgb(239, 239, 239)";

/// A text has its parent's style.
#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    display: &'a str,
    visibility: &'a str,
    opacity: &'a str,
    position: &'a str,
    float: &'a str,
    overflow: &'a str,
    cursor: &'a str,
    pointer_events: &'a str,
    white_space: &'a str,
    background_color: &'a str,
    pub background_image: &'a str,
    z_index: &'a str,
    text_security: &'a str,
    text_color: &'a str,
}

impl<'a> Style<'a> {
    pub fn new(values: &[StringIndex], strings: &'a Strings) -> Option<Self> {
        let mut values = (values.len() == PROPERTIES.len()).then(|| values.iter())?;
        let mut next = || values.next().map_or("", |&value| strings.get(value));
        Some(Self {
            display: next(),
            visibility: next(),
            opacity: next(),
            position: next(),
            float: next(),
            overflow: next(),
            cursor: next(),
            pointer_events: next(),
            white_space: next(),
            background_color: next(),
            background_image: next(),
            z_index: next(),
            text_security: next(),
            text_color: next(),
        })
    }

    /// The flags of properties that a text inherits.
    pub fn inherited_flags(&self) -> u64 {
        flags([
            (Flag::Invisible, self.visibility != "visible"),
            (Flag::Pointer, self.cursor.ends_with("pointer")),
            (Flag::NoPointer, self.pointer_events == "none"),
            (Flag::Masked, !matches!(self.text_security, "none" | "")),
        ])
    }

    pub fn text_flags(&self) -> u64 {
        flags([
            (Flag::KeepsSpaces, matches!(self.white_space, "preserve" | "break-spaces")),
            (Flag::KeepsBreaks, !matches!(self.white_space, "collapse" | "")),
        ])
    }

    pub fn element_flags(&self) -> u64 {
        let is_inline_level = ["inline", "ruby", "math", "-webkit-inline"]
            .iter()
            .any(|kind| self.display.starts_with(kind));
        flags([
            (Flag::Block, !is_inline_level),
            (Flag::Atomic, self.display.contains("inline-")),
            (Flag::Floating, self.float != "none"),
            (Flag::Transparent, self.opacity == "0"),
            (Flag::Veiled, self.opacity != "1"),
            (Flag::Absolute, self.position == "absolute"),
            (Flag::Fixed, self.position == "fixed"),
            (Flag::Sticky, self.position == "sticky"),
            (Flag::ContainsAbsolute, self.is_positioned()),
        ])
    }

    pub fn is_positioned(&self) -> bool {
        self.position != "static"
    }

    pub fn is_out_of_flow(&self) -> bool {
        matches!(self.position, "absolute" | "fixed")
    }

    pub fn is_plain_inline(&self) -> bool {
        self.display == "inline"
    }

    pub fn has_items(&self) -> bool {
        self.display.ends_with("flex") || self.display.ends_with("grid")
    }

    pub fn is_below_its_context(&self) -> bool {
        self.z_index.starts_with('-')
    }

    pub fn may_clip(&self) -> bool {
        self.overflow != "visible"
    }

    /// Whether it clips along x, and along y.
    pub fn clipped_axes(&self) -> (bool, bool) {
        let (x, y) = self.overflow.split_once(' ').unwrap_or((self.overflow, self.overflow));
        (x != "visible", y != "visible")
    }

    /// A table's background leaves out its caption, and a row's the gaps between its cells.
    pub fn has_opaque_background(&self) -> bool {
        alpha(self.background_color).is_none()
            && self.background_color != BUTTON_FACE
            && (!self.display.contains("table") || self.display == "table-cell")
    }

    pub fn has_clear_text(&self) -> bool {
        alpha(self.text_color) == Some("0")
    }
}

/// A computed colour names its alpha only when that is less than one.
fn alpha(color: &str) -> Option<&str> {
    let separator = if color.starts_with("rgba(") { ',' } else { '/' };
    Some(color.rsplit_once(separator)?.1.trim_matches([' ', ')']))
}

/// The first address in a computed image value.
pub(super) fn image_address(value: &str) -> Option<&str> {
    value.split_once("url(\"")?.1.split('"').next().filter(|url| !url.starts_with("data:"))
}

pub(super) fn flags<const N: usize>(flags: [(Flag, bool); N]) -> u64 {
    flags.iter().filter(|(_, on)| *on).fold(0, |all, (flag, _)| all | flag.repr)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alpha_is_read_from_every_colour_syntax() {
        assert_eq!(alpha("rgb(1, 2, 0)"), None);
        assert_eq!(alpha("oklch(0.5 0.1 0)"), None);
        assert_eq!(alpha("rgba(0, 0, 0, 0)"), Some("0"));
        assert_eq!(alpha("color(srgb 1 0 0 / 0.5)"), Some("0.5"));
    }
}

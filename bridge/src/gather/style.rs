//! The computed styles that the snapshot gives for every box.

use ace_core::scene::{Color, Flag};

use self::Property::*;
use super::snapshot::{StringIndex, Strings};

/// Each costs about a hundredth of a full snapshot. What few boxes need is measured afterwards.
pub(super) const PROPERTIES: [&str; 17] = [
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
    "-webkit-text-decorations-in-effect",
    "-webkit-user-modify",
    "font-size",
];

/// The colour of a button that the platform's theme draws, with round corners.
const BUTTON_FACE: &str = "rgb(239, 239, 239)";

/// A place in `PROPERTIES`.
#[derive(Clone, Copy)]
enum Property {
    Display,
    Visibility,
    Opacity,
    Position,
    Float,
    Overflow,
    Cursor,
    PointerEvents,
    WhiteSpace,
    BackgroundColor,
    BackgroundImage,
    ZIndex,
    TextSecurity,
    TextColor,
    Decorations,
    UserModify,
    FontSize,
}

/// A text has its parent's style.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    values: &'a [StringIndex; PROPERTIES.len()],
    strings: &'a Strings,
}

impl<'a> Style<'a> {
    pub fn new(values: &'a [StringIndex], strings: &'a Strings) -> Option<Self> {
        Some(Self { values: values.try_into().ok()?, strings })
    }

    fn get(&self, property: Property) -> &'a str {
        self.strings.get(self.values[property as usize])
    }

    pub fn background_image(&self) -> &'a str {
        self.get(BackgroundImage)
    }

    /// The flags of properties that a text inherits.
    pub fn inherited_flags(&self) -> u64 {
        // A keyword follows any images.
        let cursor = self.get(Cursor).rsplit(' ').next().unwrap_or_default();
        flags([
            (Flag::Invisible, self.get(Visibility) != "visible"),
            (Flag::Pointer, cursor == "pointer"),
            (Flag::GrabCursor, matches!(cursor, "grab" | "grabbing" | "move" | "all-scroll")),
            (Flag::CrossCursor, cursor == "crosshair"),
            (Flag::TextCursor, cursor == "text"),
            (Flag::NoPointer, self.get(PointerEvents) == "none"),
            (Flag::Masked, !matches!(self.get(TextSecurity), "none" | "")),
        ])
    }

    pub fn text_flags(&self) -> u64 {
        flags([
            (Flag::KeepsSpaces, matches!(self.get(WhiteSpace), "preserve" | "break-spaces")),
            (Flag::KeepsBreaks, !matches!(self.get(WhiteSpace), "collapse" | "")),
            (Flag::Struck, self.get(Decorations).contains("line-through")),
        ])
    }

    pub fn element_flags(&self) -> u64 {
        let is_inline_level = ["inline", "ruby", "math", "-webkit-inline"]
            .iter()
            .any(|kind| self.get(Display).starts_with(kind));
        flags([
            (Flag::Block, !is_inline_level),
            (Flag::Atomic, self.get(Display).contains("inline-")),
            (Flag::Floating, self.get(Float) != "none"),
            (Flag::Pictured, self.get(BackgroundImage) != "none" || self.ground().is_none()),
            (Flag::Veiled, self.get(Opacity) != "1"),
            (Flag::Absolute, self.get(Position) == "absolute"),
            (Flag::Fixed, self.get(Position) == "fixed"),
            (Flag::Sticky, self.get(Position) == "sticky"),
            (Flag::ContainsAbsolute, self.is_positioned()),
        ])
    }

    pub fn is_positioned(&self) -> bool {
        self.get(Position) != "static"
    }

    pub fn is_out_of_flow(&self) -> bool {
        matches!(self.get(Position), "absolute" | "fixed")
    }

    pub fn is_plain_inline(&self) -> bool {
        self.get(Display) == "inline"
    }

    pub fn has_items(&self) -> bool {
        self.get(Display).ends_with("flex") || self.get(Display).ends_with("grid")
    }

    pub fn is_below_its_context(&self) -> bool {
        self.get(ZIndex).starts_with('-')
    }

    pub fn may_clip(&self) -> bool {
        self.get(Overflow) != "visible"
    }

    pub fn may_scroll(&self) -> bool {
        self.get(Overflow).split(' ').any(|axis| matches!(axis, "auto" | "scroll"))
    }

    /// Whether it clips along x, and along y.
    pub fn clipped_axes(&self) -> (bool, bool) {
        let overflow = self.get(Overflow);
        let (x, y) = overflow.split_once(' ').unwrap_or((overflow, overflow));
        (x != "visible", y != "visible")
    }

    /// A table's background leaves out its caption, and a row's the gaps between its cells.
    pub fn has_opaque_background(&self) -> bool {
        alpha(self.get(BackgroundColor)).is_none()
            && self.get(BackgroundColor) != BUTTON_FACE
            && (!self.get(Display).contains("table") || self.get(Display) == "table-cell")
    }

    pub fn is_editable(&self) -> bool {
        self.get(UserModify).starts_with("read-write")
    }

    pub fn ink(&self) -> Option<Color> {
        color(self.get(TextColor))
    }

    pub fn ground(&self) -> Option<Color> {
        color(self.get(BackgroundColor))
    }

    pub fn dimming(&self) -> u8 {
        ((1.0 - self.get(Opacity).parse().unwrap_or(1.0_f32)) * 255.0).round() as u8
    }

    pub fn font_size(&self) -> u8 {
        self.get(FontSize).trim_end_matches("px").parse().map_or(0, |size: f32| size.ceil() as u8)
    }
}

fn color(value: &str) -> Option<Color> {
    // Nearly every box has this, and parsing is the slow part.
    if value == "rgba(0, 0, 0, 0)" {
        return Some(Color::default());
    }
    let [red, green, blue, alpha] = csscolorparser::parse(value).ok()?.to_rgba8();
    Some(Color { red, green, blue, alpha })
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

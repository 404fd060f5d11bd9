//! The plain records that a host fills in. C++ sees the same definitions through cxx.

pub use bridge::*;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// A range of the scene's one string buffer, in bytes.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Span {
        start: u32,
        length: u32,
    }

    /// CSS pixels from the document's origin, at the present scroll positions. A transformed box
    /// is given by its axis-aligned bounds.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Rect {
        left: f32,
        top: f32,
        right: f32,
        bottom: f32,
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Point {
        x: f32,
        y: f32,
    }

    /// How far a user can scroll in each direction from the present position.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Reach {
        left: f32,
        up: f32,
        right: f32,
        down: f32,
    }

    /// In sRGB.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Color {
        red: u8,
        green: u8,
        blue: u8,
        alpha: u8,
    }

    /// The bits of `Record::flags`.
    #[repr(u64)]
    #[derive(Debug)]
    enum Flag {
        /// A text node or generated text, not an element.
        Text = 0x1,
        /// It has a box. Contents that `content-visibility: hidden` or a closed `details` skips do not.
        Rendered = 0x2,
        /// `display: contents`.
        Contents = 0x4,
        /// Its computed `visibility` is not `visible`; for an option or its group, `display` is `none`.
        Invisible = 0x8,
        /// Its `filter` makes it all but transparent.
        FilteredOut = 0x10,
        /// Not inline-level.
        Block = 0x20,
        /// Painted in one piece: an inline block, or a flex or grid item.
        Atomic = 0x40,
        Floating = 0x80,
        /// It or its children are not painted in tree order: `order`, a reversed flex direction.
        Reordered = 0x100,
        Absolute = 0x200,
        Fixed = 0x400,
        Sticky = 0x800,
        /// The containing block of absolute descendants.
        ContainsAbsolute = 0x1000,
        /// The containing block of fixed descendants, and so of absolute ones.
        ContainsFixed = 0x2000,
        /// In the top layer, as is a `::backdrop`.
        TopLayer = 0x4000,
        /// It has opacity, a mask, a clip path, a blend mode, a filter or a transform.
        Veiled = 0x8000,
        /// Its transform rotates, skews or projects.
        Skewed = 0x1_0000,
        /// An animation or transition is running on it.
        Animating = 0x2_0000,
        /// It has a border radius.
        Rounded = 0x4_0000,
        /// On a text: its spaces do not collapse.
        KeepsSpaces = 0x8_0000,
        /// On a text: its line breaks do not collapse.
        KeepsBreaks = 0x10_0000,
        /// Its computed `cursor` is `pointer`.
        Pointer = 0x20_0000,
        /// Its computed `pointer-events` is `none`.
        NoPointer = 0x40_0000,
        /// It has its own listener for a click or a press.
        Listener = 0x80_0000,
        /// Its content is editable, by `contenteditable`, `designMode` or an `EditContext`.
        Editable = 0x100_0000,
        /// It is the focused element of the focused frame.
        Focused = 0x200_0000,
        /// It matches `:disabled`.
        Disabled = 0x400_0000,
        /// A checked input or a selected option.
        Checked = 0x800_0000,
        Indeterminate = 0x1000_0000,
        /// Inert, by attribute or behind a modal dialog.
        Inert = 0x2000_0000,
        /// A dialog shown modally.
        Modal = 0x4000_0000,
        /// It has been a password field, or uses `-webkit-text-security`.
        Masked = 0x8000_0000,
        /// Off screen with `content-visibility: auto`: its content is laid out, but its own size is
        /// a placeholder.
        Deferred = 0x1_0000_0000,
        /// Not an HTML element, whatever its tag: a part of a drawing or a formula, say.
        Foreign = 0x2_0000_0000,
        /// On a text: its `ink` is all that draws it. It has no shadow, stroke or cut-out background.
        PlainInk = 0x4_0000_0000,
        /// On a text: a line goes through it.
        Struck = 0x8_0000_0000,
        /// It paints more than its `ground`: an image, a gradient, an inset shadow or a thick border.
        Pictured = 0x10_0000_0000,
        /// Its computed `cursor` is `grab`, `grabbing`, `move` or `all-scroll`.
        GrabCursor = 0x20_0000_0000,
        CrossCursor = 0x40_0000_0000,
        TextCursor = 0x80_0000_0000,
        /// It has its own listener for the wheel.
        WheelListener = 0x100_0000_0000,
        /// It has its own listener for a drop.
        DropListener = 0x200_0000_0000,
        /// A canvas's fallback content. The core sets this, and gives it the canvas's box.
        Fallback = 0x400_0000_0000,
    }

    /// One node of the flat tree, rendered or not. Records come in pre-order, the document first.
    /// A pseudo-element is an element whose tag is, say, `::before`, with its text as a child.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Record {
        flags: u64,
        /// The host's name for the node, stable for its life. Generated text has its pseudo-element's.
        key: u32,
        /// The index of the parent's record.
        parent: u32,
        /// Equal for nodes of one document or shadow root, where `id` attributes are looked up.
        scope: u32,
        /// Where the content of its paint layer comes in the order of painting.
        paint_order: u32,
        /// In lower case.
        tag: Span,
        /// A text's characters after `text-transform`; an input's or textarea's live value; a file
        /// input's file names.
        text: Span,
        /// Its attributes are those from this index up to the next record's.
        first_attribute: u32,
        /// The border box; for a text or an inline, the union of its lines.
        bounds: Rect,
        /// A text's fill colour.
        ink: Color,
        /// An element's background colour. The document's is what lies under the page, if that is known.
        ground: Color,
        /// How much of it its own `opacity` takes away, out of 255; zero while that is being animated.
        dimming: u8,
        /// A text's font size, rounded up; zero if unknown.
        font_size: u8,
    }

    /// An attribute that `is_relevant_attribute`, or one of the host's own: `:invalid`, the
    /// validation message of a field that matches `:user-invalid`; `:image`, the address of a CSS
    /// background or content image; `:href`, a link's absolute address; `:alt`, the alternative text
    /// of generated content; `:style`, the inline style of an editable `span`.
    #[derive(Clone, Copy, Debug, Default)]
    struct Attribute {
        name: Span,
        value: Span,
    }

    /// A box that clips its overflow. The document's is the viewport.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Port {
        node: u32,
        rect: Rect,
        clips_x: bool,
        clips_y: bool,
        /// Zero along an axis whose overflow is `hidden` or `clip`.
        reach: Reach,
    }

    /// The bounds of a `clip` or `clip-path`, which nothing in the node's subtree escapes.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Clip {
        node: u32,
        rect: Rect,
    }

    /// Where an unfragmented box paints a background colour of full alpha.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Background {
        node: u32,
        rect: Rect,
        /// The record's own, except that a stacking context paints its background before its
        /// children of negative `z-index`, and its content after them.
        paint_order: u32,
    }

    /// The selection if it is a range, or the caret if an editable element has the focus.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Caret {
        is_present: bool,
        is_range: bool,
        /// Each end's node, by a number of the host's choice, and its offset in that.
        ends: [u32; 4],
    }

    impl Vec<Point> {}
}

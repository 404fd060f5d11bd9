//! The single things that a host does to a planned target, and what can come of each.
//!
//! An op that is *guarded* checks its events as they are delivered. One that would reach another
//! node is held back from the page.

use serde::{Deserialize, Serialize};

use super::key::Press;
use crate::scene::{Key, Point};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// Scrolls the target into view if none of it is.
    Show,
    /// Scrolls the target to the middle.
    Reveal,
    /// Scrolls the target at once, whatever its `scroll-behavior`.
    ScrollBy {
        x: f32,
        y: f32,
    },

    /// Moves the pointer to the spot. Guarded, unless it is a lead-up.
    Hover,
    /// Presses a button at the spot. `count` is the click's place in a series. Guarded.
    Press {
        is_secondary: bool,
        count: u8,
    },
    /// With a `count` of zero, no `click` follows.
    Release {
        is_secondary: bool,
        count: u8,
        is_guarded: bool,
    },
    /// Presses the primary button at the spot, in a way that lets an HTML drag begin. Guarded.
    Grab,
    /// Moves the pointer, with its button down, to a point of the page's viewport.
    Carry {
        to: Point,
    },
    /// Ends the drag at the spot.
    Drop,
    /// Ends the drag at the spot, with no `drop` and no `click`.
    Abandon,
    /// Turns the wheel at the spot, by CSS pixels.
    Wheel {
        x: f32,
        y: f32,
    },
    /// Drags these files in from outside, to the spot. It is `Cancelled` unless the page would take them.
    OfferFiles(Vec<String>),
    /// Drops the files that were offered or, with none, takes them away again.
    DropFiles(Vec<String>),

    /// Focuses the target. If it cannot be focused, the focus stays on what has it inside the target,
    /// or goes to the nearest focusable ancestor, or to nothing. That is the *holder* from then on.
    Focus,
    /// Puts the caret after the field's text, unless the field had the focus before the action, or the
    /// page has placed the caret since.
    CaretToEnd,
    /// Presses a key if the holder, or something in the target, has the focus. With `follows`, what has
    /// the focus becomes the holder first. With `guards_text`, what the key writes or triggers is
    /// held back if the focus leaves during its `keydown`.
    Key {
        press: Press,
        guards_text: bool,
        follows: bool,
    },
    /// Selects all of the field and writes this over it, if it has the focus. With `at_once`, the
    /// text goes in as one piece, as a paste does.
    ReplaceText {
        text: String,
        at_once: bool,
    },
    /// Selects from one place to another, if the field has the focus. Each is a text node, or the text
    /// control itself, and an offset in UTF-16 units.
    SelectRange([(Key, u32); 2]),
    /// Writes this at the caret as an input method does, so that an editor adds no indent or bracket.
    Compose(String),
    /// Pastes this at the caret, past the clipboard. `Cancelled` if neither a script nor a text
    /// control takes it.
    Paste(String),
    /// In the top document: holds back any press until the next poll. It may move a frame away from
    /// under a grab.
    Shut,
    /// Tells the target's `aria-valuenow`.
    ReadValue,
    /// Sets the value as the input's picker would, firing `input` and `change` if it differs.
    PickValue(String),
    /// Ends the edit of a field, so that a pending `change` fires.
    Commit,
    /// Selects exactly the options at these indices, then fires `input` and `change`.
    Select(Vec<u32>),
    SetFiles(Vec<String>),
}

impl Op {
    pub fn uses_pointer(&self) -> bool {
        use Op::*;
        matches!(self, Hover | Press { .. } | Release { .. } | Grab | Carry { .. } | Drop | Abandon)
            || matches!(self, Wheel { .. } | OfferFiles(_) | DropFiles(_))
    }

    /// For the log, which must not hold what is typed.
    pub fn name(&self) -> String {
        let whole = format!("{self:?}");
        whole.split([' ', '(']).next().unwrap_or_default().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Done,
    /// Done, but with events that script made.
    Synthetic,
    /// `Show` had to scroll.
    Scrolled,
    Pressed(AfterPress),
    Focused(Focus),
    Value(Option<f64>),
    /// The pointer would have reached another node. The page has seen nothing.
    Stopped,
    /// Something else has the focus. The page has seen nothing.
    FocusLeft(Holder),
    /// The target got `keydown` and moved the focus, so the rest of the key was held back.
    Diverted,
    /// The page cancelled the edit.
    Cancelled,
    /// The target is no longer in the document, or no longer the kind of control that it was.
    Gone,
    /// The input was sent, and no watched frame got it.
    Unseen,
}

/// The target, once the handlers of a press have returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AfterPress {
    pub is_under_pointer: bool,
    /// It has no box any more.
    pub is_gone: bool,
    pub has_moved: bool,
    /// It outlived the press's own handlers, and went when another element lost the focus.
    pub went_on_blur: bool,
}

/// Where the focus is after [`Op::Focus`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Focus {
    /// On the target, or inside it.
    Target,
    /// Where it was put in place of a target that cannot take it.
    Nearby,
    /// The page has moved it on.
    Elsewhere,
}

/// The field that has lost the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Holder {
    pub length: u32,
    pub max_length: Option<u32>,
    /// In CSS pixels.
    pub width: f32,
    /// It has left the document, and an element with its `id` or `name` has the focus.
    pub has_twin: bool,
}

//! `performDOMAction`.

use serde::{Deserialize, Serialize};

use super::{Ban, NodeId, is_default};

/// Something to do to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Clicks an exposed point of it.
    Click,
    /// Clicks it twice.
    DoubleClick,
    /// Clicks it with the secondary button.
    RightClick,
    /// Moves the pointer onto it.
    Mousemove,
    /// Gives it the keyboard focus.
    Focus,
    /// Replaces its value with `text`.
    Input,
    /// `Input`, then Enter.
    InputSubmit,
    /// Types `text` key by key, after what it holds.
    Type,
    /// Presses `key`.
    Keydown,
    /// Commits an edit, so that `change` fires.
    Change,
    /// Chooses `value` or `values` in a native select.
    Select,
    /// Scrolls it by `delta_x` and `delta_y`; with neither, brings it into view.
    Scroll,
    /// Drags it onto `to_id`.
    Drag,
    /// Gives `files` to a file input.
    Upload,
    /// Selects `text`, which must occur exactly once in the field or editor.
    SelectText,
    /// `SelectText`, then writes `value` in its place.
    Replace,
    /// An action from a later version of the protocol. It cannot be performed.
    #[serde(other)]
    Other,
}

/// A key that is held during a pointer action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Modifier {
    /// Alt, or Option.
    Alt,
    /// Control.
    Control,
    /// Meta, or Command.
    Meta,
    /// Shift.
    Shift,
}

/// An action and its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionParams {
    /// The node to act on.
    pub id: NodeId,
    /// What to do.
    pub action: Action,
    /// What to write, or the words to select or replace; for `Keydown`, what the key writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// For `Keydown`: a key such as `Escape`, or a chord such as `Control+a`. Enter by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// For `Select`: one option's value. For `Replace`: the new words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// For `Select`: the whole set of values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<String>>,
    /// For `Select`: places in the node's `options`, from zero. They tell apart options that have
    /// one value, and count only where the option there has one of the given values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<Vec<u32>>,
    /// For `Scroll`: CSS pixels to the right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_x: Option<f64>,
    /// For `Scroll`: CSS pixels down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta_y: Option<f64>,
    /// For `Drag`: the node to drop on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_id: Option<NodeId>,
    /// For `Upload`: absolute paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
    /// For a pointer action: CSS pixels from the node's left edge or, on a root, the viewport's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// The same, from the top edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// Where a `Drag` ends: from the left edge of `to_id` or, without one, like `x`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_x: Option<f64>,
    /// The same, from the top edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_y: Option<f64>,
    /// Held during a pointer action.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<Modifier>,
    /// Controls that none of the action's events may reach.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bans: Vec<Ban>,
}

impl ActionParams {
    /// An action with no arguments yet.
    pub fn new(id: NodeId, action: Action) -> Self {
        Self {
            id,
            action,
            text: None,
            key: None,
            value: None,
            values: None,
            indices: None,
            delta_x: None,
            delta_y: None,
            to_id: None,
            files: None,
            x: None,
            y: None,
            to_x: None,
            to_y: None,
            modifiers: Vec::new(),
            bans: Vec::new(),
        }
    }
}

/// Whether an action was dispatched. What it caused is in [`ActionChanges`](super::ActionChanges).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionResult {
    /// It was dispatched, no more.
    pub ok: bool,
    /// When not ok: the cause and the next step.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: String,
    /// When not ok: the kind of cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    /// The name of the node acted on.
    #[serde(skip_serializing_if = "is_default")]
    pub target_label: String,
    /// The host had no trusted input for this control, so the page got events made by script.
    #[serde(skip_serializing_if = "is_default")]
    pub synthetic: bool,
}

impl ActionResult {
    /// The answer for an action that ended this way, on the node with this name.
    pub fn new(outcome: Result<(), Refusal>, target_label: String) -> Self {
        match outcome {
            Ok(()) => Self { ok: true, target_label, ..Self::default() },
            Err(Refusal { code, reason }) => {
                Self { ok: false, reason, code: Some(code), target_label, synthetic: false }
            }
        }
    }
}

/// Why an action failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The node is gone.
    StaleId,
    /// The control is disabled.
    Disabled,
    /// The field is read-only.
    Readonly,
    /// The node takes no input, as behind a modal dialog.
    Inert,
    /// No point of the node is exposed.
    Obscured,
    /// The node does not take this action.
    Unsupported,
    /// The action needs an argument that was not given.
    MissingArgument,
    /// The node does not take this argument.
    InvalidValue,
    /// The page cancelled the edit.
    Cancelled,
    /// A JavaScript dialog must be answered first.
    DialogOpen,
    /// The page's process is gone.
    Crashed,
    /// The page's script does not yield.
    Hung,
    /// The action may have been delivered.
    OutcomeUnknown,
    /// It would reach a control that `bans` covers.
    Forbidden,
    /// A code from a later version of the protocol.
    #[serde(other)]
    Other,
}

/// A failed action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of cause.
    pub code: Code,
    /// The cause and the next step.
    pub reason: String,
}

impl Refusal {
    /// A refusal with this code and reason.
    pub fn new(code: Code, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into() }
    }
}

//! `getAIPageActionChanges`.

use serde::{Deserialize, Serialize};

use super::{Action, Code, NodeId};

/// How long to wait for effects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangesParams {
    /// Answers as soon as what the action started has settled, or after this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<u32>,
}

/// What the session's latest action caused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionChanges {
    /// Empty when there was no action, or its result has been read.
    pub effects: Vec<Effect>,
}

/// One thing that an action caused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Effect {
    /// The action.
    pub action: Action,
    /// The node that it was aimed at.
    pub target_node_id: NodeId,
    /// Whether more may follow.
    pub page_state: PageState,
    /// What happened.
    #[serde(flatten)]
    pub kind: EffectKind,
}

/// Whether what an action started has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PageState {
    /// It has.
    Settled,
    /// A navigation, request or short timer that it started is pending.
    Loading,
    /// A JavaScript dialog is open.
    Blocked,
    /// The wait ran out first.
    Timeout,
    /// The page crashed or hung.
    Unknown,
    /// A state from a later version of the protocol.
    #[serde(other)]
    Other,
}

/// The kinds of effect, each with its own fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "effect", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum EffectKind {
    /// The page's address or document changed.
    #[non_exhaustive]
    Navigation {
        /// The address before the action.
        before_url: String,
        /// The address now.
        after_url: String,
        /// The document stayed.
        same_document: bool,
    },
    /// A tab or window opened.
    #[non_exhaustive]
    NewTarget {
        /// The target to attach to.
        new_target_id: String,
        /// The address that it opened with.
        url: String,
    },
    /// The tree changed, focus, values and scroll positions aside.
    #[non_exhaustive]
    SamePageMutation {
        /// Excerpts of text that came, even if it has gone again.
        #[serde(default)]
        added: Vec<String>,
        /// Excerpts of text that went.
        #[serde(default)]
        removed: Vec<String>,
    },
    /// A control's value changed; for a checkbox or radio, `true`, `false` or `mixed`.
    #[non_exhaustive]
    ValueChanged {
        /// The control, which need not be the action's target.
        #[serde(default)]
        node_id: NodeId,
        /// Absent for a secret.
        #[serde(skip_serializing_if = "Option::is_none")]
        before_value: Option<String>,
        /// Absent for a secret.
        #[serde(skip_serializing_if = "Option::is_none")]
        after_value: Option<String>,
    },
    /// The keyboard focus moved.
    #[non_exhaustive]
    FocusChanged {
        /// The node that has it; the root when none in the tree does.
        focused_id: NodeId,
    },
    /// A download began.
    #[non_exhaustive]
    Download {
        /// Which one.
        download: Download,
    },
    /// A JavaScript dialog opened.
    #[non_exhaustive]
    Dialog {
        /// `alert`, `confirm`, `prompt` or `beforeunload`.
        dialog_type: String,
        /// What it says.
        message: String,
    },
    /// The page asked for a file. No chooser stays open.
    #[non_exhaustive]
    FileChooser {
        /// The file input to upload to.
        input_id: NodeId,
    },
    /// A `scroll` action changed a scroll position.
    #[non_exhaustive]
    Scrolled {},
    /// The action was refused.
    #[non_exhaustive]
    Failed {
        /// The cause and the next step.
        reason: String,
        /// The kind of cause.
        code: Code,
    },
    /// Nothing has been seen so far.
    NoOp,
    /// An effect from a later version of the protocol.
    #[serde(other)]
    Other,
}

/// A download that has begun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Download {
    /// Its id in the `Browser` domain's download events.
    pub guid: String,
    /// Where it comes from.
    pub url: String,
    /// The name that the server or the page proposes.
    pub suggested_filename: String,
}

//! `getAIPageActionChanges`.

use serde::{Deserialize, Serialize};

use super::{Action, Code, NodeId, Refusal, SentRequest, is_default};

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
    /// The requests that it sent, those that failed first. Images, styles, fonts and scripts are
    /// listed only if they failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<SentRequest>,
    /// The messages of the uncaught exceptions and unhandled rejections that it caused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<String>,
    /// It moved the caret or the selection, and changed no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
}

/// What an action left in place of the earlier caret or selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Selection {
    /// Nothing is selected, and there is no caret.
    None,
    /// A caret in a field or an editor.
    Caret,
    /// Selected text.
    Range,
    /// A kind from a later version of the protocol.
    #[serde(other)]
    Other,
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
    /// The host cannot tell whether this action, an earlier one or the page itself caused it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uncertain: bool,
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
        /// Only looks changed, which the tree does not show: an icon, a class or a style.
        #[serde(default, skip_serializing_if = "is_default")]
        restyled: bool,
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
    /// A scroll position changed. For an action other than `scroll`, only if nothing else did.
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
    /// Nothing has changed so far. The action may still have sent requests, thrown, or moved the caret.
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

/// For the hosts, since a non-exhaustive type has no literal in another crate.
#[doc(hidden)]
impl Effect {
    pub fn new(
        action: Action,
        target_node_id: NodeId,
        page_state: PageState,
        kind: EffectKind,
    ) -> Self {
        Self { action, target_node_id, page_state, uncertain: false, kind }
    }
}

#[doc(hidden)]
impl EffectKind {
    pub fn navigation(before_url: String, after_url: String, same_document: bool) -> Self {
        Self::Navigation { before_url, after_url, same_document }
    }

    pub fn new_target(new_target_id: String, url: String) -> Self {
        Self::NewTarget { new_target_id, url }
    }

    pub fn mutation(added: Vec<String>, removed: Vec<String>, restyled: bool) -> Self {
        Self::SamePageMutation { added, removed, restyled }
    }

    /// `values` are those before and after, unless they are secret.
    pub fn value_changed(node_id: NodeId, values: Option<(String, String)>) -> Self {
        let (before_value, after_value) = values.unzip();
        Self::ValueChanged { node_id, before_value, after_value }
    }

    pub fn focus_changed(focused_id: NodeId) -> Self {
        Self::FocusChanged { focused_id }
    }

    pub fn download(guid: String, url: String, suggested_filename: String) -> Self {
        Self::Download { download: Download { guid, url, suggested_filename } }
    }

    pub fn dialog(dialog_type: String, message: String) -> Self {
        Self::Dialog { dialog_type, message }
    }

    pub fn file_chooser(input_id: NodeId) -> Self {
        Self::FileChooser { input_id }
    }

    pub fn scrolled() -> Self {
        Self::Scrolled {}
    }

    pub fn failed(Refusal { code, reason }: Refusal) -> Self {
        Self::Failed { reason, code }
    }
}

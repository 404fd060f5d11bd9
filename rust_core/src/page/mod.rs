//! The page as a whole: its ids, its frames joined into one tree, and its JavaScript dialogs.
//!
//! In the patched browser this runs in the browser process, and trusts nothing from a renderer.

mod dialog;
mod editions;
mod ids;
mod join;

pub use dialog::{Answer, Dialog};
pub use editions::{Edition, Held, Sent};
pub use ids::{Address, DocumentId, Ids};
pub use join::{Frame, join};

use crate::wire::{Code, Fault, NodeId, PageContent, Refusal};

/// The answer for a page with no tree to show: it has a fault, or is between documents.
pub fn empty(url: String, fault: Option<Fault>) -> PageContent {
    build!(PageContent { url, fault })
}

/// Keeps only the subtree of `root_id`. The error is for the client.
pub fn scope(page: &mut PageContent, root_id: Option<NodeId>) -> Result<(), String> {
    let Some(id) = root_id else { return Ok(()) };
    match page.content.find(id) {
        Some(root) => page.content = root.clone(),
        // A poll must not fail while the page is loading or faulty.
        None if !page.ready => page.content = Default::default(),
        None => {
            return Err(format!(
                "rootId {id} is not in the tree any more. Read the page without rootId."
            ));
        }
    }
    Ok(())
}

/// The refusals that come before or after a plan.
pub mod refusal {
    use super::{Code, Fault, Refusal};

    pub fn stale() -> Refusal {
        Refusal::new(
            Code::StaleId,
            "The node is no longer on the page. Read the page again for current ids.",
        )
    }

    pub fn dialog_open() -> Refusal {
        Refusal::new(
            Code::DialogOpen,
            "A JavaScript dialog is open. Read the page, and answer the dialog first.",
        )
    }

    pub fn fault(fault: Fault) -> Refusal {
        match fault {
            Fault::Hung => Refusal::new(
                Code::Hung,
                "The page's script does not yield. Wait, navigate away, or close the page.",
            ),
            _ => {
                Refusal::new(Code::Crashed, "The page has crashed. Navigate or reload to recover.")
            }
        }
    }

    pub fn outcome_unknown() -> Refusal {
        Refusal::new(
            Code::OutcomeUnknown,
            "The page crashed, hung or closed during the action, which may have been delivered. Read the page before trying again.",
        )
    }

    pub fn navigating() -> Refusal {
        Refusal::new(Code::StaleId, "The page is navigating. Read it again once it is ready.")
    }

    /// For an action that was refused for this `reason` after some of it had reached the page.
    pub fn partly(reason: &str) -> Refusal {
        Refusal::new(
            Code::OutcomeUnknown,
            format!("Only a part of the action reached the page. {reason}"),
        )
    }

    pub fn unseen() -> Refusal {
        Refusal::new(
            Code::OutcomeUnknown,
            "The input was sent, but the node did not get it: a new frame may have. Read the page before trying again.",
        )
    }

    pub fn swallowed() -> Refusal {
        Refusal::new(
            Code::OutcomeUnknown,
            "The node was pressed, but the page moved or replaced it before the release, so it got no click. Read the page before trying again.",
        )
    }

    pub fn diverted() -> Refusal {
        Refusal::new(
            Code::OutcomeUnknown,
            "The field got `keydown` and moved the focus away, so the rest of the key was held back. Read the page before trying again.",
        )
    }

    pub fn forbidden() -> Refusal {
        Refusal::new(
            Code::Forbidden,
            "A banned control was in the action's way, and got nothing. Do the task without it.",
        )
    }

    pub fn elusive() -> Refusal {
        Refusal::new(
            Code::Obscured,
            "The node moved, or was covered again, each time that the pointer reached it. \
            Close any popup with Escape, or wait until the page is still.",
        )
    }

    pub fn cancelled() -> Refusal {
        Refusal::new(
            Code::Cancelled,
            "The page cancelled the edit, and the value is unchanged. Try `type`, which presses keys.",
        )
    }

    pub fn takes_no_files() -> Refusal {
        Refusal::new(
            Code::Unsupported,
            "The node is not a file input, and takes no dropped file. Click it, and upload to the `file_chooser` effect's `inputId`.",
        )
    }

    pub fn tells_no_value() -> Refusal {
        Refusal::new(
            Code::Unsupported,
            "The control does not tell its value, so it cannot be set to one. Use `keydown` with an arrow key.",
        )
    }

    pub fn too_far() -> Refusal {
        Refusal::new(
            Code::InvalidValue,
            "The value is too many steps away. Repeat the action to go on.",
        )
    }

    pub fn unfocusable() -> Refusal {
        Refusal::new(
            Code::Cancelled,
            "The node did not take or keep the keyboard focus. Read the page to see what has it.",
        )
    }
}

//! The signs by which a page tells a person to wait.
//!
//! They only ever lengthen a wait that has a limit, so a wrong guess costs time and never truth.

use crate::wire::Node;

const LONGEST_NOTICE: usize = 60;
const VERBS: &[&str] = &[
    "calculating",
    "checking",
    "connecting",
    "fetching",
    "generating",
    "loading",
    "please wait",
    "processing",
    "running",
    "saving",
    "searching",
    "sending",
    "submitting",
    "thinking",
    "updating",
    "uploading",
    "waiting",
    "working",
];
const CLASSES: &[&str] = &["busy", "loader", "loading", "pending", "skeleton", "spin"];

pub fn is_shown_by(node: &Node) -> bool {
    let name = node.name();
    // "Save as…" on a control promises a dialog, and a field's hint often trails off.
    let trails_off = node.actions.is_empty() && (name.ends_with('…') || name.ends_with("..."));
    let begins_with =
        |verb: &&str| name.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb));
    node.role == "progressbar"
        || name.len() <= LONGEST_NOTICE && (trails_off || VERBS.iter().any(begins_with))
}

pub fn is_named_by(class: &str) -> bool {
    CLASSES.iter().any(|word| class.contains(word))
}

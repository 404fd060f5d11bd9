//! The parameters and results of the three commands, as they travel over CDP.

mod action;
mod content;
mod effect;

pub use action::{Action, ActionParams, ActionResult, Code, Refusal};
pub use content::{
    Bounds, Checked, Fault, Node, Omitted, PageContent, ReadParams, Scroll, SelectOption,
};
pub use effect::{ActionChanges, ChangesParams, Download, Effect, EffectKind, PageState};

/// Names a node of a page. It is stable for the element's life and never reused.
pub type NodeId = u32;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

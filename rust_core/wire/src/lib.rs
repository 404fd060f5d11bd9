//! The parameters and results of the commands, as they travel over CDP.

mod action;
mod ban;
mod content;
mod delta;
mod effect;
#[doc(hidden)]
pub mod index;
mod request;
mod watch;

pub use action::{Action, ActionParams, ActionResult, Code, Modifier, Refusal};
pub use ban::{Ban, Bans};
pub use content::{
    Bounds, Checked, Dropped, Fault, Node, Omitted, PageContent, Private, ReadParams, Scroll,
    SelectOption,
};
pub use delta::Delta;
pub use effect::{
    ActionChanges, ChangesParams, Download, Effect, EffectKind, PageState, Selection,
};
pub use request::SentRequest;
pub use watch::{PageChanged, WatchParams};

/// Names a node of a page. It is stable for the element's life and never reused.
pub type NodeId = u32;

/// The most options that a node lists. The rest can still be chosen.
#[doc(hidden)]
pub const LISTED_OPTIONS: usize = 10_000;

#[inline]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Parses a command's parameters, which may be absent. The error is for the client.
#[doc(hidden)]
pub fn parse<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(if json.is_empty() { b"{}" } else { json }).map_err(|error| {
        // Serde quotes a misplaced value, which may be a secret, and then says what it expected.
        let message = error.to_string();
        let cause = message
            .rsplit_once(", expected ")
            .map_or(message.clone(), |(_, wanted)| format!("wrong type, expected {wanted}"));
        format!("Invalid parameters: {cause}")
    })
}

use serde::Serialize;
use serde::de::DeserializeOwned;

use ace_wire::{
    ActionChanges, ActionParams, ActionResult, ChangesParams, PageContent, ReadParams, WatchParams,
};

/// The parameters of a CDP command, tied to its name and its result.
pub trait Command: Serialize {
    /// The command's name, with its domain.
    const METHOD: &'static str;
    /// What it answers.
    type Response: DeserializeOwned;
}

impl Command for ReadParams {
    const METHOD: &'static str = "Ace.getAIPageContent";
    type Response = PageContent;
}

impl Command for ActionParams {
    const METHOD: &'static str = "Ace.performDOMAction";
    type Response = ActionResult;
}

impl Command for ChangesParams {
    const METHOD: &'static str = "Ace.getAIPageActionChanges";
    type Response = ActionChanges;
}

impl Command for WatchParams {
    const METHOD: &'static str = "Ace.watchPage";
    type Response = serde::de::IgnoredAny;
}

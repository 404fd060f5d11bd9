//! What the extension and the hub say to each other. `messages.d.ts` has the extension's side.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// The browser's number for a tab.
pub(super) type TabId = i64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum News {
    /// A worker has started. `tabs` are those that it still takes to be shared.
    Hello {
        instance: String,
        user_agent: String,
        tabs: Vec<TabId>,
    },
    /// It is about to carry out this order.
    Took(u64),
    Answered {
        id: u64,
        result: Box<RawValue>,
    },
    Failed {
        id: u64,
        cause: String,
    },
    Event {
        tab: TabId,
        session_id: Option<String>,
        method: String,
        params: Box<RawValue>,
    },
    Share(Described),
    Stop {
        tab: TabId,
    },
    Allow {
        tab: TabId,
        site: String,
    },
    /// A document has been committed.
    Moved {
        tab: TabId,
        url: String,
    },
    /// The address may be one that is only being loaded.
    Retitled {
        tab: TabId,
        url: String,
        title: String,
    },
    Spawned {
        from: TabId,
        tab: Described,
    },
    /// The browser has taken the debugger off the tab.
    Detached {
        tab: TabId,
    },
    Closed {
        tab: TabId,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Described {
    pub tab: TabId,
    pub target_id: String,
    pub url: String,
    pub title: String,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Task {
    Attach,
    Detach,
    /// A blank tab beside this one.
    Open,
    Close,
    Send {
        #[serde(skip_serializing_if = "Option::is_none")]
        session_id: Option<String>,
        method: String,
        params: Value,
    },
}

/// A shared tab, as the person is shown it.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Card {
    pub tab: TabId,
    pub title: String,
    pub sites: Vec<String>,
    pub suspended_at: Option<String>,
    pub session: Option<String>,
    pub last_step: Option<Step>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Step {
    pub words: String,
    /// In milliseconds since 1970.
    pub at: u64,
}

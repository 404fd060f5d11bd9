//! The orders to one browser, kept until they are answered, since its worker may restart at any time.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::mpsc::UnboundedSender;

use super::hub::{Hub, parse};
use super::messages::{Card, TabId, Task};

/// Runs a function once for each `id`, and gives the same result when it is asked again. The bridge
/// calls functions only in its own world.
const ONCE: &str = "function (id, ...values) { \
    const results = (globalThis[Symbol.for('ace.results')] ??= new Map()); \
    if (!results.has(id)) results.set(id, (FUNCTION).apply(this, values)); \
    if (results.size > 64) results.delete(results.keys().next().value); \
    return results.get(id); }";

/// These must not run twice, and the bridge needs nothing of their answers.
const UNREPEATABLE: &[&str] = &[
    "Fetch.continueRequest",
    "Fetch.failRequest",
    "Page.addScriptToEvaluateOnNewDocument",
    "Page.handleJavaScriptDialog",
    "Page.navigate",
    "Page.navigateToHistoryEntry",
    "Page.reload",
    "Runtime.terminateExecution",
];

/// The result, or the extension's words for a failure.
pub(super) type Outcome = Result<Box<RawValue>, String>;
pub(super) type Then = Box<dyn FnOnce(&mut Hub, Outcome) + Send>;

struct Pending {
    tab: TabId,
    task: Task,
    was_taken: bool,
    then: Then,
}

pub(super) struct Line {
    pub user_agent: String,
    pub to_worker: UnboundedSender<String>,
    /// Since when there has been no worker.
    pub lost_at: Option<Instant>,
    /// A page keeps results by these ids, and may outlast a hub.
    last_id: u64,
    pending: BTreeMap<u64, Pending>,
    shown: Option<Vec<Card>>,
}

impl Line {
    pub fn new(user_agent: String, to_worker: UnboundedSender<String>) -> Self {
        let last_id = u64::from(getrandom::u32().unwrap_or_default()) << 20;
        Self {
            user_agent,
            to_worker,
            lost_at: None,
            last_id,
            pending: BTreeMap::new(),
            shown: None,
        }
    }

    pub fn order(&mut self, tab: TabId, mut task: Task, then: Then) {
        self.last_id += 1;
        if let Task::Send { method, params, .. } = &mut task
            && method == "Runtime.callFunctionOn"
        {
            let function = params["functionDeclaration"].as_str().unwrap_or_default();
            params["functionDeclaration"] = ONCE.replace("FUNCTION", function).into();
            if let Some(arguments) = params["arguments"].as_array_mut() {
                arguments.insert(0, json!({"value": self.last_id}));
            }
        }
        self.send(self.last_id, Pending { tab, task, was_taken: false, then });
    }

    pub fn note_taken(&mut self, id: u64) {
        self.pending.entry(id).and_modify(|pending| pending.was_taken = true);
    }

    pub fn finish(&mut self, id: u64) -> Option<Then> {
        self.pending.remove(&id).map(|pending| pending.then)
    }

    pub fn show(&mut self, cards: Vec<Card>) {
        if self.shown.as_ref() != Some(&cards) {
            _ = self.to_worker.send(json!({"show": cards}).to_string());
            self.shown = Some(cards);
        }
    }

    /// A new worker has taken over. It gets every order that the last one left unanswered.
    pub fn resume(&mut self, to_worker: UnboundedSender<String>) {
        (self.to_worker, self.lost_at, self.shown) = (to_worker, None, None);
        for (id, mut pending) in std::mem::take(&mut self.pending) {
            if std::mem::take(&mut pending.was_taken) {
                pending = awaiting_end_of(pending);
            }
            self.send(id, pending);
        }
    }

    fn send(&mut self, id: u64, pending: Pending) {
        let mut order = json!(pending.task);
        let confirms = matches!(&pending.task, Task::Send { method, .. }
            if method.starts_with("Input.") || UNREPEATABLE.contains(&&**method));
        (order["id"], order["tab"], order["confirms"]) =
            (id.into(), pending.tab.into(), confirms.into());
        _ = self.to_worker.send(json!({"order": order}).to_string());
        self.pending.insert(id, pending);
    }
}

/// In place of a command that has been sent: one that does nothing, and waits behind it.
fn awaiting_end_of(sent: Pending) -> Pending {
    let Task::Send { session_id, method, .. } = sent.task else { return sent };
    let task = Task::Send { session_id, method: "Page.getFrameTree".into(), params: json!({}) };
    let then: Then = Box::new(move |hub, outcome| {
        let result = outcome.and_then(|tree| {
            let tree = parse(&tree);
            let has_failed = method == "Page.navigate"
                && tree["frameTree"]["frame"]["unreachableUrl"].is_string();
            let result =
                if has_failed { json!({"errorText": "the page did not load"}) } else { json!({}) };
            serde_json::value::to_raw_value(&result).map_err(|error| error.to_string())
        });
        (sent.then)(hub, result);
    });
    Pending { task, then, tab: sent.tab, was_taken: false }
}

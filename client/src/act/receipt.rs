//! What came of a step or a batch.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::remarks::{NAVIGATED, SIGNS_OF_LIFE, VERIFIED};
use super::{Step, Verb};
use crate::text::{clip, quote};
use crate::wire::{ActionChanges, Effect, EffectKind, NodeId, PageContent, Selection, SentRequest};
use crate::{Error, View};

/// What came of one step or a batch, and the page afterwards. `Display` writes it for a model.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[must_use = "a receipt may say that the action failed"]
#[non_exhaustive]
pub struct Receipt {
    /// Every step ran, and none failed.
    pub ok: bool,
    /// The steps that ran, in order; at least one. Only the last can have failed.
    pub steps: Vec<StepResult>,
    /// How many steps were not run, after a failure.
    pub skipped: usize,
    /// The effects of the last step that ran.
    pub effects: Vec<Effect>,
    /// What changed since the last read, or the page itself if it is a new one; or else the
    /// lines of the batch's [`Verb::Find`] and [`Verb::Read`] steps.
    pub view: View,
}

/// What came of one step.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepResult {
    /// What was asked for.
    pub action: Verb,
    /// The node that the target resolved to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<NodeId>,
    /// That node's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// Whether it reached the page.
    pub delivery: Delivery,
    /// The bridge had no trusted route, and fired the events by script.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub synthetic: bool,
    /// Why it was refused, or what went wrong afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    /// Whether the control is as the step should have left it.
    pub postcondition: Postcondition,
    /// Doing it again cannot do anything twice.
    pub retry_safe: bool,
    /// What it caused.
    pub effects: Vec<Effect>,
    /// The HTTP status of the document that it led to, if that is 400 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What that document's 401 or 407 asks for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub challenge: String,
    /// The requests that it sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<SentRequest>,
    /// The uncaught exceptions that it caused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<String>,
    /// It moved the caret or the selection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    /// Where the focus went, if that is news.
    #[serde(skip)]
    pub(crate) focus: Option<String>,
    /// Its field was verified, and has changed since.
    #[serde(skip)]
    pub(crate) is_overtaken: bool,
    /// Text that came and went again, validation messages, and the fate of downloads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    /// The downloads that have been saved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<PathBuf>,
    /// No node had the whole name, and `label` is the one that was taken for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inexact: bool,
    /// The name of the node that was taken for a drag's goal in that way.
    #[serde(skip)]
    pub(crate) inexact_goal: Option<String>,
    /// The PNG that a [`Verb::Screenshot`] took.
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
    /// What the script of a [`Verb::Eval`] came to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<serde_json::Value>,
}

/// Whether a step reached the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// It did.
    Dispatched,
    /// It did not.
    Refused,
    /// It may have. The client never sends it again.
    Unknown,
}

/// Whether a control is as an action should have left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Postcondition {
    /// The field holds the text, the box flipped, or the option or tab is selected.
    Verified,
    /// It is as it was. The step has failed.
    Unchanged,
    /// It changed, but to something else, as when a field cuts the text. The step has failed.
    Differs,
    /// It has no such state, has gone, or holds a secret.
    Unverifiable,
}

impl Receipt {
    /// The last step that ran: the one that failed, if any did.
    pub fn last(&self) -> &StepResult {
        self.steps.last().expect("a receipt has a step")
    }

    pub(crate) fn new(steps: Vec<StepResult>, skipped: usize, view: View) -> Self {
        let effects = steps.last().map(|step| step.effects.clone()).unwrap_or_default();
        Self { ok: steps.iter().all(StepResult::succeeded), steps, skipped, effects, view }
    }
}

impl StepResult {
    pub(crate) fn new(step: &Step) -> Self {
        Self {
            action: step.action,
            id: step.id,
            label: step.name.clone().unwrap_or_default(),
            delivery: Delivery::Refused,
            synthetic: false,
            error: None,
            postcondition: Postcondition::Unverifiable,
            retry_safe: true,
            effects: Vec::new(),
            status: None,
            challenge: String::new(),
            requests: Vec::new(),
            exceptions: Vec::new(),
            selection: None,
            focus: None,
            is_overtaken: false,
            messages: Vec::new(),
            downloads: Vec::new(),
            inexact: false,
            inexact_goal: None,
            picture: None,
            value: None,
        }
    }

    /// Of a step that takes several actions, the last one's effects stay, and all that went wrong.
    pub(crate) fn record(&mut self, changes: ActionChanges) {
        (self.effects, self.selection) = (changes.effects, changes.selection);
        self.requests.extend(changes.requests);
        self.exceptions.extend(changes.exceptions);
    }

    /// The step has led to this document.
    pub(crate) fn arrive(&mut self, page: &PageContent) {
        (self.status, self.challenge) = (page.status, page.challenge.clone());
    }

    pub(crate) fn finish(&mut self, step: &Step, error: Option<Error>) {
        use Verb::*;
        let repeats_harmlessly = match step.action {
            Mousemove | Focus | Input | Select | Wait | WaitGone | WaitDownload | Stop | Find => {
                true
            }
            SelectText | Read | Screenshot => true,
            Scroll => step.delta_x.or(step.delta_y).is_none(),
            _ => false,
        };
        self.retry_safe = match self.delivery {
            Delivery::Refused => true,
            // A page may act on a change of value, as by saving or leaving.
            Delivery::Dispatched => repeats_harmlessly && !self.effects.iter().any(leaves_page),
            Delivery::Unknown => false,
        };
        self.error = error;
    }

    /// Names, texts and messages stay out of the log, since any of them may hold a value.
    pub(crate) fn log(&self, took: std::time::Duration) {
        let kind =
            |effect: &Effect| serde_json::json!(effect)["effect"].as_str().map(str::to_owned);
        tracing::debug!(
            target: "ace::step",
            action = %self.action,
            id = self.id,
            delivery = ?self.delivery,
            postcondition = ?self.postcondition,
            error = self.error.as_ref().map(Error::code),
            effects = ?self.effects.iter().filter_map(kind).collect::<Vec<_>>(),
            state = self.effects.last().map(|effect| tracing::field::debug(effect.page_state)),
            status = self.status,
            requests = self.requests.len(),
            exceptions = self.exceptions.len(),
            ?took,
        );
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.error.is_none()
            && !matches!(self.postcondition, Postcondition::Unchanged | Postcondition::Differs)
    }

    /// It has led to another document.
    pub(crate) fn has_navigated(&self) -> bool {
        matches!(self.action, Verb::Open | Verb::Back | Verb::Forward | Verb::Reload)
            || self.effects.iter().any(|effect| {
                matches!(effect.kind, EffectKind::Navigation { same_document: false, .. })
            })
    }

    /// It went as asked, and at most was verified or led to another page. Of a step that others
    /// have followed, what only says that something happened is no news either.
    fn is_routine(&self, is_last: bool) -> bool {
        let is_plain = |remark: &String| {
            [VERIFIED, NAVIGATED].contains(&&**remark)
                || !is_last && SIGNS_OF_LIFE.iter().any(|sign| remark.starts_with(sign))
        };
        self.succeeded() && !self.inexact && self.remarks().iter().all(is_plain)
    }
}

fn leaves_page(effect: &Effect) -> bool {
    matches!(
        effect.kind,
        EffectKind::Navigation { .. } | EffectKind::NewTarget { .. } | EffectKind::Download { .. }
    )
}

impl fmt::Display for StepResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.delivery {
            Delivery::Refused => "refused",
            Delivery::Unknown => "outcome unknown for",
            Delivery::Dispatched if self.succeeded() => "ok",
            Delivery::Dispatched if matches!(self.error, Some(Error::Interrupted)) => {
                "interrupted after"
            }
            Delivery::Dispatched => "failed",
        };
        write!(f, "{status} {}", self.action)?;
        match self.id {
            _ if !self.label.is_empty() => write!(f, " {}", quote(&clip(&self.label, 60)))?,
            Some(id) => write!(f, " {id}")?,
            None => {}
        }
        for (n, remark) in self.remarks().iter().enumerate() {
            write!(f, "{} {remark}", if n == 0 { ":" } else { ";" })?;
        }
        match &self.error {
            Some(error) => write!(f, "\n{}: {error}", error.code()),
            None => Ok(()),
        }
    }
}

/// One line for a step, or for a run of routine ones.
fn summary(steps: &[&StepResult]) -> String {
    if let [only] = steps {
        return only.to_string();
    }
    let verified =
        steps.iter().filter(|step| step.postcondition == Postcondition::Verified).count();
    let navigated = steps.iter().flat_map(|step| step.remarks()).any(|remark| remark == NAVIGATED);
    let remarks = [
        (verified > 0).then(|| format!("{verified} {VERIFIED}")),
        navigated.then(|| NAVIGATED.into()),
    ];
    match remarks.into_iter().flatten().collect::<Vec<_>>().join("; ") {
        remarks if remarks.is_empty() => format!("ok {} steps", steps.len()),
        remarks => format!("ok {} steps: {remarks}", steps.len()),
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_told = |step: &&StepResult| {
            !matches!(step.action, Verb::Find | Verb::Read | Verb::Screenshot)
                || !step.succeeded()
                || !step.messages.is_empty()
        };
        let steps: Vec<_> = self.steps.iter().filter(is_told).collect();
        let is_routine = |step: &StepResult| {
            step.is_routine(steps.last().is_some_and(|last| std::ptr::eq(*last, step)))
        };
        let mut parts: Vec<_> =
            steps.chunk_by(|a, b| is_routine(a) && is_routine(b)).map(summary).collect();
        if self.skipped > 0 {
            parts.push(format!("[{} later steps not run; nothing was undone]", self.skipped));
        }
        if !self.view.lines.is_empty() {
            parts.push(self.view.to_string());
        }
        f.write_str(&parts.join("\n"))
    }
}

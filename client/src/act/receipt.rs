//! What came of a step or a batch.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::{Step, Verb};
use crate::text::{clip, escape, quote};
use crate::wire::{Effect, EffectKind, NodeId, PageState};
use crate::{Error, View};

const VERIFIED: &str = "verified";
const NAVIGATED: &str = "navigated";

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
    /// matches of the batch's [`Verb::Find`] steps.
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
    /// Text that came and went again, validation messages, and the fate of downloads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    /// The downloads that have been saved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<PathBuf>,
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
            messages: Vec::new(),
            downloads: Vec::new(),
        }
    }

    pub(crate) fn finish(&mut self, step: &Step, error: Option<Error>) {
        use Verb::*;
        let repeats_harmlessly = match step.action {
            Mousemove | Focus | Input | Select | Wait | WaitGone | WaitDownload | Stop | Find => {
                true
            }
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

    pub(crate) fn succeeded(&self) -> bool {
        self.error.is_none()
            && !matches!(self.postcondition, Postcondition::Unchanged | Postcondition::Differs)
    }

    /// It went as asked, and at most was verified or led to another page.
    fn is_routine(&self) -> bool {
        self.succeeded()
            && self.remarks().iter().all(|remark| [VERIFIED, NAVIGATED].contains(&&**remark))
    }

    fn saw_nothing(&self) -> bool {
        let is_nothing = |effect: &Effect| {
            matches!(effect.kind, EffectKind::NoOp | EffectKind::FocusChanged { .. })
        };
        self.postcondition == Postcondition::Unverifiable
            && self.error.is_none()
            && !self.effects.is_empty()
            && self.effects.iter().all(is_nothing)
    }

    fn remarks(&self) -> Vec<String> {
        let sets_value =
            matches!(self.action, Verb::Input | Verb::Type | Verb::Select | Verb::Upload);
        let verdict = match self.postcondition {
            Postcondition::Verified => Some(VERIFIED),
            Postcondition::Unchanged => Some("the control is unchanged"),
            Postcondition::Differs => Some("the control now holds something else"),
            _ if self.saw_nothing() => Some("no effect seen"),
            _ => (sets_value && self.error.is_none()).then_some("cannot be verified"),
        };
        let is_unsettled =
            |effect: &Effect| matches!(effect.page_state, PageState::Loading | PageState::Timeout);
        let unsettled =
            self.effects.iter().any(is_unsettled).then_some("what it started is still running");
        let retry = (!self.succeeded() || self.saw_nothing()).then_some(if self.retry_safe {
            "safe to retry"
        } else {
            "check before any retry"
        });

        let mut remarks: Vec<_> = verdict.into_iter().map(str::to_owned).collect();
        remarks.extend(self.effects.iter().filter_map(|effect| describe(&effect.kind)));
        remarks.extend(self.downloads.iter().map(|path| format!("saved {:?}", path.display())));
        remarks.extend(self.messages.iter().cloned());
        let synthetic = self.synthetic.then_some("by synthetic events");
        remarks.extend([synthetic, unsettled, retry].into_iter().flatten().map(str::to_owned));
        remarks
    }
}

fn leaves_page(effect: &Effect) -> bool {
    matches!(
        effect.kind,
        EffectKind::Navigation { .. } | EffectKind::NewTarget { .. } | EffectKind::Download { .. }
    )
}

/// Changes of the page and its values are left to the view.
fn describe(effect: &EffectKind) -> Option<String> {
    let address = |url: &str| escape(&clip(url, 200));
    Some(match effect {
        EffectKind::Navigation { same_document: true, after_url, .. } => {
            format!("now at {}", address(after_url))
        }
        EffectKind::Navigation { .. } => NAVIGATED.into(),
        EffectKind::NewTarget { new_target_id, url, .. } => {
            format!("opened tab {} at {}", crate::browser::short_id(new_target_id), address(url))
        }
        EffectKind::Download { download, .. } => {
            format!("began to download {}", quote(&download.suggested_filename))
        }
        EffectKind::Dialog { dialog_type, message, .. } => {
            format!("{} dialog {}", escape(dialog_type), quote(message))
        }
        EffectKind::FileChooser { input_id, .. } => {
            format!("asks for a file: upload to {input_id}")
        }
        _ => return None,
    })
}

impl fmt::Display for StepResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.delivery {
            Delivery::Refused => "refused",
            Delivery::Unknown => "outcome unknown for",
            Delivery::Dispatched if self.succeeded() => "ok",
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
        let is_told = |step: &&StepResult| step.action != Verb::Find || !step.succeeded();
        let steps: Vec<_> = self.steps.iter().filter(is_told).collect();
        let mut parts: Vec<_> =
            steps.chunk_by(|a, b| a.is_routine() && b.is_routine()).map(summary).collect();
        if self.skipped > 0 {
            parts.push(format!("[{} later steps not run; nothing was undone]", self.skipped));
        }
        if !self.view.lines.is_empty() {
            parts.push(self.view.to_string());
        }
        f.write_str(&parts.join("\n"))
    }
}

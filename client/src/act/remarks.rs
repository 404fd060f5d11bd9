//! What a step's line says about it.

use url::{Position, Url};

use super::{Postcondition, StepResult, Verb};
use crate::text::{clip, escape, quote};
use crate::wire::{Effect, EffectKind, PageState, Selection, SentRequest};

pub(super) const VERIFIED: &str = "verified";
pub(super) const NAVIGATED: &str = "navigated";
const NOW_AT: &str = "now at";
const UNCERTAIN: &str = "uncertain whether this step caused the changes";
/// How the remarks begin that tell only that a step was not lost.
pub(super) const SIGNS_OF_LIFE: &[&str] =
    &[NOW_AT, UNCERTAIN, "only looks changed", "moved the caret", "selected text", "scrolled"];
/// How many failed requests, and how many exceptions, a line names. The JSON has all.
const LISTED: usize = 2;
/// Of a script's result.
const VALUE_CHARS: usize = 4_000;

impl StepResult {
    pub(super) fn remarks(&self) -> Vec<String> {
        let sets_value = matches!(
            self.action,
            Verb::Input | Verb::Type | Verb::Select | Verb::Upload | Verb::Replace
        );
        let is_unsettled =
            |effect: &Effect| matches!(effect.page_state, PageState::Loading | PageState::Timeout);
        let is_running = self.effects.iter().any(is_unsettled);
        let failures = self.failures();
        let is_quiet = self.is_quiet();
        let traces = if is_quiet { self.traces(failures.is_empty()) } else { Vec::new() };
        let saw_nothing = is_quiet
            && traces.is_empty()
            && failures.is_empty()
            && self.messages.is_empty()
            && self.downloads.is_empty();
        let verdict = match self.postcondition {
            Postcondition::Verified => Some(VERIFIED),
            Postcondition::Unchanged => Some("the control is unchanged"),
            Postcondition::Differs => Some("the control now holds something else"),
            _ if self.is_overtaken => None,
            _ if saw_nothing && is_running => Some("no effect yet"),
            _ if saw_nothing => Some("no effect seen"),
            _ => (sets_value && self.error.is_none()).then_some("cannot be verified"),
        };
        let is_doubtful = |effect: &Effect| effect.uncertain && effect.kind != EffectKind::NoOp;
        let doubt = (!saw_nothing && self.effects.iter().any(is_doubtful)).then_some(UNCERTAIN);
        let retry = (!self.succeeded() || saw_nothing).then_some(if self.retry_safe {
            "safe to retry"
        } else {
            "check before any retry"
        });

        let mut remarks: Vec<_> = verdict.into_iter().map(str::to_owned).collect();
        remarks.extend(self.inexact_goal.iter().map(|goal| format!("onto {}", quote(goal))));
        remarks.extend(self.effects.iter().filter_map(|effect| describe(&effect.kind)));
        remarks.extend(traces.into_iter().chain(failures));
        remarks.extend(self.downloads.iter().map(|path| format!("saved {:?}", path.display())));
        remarks.extend(self.messages.iter().cloned());
        remarks
            .extend(self.value.iter().map(|value| escape(&clip(&value.to_string(), VALUE_CHARS))));
        let synthetic = self.synthetic.then_some("by synthetic events");
        let running = is_running.then_some("what it started is still running");
        remarks.extend([synthetic, doubt, running, retry].into_iter().flatten().map(str::to_owned));
        remarks
    }

    /// It reached the page, and neither a verdict nor the view will tell what came of it.
    fn is_quiet(&self) -> bool {
        let is_unseen = |effect: &Effect| match &effect.kind {
            EffectKind::NoOp | EffectKind::FocusChanged { .. } | EffectKind::Scrolled { .. } => {
                true
            }
            EffectKind::SamePageMutation { restyled, .. } => *restyled,
            _ => false,
        };
        self.postcondition == Postcondition::Unverifiable
            && self.error.is_none()
            && !self.effects.is_empty()
            && self.effects.iter().all(is_unseen)
    }

    /// What happened that no view shows.
    fn traces(&self, tells_requests: bool) -> Vec<String> {
        let effects = self.effects.iter().filter_map(|effect| match effect.kind {
            EffectKind::SamePageMutation { .. } => Some("only looks changed"),
            EffectKind::Scrolled { .. } => Some("scrolled"),
            _ => None,
        });
        let selection = self.selection.and_then(|selection| match selection {
            // A caret comes with the focus.
            Selection::Caret | Selection::None if self.focus.is_some() => None,
            Selection::Caret => Some("moved the caret"),
            Selection::Range => Some("selected text"),
            Selection::None => Some("cleared the selection"),
            _ => Some("changed the selection"),
        });
        let mut traces: Vec<_> = effects.chain(selection).map(str::to_owned).collect();
        traces.extend(self.focus.clone());
        if let [first, others @ ..] = &self.requests[..]
            && tells_requests
        {
            let status = first.status.map(|status| format!(" ({status})")).unwrap_or_default();
            let more =
                if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
            traces.push(format!("sent {}{status}{more}", request(first)));
        }
        traces
    }

    /// What went wrong in the page, though the step itself may have gone as asked.
    fn failures(&self) -> Vec<String> {
        let mut failed: Vec<_> = self.requests.iter().filter(|sent| sent.has_failed()).collect();
        let is_document = |sent: &&SentRequest| self.status.is_some() && sent.status == self.status;
        if let Some(document) = failed.iter().position(is_document) {
            failed.remove(document);
        }
        let failed = failed.into_iter().map(|sent| {
            let cause = sent.status.filter(|&status| status >= 400);
            let cause =
                cause.map_or_else(|| quote(&sent.error), |code| http(code, &sent.challenge));
            format!("{} failed: {cause}", request(sent))
        });
        let thrown = self.exceptions.iter().map(|exception| format!("threw {}", quote(exception)));

        let mut failures: Vec<_> =
            self.status.map(|status| http(status, &self.challenge)).into_iter().collect();
        failures.extend(first_few(failed, "failed requests"));
        failures.extend(first_few(thrown, "exceptions"));
        failures
    }
}

fn first_few(remarks: impl Iterator<Item = String>, what: &str) -> Vec<String> {
    let mut remarks: Vec<_> = remarks.collect();
    remarks.dedup();
    if let more @ 2.. = remarks.len().saturating_sub(LISTED) {
        remarks.truncate(LISTED);
        remarks.push(format!("{more} more {what}"));
    }
    remarks
}

fn http(status: u16, challenge: &str) -> String {
    match challenge {
        "" => format!("HTTP {status}"),
        _ => format!("HTTP {status}, asks for {}", quote(challenge)),
    }
}

fn request(sent: &SentRequest) -> String {
    let address = sent.url.split_once("://").map_or(&*sent.url, |(_, address)| address);
    escape(&format!("{} {}", clip(&sent.method, 12), clip(address, 80)))
}

/// Changes of the page and its values are left to the view.
fn describe(effect: &EffectKind) -> Option<String> {
    let address = |url: &str| escape(&clip(url, 200));
    Some(match effect {
        EffectKind::Navigation { same_document: true, after_url, .. } => {
            // A document cannot change its origin.
            let parsed = Url::parse(after_url).ok().filter(Url::has_host);
            let path = parsed.as_ref().map_or(&**after_url, |url| &url[Position::BeforePath..]);
            format!("{NOW_AT} {}", address(path))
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

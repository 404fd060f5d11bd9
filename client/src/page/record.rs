//! What a page adds to the connection's trace.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::Page;
use crate::trace::{Record, Trace};
use crate::{Error, Line, Receipt, Result, Step, StepResult, Verb, View};

/// A trace must not make a step wait for a page that cannot draw.
const PICTURE_PATIENCE: Duration = Duration::from_secs(3);

impl Page {
    /// `None` if there is no trace.
    pub(super) async fn record_step(
        &self,
        step: &Step,
        result: &StepResult,
        took: Duration,
    ) -> Option<Record> {
        let trace = self.browser.0.trace.as_ref()?;
        let mut record = self.record_of(step);
        (record.result, record.took_ms) = (json!(result), took.as_millis() as u64);
        match self.traced_picture(trace, result).await {
            Ok(name) => record.picture = Some(name),
            Err(error) => record.no_picture = Some(error.to_string()),
        }
        Some(record)
    }

    pub(super) fn record_receipt(&self, steps: Vec<Record>, mut receipt: Receipt) -> Receipt {
        if !steps.is_empty() {
            receipt.view.lines.extend(self.record(receipt.ok, steps, receipt.to_string()));
        }
        receipt
    }

    pub(super) fn record_view(&self, step: Step, mut view: View) -> View {
        if self.browser.0.trace.is_some() {
            view.lines.extend(self.record(true, vec![self.record_of(&step)], view.to_string()));
        }
        view
    }

    /// Gives a remark if that fails, since the steps have been done all the same.
    fn record(&self, ok: bool, steps: Vec<Record>, text: String) -> Option<Line> {
        let error = self.browser.0.trace.as_ref()?.add(&self.target_id, ok, steps, text).err()?;
        Some(Line::new(0, format!("[the trace could not be written: {error}]")))
    }

    fn record_of(&self, step: &Step) -> Record {
        let mut step = step.clone();
        self.secrets().filter_step(&mut step, self.policy().withholds());
        Record::of(&step)
    }

    async fn traced_picture(&self, trace: &Trace, result: &StepResult) -> Result<String> {
        let refuse = |cause: &str| Err(Error::Invalid(cause.to_owned()));
        self.policy().check_picture()?;
        if matches!(result.error, Some(Error::Fault(_) | Error::Interrupted)) || self.pdf.is_some()
        {
            return refuse("the step did not end on a page");
        }
        // It does not become the latest read, so that a trace changes no receipt.
        let page = self.peek(Default::default()).await?;
        self.policy().check_address(&page.url)?;
        self.guard.check_frames(self.policy()).await?;
        if page.fault.is_some() || page.content.role == "alertdialog" {
            return refuse("a dialog or a fault has stopped the page");
        } else if self.secrets().shows_any_in(page.content.id) {
            return refuse("the page shows a secret");
        }
        let session = self.session.with_deadline(PICTURE_PATIENCE);
        session.send("Page.bringToFront", json!({})).await?;
        let terms = json!({"format": "jpeg", "quality": 70});
        let picture = session.send("Page.captureScreenshot", terms).await?;
        let jpeg = BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default());
        trace.add_picture(&jpeg.unwrap_or_default()).or_else(|error| refuse(&error.to_string()))
    }
}

pub(super) fn look(verb: Verb, id: Option<u32>, text: Option<String>) -> Step {
    Step { id, text, ..Step::new(verb) }
}

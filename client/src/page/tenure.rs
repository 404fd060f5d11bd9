//! A tab that may go at any time: one that another has opened, or one that a person has shared.

use std::time::Duration;

use tokio::sync::watch;

use super::Page;
use crate::cdp::Session;
use crate::wire::EffectKind;
use crate::{Delivery, Error, Step, StepResult, Verb};

/// A command may fail a moment before the browser tells that its tab has gone.
const CLOSING: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Tenure {
    opener: Option<String>,
    /// Its sender goes when the tab's session ends.
    attached: watch::Receiver<()>,
}

impl Tenure {
    pub fn watch(session: &Session, opener: Option<String>) -> Self {
        let (sender, attached) = watch::channel(());
        let mut events = session.events();
        tokio::spawn(async move {
            while events.next().await.is_some() {}
            drop(sender);
        });
        Self { opener, attached }
    }
}

impl Page {
    /// Once a popup has closed: the target id of the tab that opened it.
    pub fn closed_to(&self) -> Option<&str> {
        self.tenure
            .as_ref()
            .filter(|_| self.has_ended() && !self.session.is_closed())?
            .opener
            .as_deref()
    }

    /// Whether a popup's or a shared tab's session has ended.
    #[doc(hidden)]
    pub fn has_ended(&self) -> bool {
        self.tenure.as_ref().is_some_and(|tenure| tenure.attached.has_changed().is_err())
    }

    /// Whether a step could be meant for this tab as it was last seen, and not for its opener.
    #[doc(hidden)]
    pub fn may_be_meant(&self, step: &Step) -> bool {
        let target = step.target();
        match (&self.shown.known, step.action) {
            (_, Verb::Back | Verb::Forward | Verb::Reload | Verb::Stop) => true,
            (_, verb) if verb.action().is_none() || step.id.is_some() => false,
            (Some(page), _) if !target.is_empty() && step.css.is_none() => {
                !matches!(target.resolve(&page.content, step.action), Err(Error::NotFound(_)))
            }
            _ => true,
        }
    }

    /// Gives the error that the tab's going has caused its own name.
    pub(super) async fn blame_closing(&self, error: Error) -> Error {
        use crate::wire::Code::OutcomeUnknown;
        let may_be_closing = matches!(
            error,
            Error::TargetClosed | Error::Cdp { .. } | Error::Refused { code: OutcomeUnknown, .. }
        );
        if let Some(tenure) = self.tenure.as_ref().filter(|_| may_be_closing) {
            _ = tokio::time::timeout(CLOSING, tenure.attached.clone().changed()).await;
            if let Some(cause) = self.browser.why_withdrawn(&self.target_id).await {
                return cause;
            } else if self.closed_to().is_some() {
                return Error::TargetClosed;
            }
        }
        error
    }

    /// A popup that closes upon an action has done what it is for. Other errors stay.
    pub(super) async fn excuse_closing(
        &self,
        error: Error,
        result: &mut StepResult,
    ) -> Option<Error> {
        let error = self.blame_closing(error).await;
        let has_reached = match result.delivery {
            Delivery::Dispatched => result.action.action().is_some(),
            // The page closed in the handler of the one press that the action comes to.
            Delivery::Unknown => {
                matches!(result.action, Verb::Click | Verb::Keydown | Verb::InputSubmit)
            }
            Delivery::Refused => false,
        };
        if !(has_reached && matches!(error, Error::TargetClosed) && self.closed_to().is_some()) {
            return Some(error);
        }
        result.delivery = Delivery::Dispatched;
        result.effects.retain(|effect| !matches!(effect.kind, EffectKind::Failed { .. }));
        result.messages.push("the tab closed".into());
        None
    }
}

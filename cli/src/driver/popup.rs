//! Going back to the opener when the current tab has closed itself.

use std::time::{Duration, Instant};

use ace_client::{Error, Step, Verb, View};
use anyhow::Result;
use serde_json::json;

use super::{Driver, RECEIPT_BUDGET, Reply, Request, Status};

/// A popup's last message may reach its opener after it has gone.
const MESSAGE_PATIENCE: Duration = Duration::from_millis(500);

impl Driver {
    pub(super) async fn answer_past_popups(&mut self, request: Request) -> Reply {
        // An address goes to a new tab, and not over the opener's page.
        let is_open = |steps: &[Step]| steps.first().is_some_and(|step| step.action == Verb::Open);
        if matches!(&request, Request::Open { .. } | Request::Tabs { switch: Some(_), .. })
            || matches!(&request, Request::Act { steps, .. } if is_open(steps))
        {
            return self.reply_to(request).await;
        }
        let (steps, budget) = match &request {
            Request::Act { steps, budget } => (&steps[..], *budget),
            _ => (&[][..], None),
        };
        let page = self.current.as_ref().and_then(|current| self.pages.get(current));
        let is_for_popup = page.is_some_and(|page| {
            page.closed_to().is_some() && steps.iter().any(|step| page.may_be_meant(step))
        });
        let only_looks = steps.iter().all(|step| {
            matches!(step.action, Verb::Wait | Verb::WaitGone | Verb::Find | Verb::Read)
        });

        if let Some(opener) = self.return_to_opener().await {
            if is_for_popup {
                let refusal = Reply::from(anyhow::Error::from(Error::TargetClosed));
                return self.with_changes(refusal, &opener, budget).await;
            }
            return self.reply_from(&opener, request).await;
        }
        let reply = self.reply_to(request.clone()).await;
        match self.return_to_opener().await {
            None => reply,
            Some(opener) if only_looks => self.reply_from(&opener, request).await,
            Some(opener) => self.with_changes(reply, &opener, budget).await,
        }
    }

    async fn reply_to(&mut self, request: Request) -> Reply {
        Box::pin(self.answer(request)).await.unwrap_or_else(Reply::from)
    }

    /// Makes the nearest opener that is still there the current tab, and gives its target id.
    async fn return_to_opener(&mut self) -> Option<String> {
        let closed_to = |tab: &String| Some(self.pages.get(tab)?.closed_to()?.to_owned());
        let opener = std::iter::successors(closed_to(self.current.as_ref()?), closed_to).last()?;
        // One that is only suspended is still there.
        if self.setup.browser.is_shared() && self.current_tab().await.is_some() {
            return None;
        }
        let page = self.browser.as_ref()?.attach(&opener).await.ok()?;
        self.pages.retain(|_, page| page.closed_to().is_none());
        self.make_current(page);
        Some(opener)
    }

    async fn reply_from(&mut self, opener: &str, request: Request) -> Reply {
        let is_file = matches!(request, Request::Look(_) | Request::Inspect);
        let mut reply = self.reply_to(request).await;
        if !(is_file && reply.status == Status::Ok) {
            reply.text = format!("{}\n{}", notice(opener), reply.text);
        }
        mark(reply, opener)
    }

    /// What the popup did shows in its opener.
    async fn with_changes(
        &mut self,
        mut reply: Reply,
        opener: &str,
        budget: Option<usize>,
    ) -> Reply {
        reply.text = format!("{}\n{}", reply.text, notice(opener));
        if let Ok(view) = self.next_changes(budget.or(Some(RECEIPT_BUDGET))).await {
            reply.text = format!("{}\n{view}", reply.text);
            reply.json["view"] = json!(view);
        }
        mark(reply, opener)
    }

    async fn next_changes(&mut self, budget: Option<usize>) -> Result<View> {
        let deadline = Instant::now() + MESSAGE_PATIENCE;
        loop {
            let view = self.page().await?.changes(budget).await?;
            if view.lines.iter().any(|line| line.id != 0) || Instant::now() >= deadline {
                return Ok(view);
            }
            tokio::time::sleep(MESSAGE_PATIENCE / 10).await;
        }
    }
}

fn notice(opener: &str) -> String {
    format!("[the popup has closed; back at tab {}]", opener.get(..8).unwrap_or(opener))
}

fn mark(mut reply: Reply, opener: &str) -> Reply {
    if let Some(fields) = reply.json.as_object_mut() {
        fields.insert("returnedTo".into(), opener.into());
    }
    reply
}

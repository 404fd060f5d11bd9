//! The steps that only look: `find`, `read` and `eval`.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Page;
use super::show::Draft;
use crate::act::stale;
use crate::text::quote;
use crate::tree::Index;
use crate::view::{Snapshot, content, outline};
use crate::wire::{Node, PageContent, ReadParams};
use crate::{Delivery, Error, Find, Line, Result, Step, StepResult};

const SCRIPT_PATIENCE: Duration = Duration::from_secs(10);
/// A message that the step before has brought up may still be fading in.
const FADE_PATIENCE: Duration = Duration::from_millis(500);

impl Page {
    pub(super) async fn search(
        &mut self,
        step: &Step,
        has_acted: bool,
        result: &mut StepResult,
    ) -> Result<Draft> {
        let deadline = Instant::now() + step.patience(Duration::ZERO);
        let page = self.fetch_until(ReadParams::default(), deadline).await?;
        result.delivery = Delivery::Dispatched;
        let find = Find { text: step.text.clone(), role: step.role.clone(), ..Find::default() };
        let has_match =
            |page: &PageContent| find.lines(&page.content).iter().any(|line| line.id != 0);
        let mut page = self.censored(page);
        if has_acted
            && !has_match(&page)
            && let Some(later) = self.until(FADE_PATIENCE, has_match).await?
        {
            page = self.censored(later);
        }
        Ok(Draft::of(find.lines(&page.content), &page))
    }

    pub(super) async fn read_part(
        &mut self,
        step: &Step,
        is_current: bool,
        is_last: bool,
        result: &mut StepResult,
    ) -> Result<Draft> {
        let page = self.page_before(step, is_current).await?;
        let page = self.censored(page);
        let located = match self.locate(step, &page, result).await {
            // Like a search that finds nothing, this is no reason to leave the later steps undone.
            Err(Error::NotFound(_) | Error::Ambiguous(_)) if !is_last => {
                result.delivery = Delivery::Dispatched;
                let miss = format!("[not one node fits {}]", step.target());
                return Ok(Draft::of(vec![Line::new(0, miss)], &page));
            }
            located => located?,
        };
        result.delivery = Delivery::Dispatched;
        let Some((id, _)) = located else {
            self.seen = Snapshot::of(&page);
            return Ok(Draft::of(self.whole(&page, self.seen.lines()), &page));
        };
        let index = Index::new(&page.content);
        let at = index.position(id).ok_or_else(|| stale(id))?;
        let at =
            index.lineage(at).take(2).find(|&at| index.nodes[at].role == "heading").unwrap_or(at);
        let mut part = index.nodes[at].clone();
        if part.role == "heading" {
            part = Node::default();
            (part.role, part.children) =
                ("document".into(), index.tops(index.section(at)).cloned().collect());
        }
        self.add_formatting(&mut part).await?;
        let lines = outline::scoped(part);
        self.glimpsed.extend(lines.iter().map(|line| (line.id, content(line).to_owned())));
        Ok(Draft::of(lines, &page))
    }

    pub(super) async fn evaluate(&mut self, step: &Step, result: &mut StepResult) -> Result<()> {
        self.policy().check_script()?;
        self.browser.0.options.secrets.forbid("a script")?;
        // The read finds a fault at once, where the script would stall.
        self.fetch().await?;
        let patience = step.patience(SCRIPT_PATIENCE);
        let params = json!({
            "expression": step.text, "returnByValue": true, "awaitPromise": true,
            "timeout": patience.as_millis() as u64,
        });
        (self.latest, result.delivery) = (None, Delivery::Dispatched);
        let session = self.session.with_deadline(patience + Duration::from_secs(1));
        let answer = session.send("Runtime.evaluate", params).await;
        if matches!(answer, Err(Error::Forbidden(_))) {
            result.delivery = Delivery::Refused;
        }
        let mut answer = answer?;
        if let Some(thrown) = answer.get("exceptionDetails").map(|details| &details["exception"]) {
            let what = thrown["description"].as_str().and_then(|text| text.lines().next());
            let what = what.map_or_else(|| thrown["value"].to_string(), str::to_owned);
            return Err(Error::Invalid(format!("the script threw {}", quote(&what))));
        }
        // JSON has no word for NaN or a BigInt.
        let own = answer["result"].get("value").map_or("unserializableValue", |_| "value");
        result.value = Some(answer["result"][own].take());
        Ok(())
    }
}

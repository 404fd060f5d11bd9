//! The closed loop: resolve, check, perform, wait, read, judge.

use std::sync::Arc;
use std::time::Duration;

use super::{Page, REMOVED_LISTED};
use crate::act::verify;
use crate::text::escape;
use crate::wire::{
    Action, ActionParams, ChangesParams, Code, Effect, EffectKind, Node, NodeId, PageContent,
    ReadParams,
};
use crate::{Delivery, Error, Find, Line, Receipt, Result, Step, StepResult, Verb, View, uploads};

/// How long to wait for what an action started.
const SETTLE_MS: u32 = 5_000;
/// How long after its own wait a command's answer may take.
const ANSWER_MARGIN: Duration = Duration::from_secs(15);
/// How long a later step of a batch waits for its target to appear.
const TARGET_PATIENCE: Duration = Duration::from_secs(2);
/// The code of a command that was refused unread.
const INVALID_PARAMS: i64 = -32602;

impl Page {
    /// Performs one step, waits for what it started, and says what came of it.
    ///
    /// Only a malformed step is an `Err`. Whatever else goes wrong is in the receipt, which also
    /// says whether the action reached the page.
    pub async fn act(&mut self, step: Step) -> Result<Receipt> {
        self.batch(&[step], None).await
    }

    /// Performs steps in order, up to the first that fails. Nothing is rolled back.
    pub async fn batch(&mut self, steps: &[Step], budget: Option<usize>) -> Result<Receipt> {
        Step::check_batch(steps)?;
        let mut results = Vec::<StepResult>::new();
        let mut is_current = false;
        let mut matches = Vec::new();
        for step in steps {
            let mut result = StepResult::new(step);
            let known = self.latest.clone();
            let error = match step.action {
                Verb::Find => {
                    self.search(step, &mut result).await.map(|lines| matches.extend(lines))
                }
                _ => self.run(step, is_current, &mut result).await,
            }
            .err();
            self.report_downloads(&mut result);
            result.finish(step, error);
            is_current = match (&known, &self.latest) {
                (Some(known), Some(latest)) => !Arc::ptr_eq(known, latest),
                (None, latest) => latest.is_some(),
                (Some(_), None) => false,
            };
            results.push(result);
            if !results.last().is_some_and(StepResult::succeeded) {
                break;
            }
        }
        let failure = results.last().and_then(|result| result.error.as_ref());
        let view = if !matches.is_empty() && results.iter().all(StepResult::succeeded) {
            let lines = self.briefing().into_iter().chain(matches).collect();
            self.show(lines, budget)
        } else {
            self.view_after(failure, is_current, budget).await
        };
        let skipped = steps.len() - results.len();
        Ok(Receipt::new(results, skipped, view))
    }

    async fn search(&mut self, step: &Step, result: &mut StepResult) -> Result<Vec<Line>> {
        let page = self.fetch().await?;
        result.delivery = Delivery::Dispatched;
        let find = Find { text: step.text.clone(), role: step.role.clone(), ..Find::default() };
        Ok(find.lines(&self.censored(page).content))
    }

    async fn run(&mut self, step: &Step, is_current: bool, result: &mut StepResult) -> Result<()> {
        if matches!(step.action, Verb::Wait | Verb::WaitGone | Verb::WaitDownload) {
            result.delivery = Delivery::Dispatched;
            return self.wait(step, result).await;
        }
        self.downloads_before = self.downloads_reported;
        self.take_refusal().await;
        let outcome = match step.action.action() {
            Some(action) => self.operate(step, action, is_current, result).await,
            None => self.travel(step, result).await,
        };
        // The guard knows why a navigation came to nothing.
        self.take_refusal().await.map_or(outcome, Err)
    }

    pub(super) async fn take_refusal(&self) -> Option<Error> {
        let of_popup = self.browser.0.popups.take_refusal().await;
        self.guard.take_refusal().await.or(of_popup)
    }

    async fn view_after(
        &mut self,
        failure: Option<&Error>,
        is_current: bool,
        budget: Option<usize>,
    ) -> View {
        let page = match (failure, self.latest.clone()) {
            (_, Some(latest)) if is_current && !self.policy().limits_origins() => Ok(latest),
            (None | Some(Error::Forbidden(_) | Error::NotFound(_) | Error::Ambiguous(_)), _) => {
                self.fetch().await
            }
            (Some(Error::Refused { code, .. }), _)
                if !matches!(code, Code::Hung | Code::Crashed) =>
            {
                self.fetch().await
            }
            // Another read would only fail, or stall, as the step did.
            _ => return View::default(),
        };
        let lines = match page {
            Ok(page) => self.news(page, REMOVED_LISTED),
            Err(_) if failure.is_some() => Vec::new(),
            Err(error) => vec![Line::new(0, format!("[{}]", escape(&error.to_string())))],
        };
        if lines.is_empty() { View::default() } else { self.show(lines, budget) }
    }

    async fn operate(
        &mut self,
        step: &Step,
        action: Action,
        is_current: bool,
        result: &mut StepResult,
    ) -> Result<()> {
        let target = step.target();
        let is_missing = |page: &PageContent| {
            !target.is_empty() && matches!(target.resolve(&page.content), Err(Error::NotFound(_)))
        };
        // The step before may have started something that no host can see coming, such as a debounce.
        if is_current && self.latest.clone().is_some_and(|page| is_missing(&self.censored(page))) {
            self.poll(TARGET_PATIENCE, |page| !is_missing(page)).await?;
        }
        let before = self.page_before(step, is_current).await?;
        let shown = self.censored(before.clone());
        let id = match action {
            _ if !target.is_empty() => target.resolve(&shown.content)?,
            Action::Keydown => focused(&before.content),
            _ => before.content.id,
        };
        result.id = Some(id);
        let node = shown.content.find(id);
        result.label = node.map(|node| node.name().to_owned()).unwrap_or_default();

        let mut params = ActionParams::new(id, action);
        (params.text, params.key) = (step.text.clone(), step.key.clone());
        (params.delta_x, params.delta_y) = (step.delta_x, step.delta_y);
        params.to_id = step.goal().map(|goal| goal.resolve(&shown.content)).transpose()?;
        if let Some(files) = step.files.as_ref().filter(|_| action == Action::Upload) {
            let folders = &self.browser.0.options.upload_folders;
            params.files = Some(
                files.iter().map(|file| uploads::admit(file, folders)).collect::<Result<_>>()?,
            );
        }
        match node {
            Some(node) if action == Action::Select => self.select(step, node, before, result).await,
            _ => {
                params.values =
                    (action == Action::Select).then(|| step.choices().map(str::to_owned).collect());
                self.perform(&params, step, &before, result).await.map(drop)
            }
        }
    }

    /// The page to plan the step on. An id that was shown needs no new read, unless the policy or
    /// the postcondition turns on how the page is now.
    async fn page_before(&mut self, step: &Step, is_current: bool) -> Result<Arc<PageContent>> {
        let is_plain = |page: &PageContent| {
            let node = step.id.and_then(|id| page.content.find(id));
            node.is_some_and(|node| !verify::has_state(node))
                && step.action != Verb::Select
                && step.to_name.is_none()
        };
        match &self.latest {
            Some(page) if !self.policy().judges_actions() && (is_current || is_plain(page)) => {
                Ok(page.clone())
            }
            _ => {
                let mut params = ReadParams::default();
                params.include_links = self.policy().limits_origins();
                self.fetch_with(params).await
            }
        }
    }

    /// Sends one action, once, and gives the page after it. Every action passes through here.
    pub(super) async fn perform(
        &mut self,
        action: &ActionParams,
        step: &Step,
        before: &PageContent,
        result: &mut StepResult,
    ) -> Result<Arc<PageContent>> {
        self.policy().check_action(&before.content, action)?;
        self.dispatch(action, result).await?;
        self.latest = None;

        let mut wait = ChangesParams::default();
        let wait_ms = *wait.wait_ms.insert(step.timeout_ms.unwrap_or(SETTLE_MS));
        let patient =
            self.session.with_deadline(Duration::from_millis(wait_ms.into()) + ANSWER_MARGIN);
        let mut effects = patient.execute(&wait).await?.effects;
        let after = self.fetch().await;
        let pages: Vec<_> = [Some(before), after.as_deref().ok()].into_iter().flatten().collect();
        self.policy().censor_effects(&mut effects, &pages);
        result.effects.clone_from(&effects);

        let after = after?;
        result.postcondition =
            verify::postcondition(action, &before.content, &after.content, &effects);
        result.messages = verify::messages(&effects, &self.censored(after.clone()).content);
        self.follow_downloads(effects.iter().filter_map(download_guid).collect(), step).await;
        Ok(after)
    }

    async fn dispatch(&self, action: &ActionParams, result: &mut StepResult) -> Result<()> {
        if self.session.is_closed() {
            return Err(Error::Disconnected);
        }
        let answer = self.session.execute(action).await;
        match &answer {
            Ok(answer) if answer.ok => result.delivery = Delivery::Dispatched,
            Ok(answer) if answer.code != Some(Code::OutcomeUnknown) => {}
            Err(Error::Cdp { code: INVALID_PARAMS, .. }) => {}
            _ => result.delivery = Delivery::Unknown,
        }
        let answer = answer?;
        if answer.ok {
            result.synthetic |= answer.synthetic;
            return Ok(());
        }
        result.effects = self
            .session
            .execute(&ChangesParams::default())
            .await
            .map_or(Vec::new(), |failed| failed.effects);
        Err(Error::refused(answer.code.unwrap_or(Code::Other), escape(&answer.reason)))
    }
}

fn focused(root: &Node) -> NodeId {
    root.descendants().filter(|node| node.focused).last().unwrap_or(root).id
}

fn download_guid(effect: &Effect) -> Option<&str> {
    match &effect.kind {
        EffectKind::Download { download, .. } => Some(&download.guid),
        _ => None,
    }
}

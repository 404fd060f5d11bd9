//! A listbox, or a control that opens a list or a menu, operated as a person does it.

use std::sync::Arc;
use std::time::Duration;

use super::held::Held;
use super::list::{self, Closed, is_on};
use super::path;
use crate::act::same::unticked;
use crate::act::stale;
use crate::text::{has_phrase, quote};
use crate::tree::{focused, is_field, names};
use crate::wire::{Action, ActionParams, Code, Effect, Node, NodeId, PageContent};
use crate::{Error, Page, Postcondition, Result, Step, StepResult};

/// How long a list may take to open or to show a choice: it may fade, or be fetched.
const POPUP_PATIENCE: Duration = Duration::from_millis(1500);

pub(super) struct Widget<'a> {
    pub page: &'a mut Page,
    step: &'a Step,
    result: &'a mut StepResult,
    pub id: NodeId,
    pub now: Arc<PageContent>,
    /// Known once this step has opened the list.
    pub closed: Option<Closed>,
    /// What has been clicked so far, in words.
    done: Vec<String>,
    /// What the latest of those clicks caused.
    effects: Option<Vec<Effect>>,
}

impl<'a> Widget<'a> {
    pub fn new(
        page: &'a mut Page,
        step: &'a Step,
        result: &'a mut StepResult,
        id: NodeId,
        now: Arc<PageContent>,
    ) -> Self {
        let id = list::outermost(&now.content, id);
        Self { page, step, result, id, now, closed: None, done: Vec::new(), effects: None }
    }

    pub async fn choose(mut self) -> Result<()> {
        let outcome = self.click_options().await;
        let effects = self.effects.take().unwrap_or_else(|| {
            let is_news = |effect: &Effect| !effect.uncertain;
            std::mem::take(&mut self.result.effects).into_iter().filter(is_news).collect()
        });
        if self.closed.is_some() && self.is_open() {
            _ = self.escape().await;
        }
        // The list's own coming and going is no news.
        (self.result.effects, self.result.focus) = (effects, None);
        self.result.messages.clear();
        self.result.postcondition = *outcome.as_ref().unwrap_or(&Postcondition::Unverifiable);
        // The doubt comes from this step's own earlier clicks.
        if self.result.postcondition == Postcondition::Verified {
            self.result.effects.iter_mut().for_each(|effect| effect.uncertain = false);
        }
        if outcome.is_err() && !self.done.is_empty() {
            self.result.messages.push(format!("before that it {}", self.done.join(", ")));
        }
        outcome.map(drop)
    }

    async fn click_options(&mut self) -> Result<Postcondition> {
        self.open().await?;
        let first = self.options();
        let mut choices: Vec<_> = self.step.choices().collect();
        // In a menu, a choice may open the next level.
        let has_levels =
            first.iter().any(|option| option.role != "option" && list::is_option(option));
        if has_levels && choices.iter().all(|choice| list::named(&first, choice).is_none()) {
            choices = choices.into_iter().flat_map(path).collect();
        }
        let held = self.held().chips();
        let beside = self.held().drawn_words();
        let is_held = |choice: &str| held.iter().any(|chip| chip.name == unticked(choice));
        let missing: Vec<_> = choices.iter().copied().filter(|choice| !is_held(choice)).collect();
        if missing.len() > 1 && !has_levels {
            // So that an unknown one changes nothing.
            for choice in missing.iter().rev() {
                self.look_up(choice).await?;
            }
        }
        let mut chosen = Vec::new();
        for choice in missing {
            let mut option = self.look_up(choice).await?;
            // A mark alone may only say where the pointer is.
            let is_chosen = is_on(&option)
                && (list::toggles(&self.now.content, &option)
                    || has_phrase(&beside, &unticked(option.name())));
            if !is_chosen {
                self.click(option.id, "chose", option.name()).await?;
            }
            // The control may show it by these words.
            option.placeholder = choice.to_owned();
            chosen.push(option);
        }
        let kept = choices.iter().filter(|choice| is_held(choice));
        chosen.extend(kept.map(|&choice| {
            let mut option = Node::default();
            option.text = choice.to_owned();
            option
        }));
        if self.step.values.is_some() {
            self.clear_others(&chosen, &first).await?;
        }
        self.verdict(&chosen).await
    }

    /// `first` are the options as they were before any choice.
    async fn clear_others(&mut self, chosen: &[Node], first: &[Node]) -> Result<()> {
        let wanted: Vec<_> = chosen.iter().filter_map(|own| list::recognise(own, first)).collect();
        for old in first.iter().filter(|old| is_on(old) && !wanted.contains(old)) {
            self.open().await?;
            // Where only one can be chosen, choosing has already cleared the old one.
            if let Some(option) = list::recognise(old, &self.options()).filter(|own| is_on(own)) {
                self.click(option.id, "took back", option.name()).await?;
            }
        }
        let surplus = |widget: &Self| widget.held().surplus(chosen, first);
        for _ in 0..surplus(self).len() {
            let Some(chip) = surplus(self).pop() else { break };
            self.click(chip.remove, "took back", &chip.name).await?;
        }
        Ok(())
    }

    async fn verdict(&mut self, chosen: &[Node]) -> Result<Postcondition> {
        if self.control().is_err() {
            return Ok(Postcondition::Unverifiable);
        }
        let (held, is_whole) = (self.held(), self.step.values.is_some());
        let mut options = self.options();
        if is_whole && !held.surplus(chosen, &options).is_empty() {
            return Ok(Postcondition::Differs);
        }
        let words = held.words();
        let shows = |option| names(option).any(|name| has_phrase(&words, &unticked(name)));
        let is_shown = chosen.iter().all(shows) && !(is_whole && held.shows_others(chosen));
        let has_chips = !held.chips().is_empty();
        // A menu keeps its ticks to itself.
        if !is_shown && options.is_empty() && chosen.iter().all(|option| option.checked.is_some()) {
            self.open().await?;
            options = self.options();
        }
        let wanted: Vec<_> =
            chosen.iter().filter_map(|own| list::recognise(own, &options)).collect();
        let is_on_anywhere = |name| options.iter().any(|own| own.name() == name && is_on(own));
        let is_right = |option: &Node| match wanted.iter().find(|own| own.name() == option.name()) {
            Some(own) => is_on_anywhere(own.name()),
            None => !is_whole || !is_on(option),
        };
        // Beside chips, a mark may only say where the pointer is.
        let is_marked = options.iter().any(is_on) && !has_chips;
        Ok(match options.iter().all(is_right) {
            true if is_marked && wanted.len() == chosen.len() => Postcondition::Verified,
            false if is_marked => Postcondition::Unchanged,
            _ if is_shown => Postcondition::Verified,
            _ => Postcondition::Unverifiable,
        })
    }

    fn held(&self) -> Held<'_> {
        Held::of(&self.now.content, self.id, &self.options())
    }

    async fn click(&mut self, id: NodeId, verb: &str, name: &str) -> Result<()> {
        self.perform(ActionParams::new(id, Action::Click)).await?;
        self.effects = Some(self.result.effects.clone());
        let name = if self.page.policy().censors() { "an option".into() } else { quote(name) };
        self.done.push(format!("{verb} {name}"));
        Ok(())
    }

    fn is_open(&self) -> bool {
        let expanded = self.control().ok().and_then(|control| control.expanded);
        expanded.unwrap_or_else(|| !self.options().is_empty())
    }

    pub async fn open(&mut self) -> Result<()> {
        let is_closing = self.closed.is_some() && !self.is_open();
        if !self.options().is_empty() && !is_closing {
            return Ok(());
        } else if self.closed.is_none() {
            self.check_opens().await?;
            // Options without roles are known only by their appearing.
            if self.is_open() && !self.control()?.actions.contains(&Action::Input) {
                self.escape().await?;
            }
        } else if self.is_open() {
            return Ok(());
        }
        let there =
            self.now.content.descendants().filter(|node| !is_closing || !list::is_option(node));
        self.closed.get_or_insert_default().extend(there.map(|node| node.id));
        if self.control()?.expanded != Some(true) {
            self.perform(ActionParams::new(self.id, Action::Click)).await?;
            if self.search_field().is_none() {
                self.wait_for(|options| !options.is_empty()).await?;
            }
        }
        Ok(())
    }

    /// A click on anything else could do anything.
    async fn check_opens(&self) -> Result<()> {
        let control = self.control()?;
        if is_field(control) || control.role == "listbox" || control.expanded.is_some() {
            return Ok(());
        }
        let detailed = self.page.detailed().await?;
        let described = detailed.content.find(self.id).ok_or_else(|| stale(self.id))?;
        match self.page.attributes(described).await?.get("aria-haspopup") {
            Some(kind) if kind != "false" => Ok(()),
            _ => Err(Error::refused(
                Code::Unsupported,
                "it is not a select, listbox, combobox or menu button; give one of those, or click",
            )),
        }
    }

    /// The key goes where a person's would, since a list may keep the focus to itself.
    async fn escape(&mut self) -> Result<()> {
        let focus = Some(focused(&self.now.content)).filter(|&id| id != self.now.content.id);
        let mut escape = ActionParams::new(focus.unwrap_or(self.id), Action::Keydown);
        escape.key = Some("Escape".into());
        self.perform(escape).await
    }

    pub async fn perform(&mut self, action: ActionParams) -> Result<()> {
        self.now = self.page.perform(&action, self.step, &self.now, self.result).await?;
        Ok(())
    }

    pub async fn wait_for(&mut self, holds: impl Fn(&[Node]) -> bool) -> Result<()> {
        let (id, closed) = (self.id, self.closed.as_ref());
        let is_over = |page: &PageContent| holds(&owned(list::options(&page.content, id, closed)));
        if !holds(&self.options())
            && let Some(page) = self.page.until(POPUP_PATIENCE, is_over).await?
        {
            self.now = page;
        }
        Ok(())
    }

    fn control(&self) -> Result<&Node> {
        self.now.content.find(self.id).ok_or_else(|| stale(self.id))
    }

    /// As the agent sees them, so a banned one is none.
    pub fn options(&self) -> Vec<Node> {
        let shown = self.page.censored(self.now.clone());
        owned(list::options(&shown.content, self.id, self.closed.as_ref()))
    }
}

fn owned(nodes: Vec<&Node>) -> Vec<Node> {
    nodes.into_iter().cloned().collect()
}

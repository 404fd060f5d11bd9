//! Choosing options by value or by visible text, in native selects and in ARIA widgets.

use std::sync::Arc;
use std::time::Duration;

use super::Page;
use crate::act::same::unticked;
use crate::act::stale;
use crate::text::{fold, has_phrase, quote};
use crate::tree::{Index, folded_words, names};
use crate::wire::{Action, ActionParams, Checked, Code, Node, NodeId, PageContent, SelectOption};
use crate::{Error, Postcondition, Result, Step, StepResult};

/// How long a list may take to open or to show a choice: it may fade, or be fetched.
const POPUP_PATIENCE: Duration = Duration::from_millis(1500);
const LISTED: usize = 20;

impl Page {
    /// `control` is as the agent sees it, so a banned option is none.
    pub(super) async fn select(
        &mut self,
        step: &Step,
        control: &Node,
        before: Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<()> {
        let is_native = !control.options.is_empty() || control.actions.contains(&Action::Select);
        if !is_native {
            return Widget { page: self, step, result, id: control.id, now: before }.choose().await;
        }
        // Options past the host's limit are not listed, so no ban could be checked on them.
        let has_unlisted =
            control.options.len() >= crate::wire::LISTED_OPTIONS && !self.policy().judges_actions();
        // Places count in the host's list, which has the banned options too.
        let listed = before.content.find(control.id).map_or(&[][..], |node| &node.options);
        let (mut values, mut indices) = (Vec::new(), Vec::new());
        for choice in step.choices() {
            match native_option(control, choice) {
                Ok(option) => {
                    let is_it =
                        |own: &SelectOption| own.text == option.text && own.value == option.value;
                    indices.extend(listed.iter().position(is_it).map(|at| at as u32));
                    values.push(option.value.clone());
                }
                Err(_) if has_unlisted => values.push(choice.to_owned()),
                Err(error) => return Err(error),
            }
        }
        let mut action = ActionParams::new(control.id, Action::Select);
        action.indices = Some(indices).filter(|indices| !indices.is_empty());
        if values.len() == 1 && !control.multiple {
            action.value = values.pop();
        } else {
            action.values = Some(values);
        }
        self.perform(&action, step, &before, result).await.map(drop)
    }
}

/// The outline shows texts, so a text goes before another option's value.
fn native_option<'a>(select: &'a Node, choice: &str) -> Result<&'a SelectOption> {
    let options = || select.options.iter();
    let by_text = options().find(|option| option.text == choice);
    let found = by_text
        .or_else(|| options().find(|option| option.value == choice))
        .or_else(|| options().find(|option| fold(&option.text) == fold(choice)))
        .or_else(|| options().find(|option| unticked(&option.text) == unticked(choice)));
    let texts = options().map(|option| &*option.text);
    found.ok_or_else(|| no_such_option(texts))
}

/// It does not repeat the choice, which may be a secret such as a card's month.
fn no_such_option<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> Error {
    let more = if texts.len() > LISTED { " and more" } else { "" };
    let texts: Vec<_> = texts.take(LISTED).map(quote).collect();
    let reason = match &texts[..] {
        [] => "it shows no options; read the page, and click what you mean".to_owned(),
        _ => format!("no option has that text or value; there are {}{more}", texts.join(", ")),
    };
    Error::refused(Code::InvalidValue, reason)
}

/// A listbox, or a control that opens one, operated as a person does it.
struct Widget<'a> {
    page: &'a mut Page,
    step: &'a Step,
    result: &'a mut StepResult,
    id: NodeId,
    now: Arc<PageContent>,
}

impl Widget<'_> {
    async fn choose(mut self) -> Result<()> {
        let was_open = !self.options(&[]).is_empty();
        let foreign = if was_open {
            Vec::new()
        } else {
            all_options(&self.now.content).map(|option| option.id).collect()
        };
        let outcome = self.click_options(&foreign).await;
        if !was_open && self.control().is_ok_and(|control| control.expanded == Some(true)) {
            let mut escape = ActionParams::new(self.id, Action::Keydown);
            escape.key = Some("Escape".into());
            let effects = self.result.effects.clone();
            _ = self.perform(escape).await;
            self.result.effects = effects;
        }
        self.result.focus = None;
        // The list's own coming and going is no news.
        self.result.messages.clear();
        self.result.postcondition = *outcome.as_ref().unwrap_or(&Postcondition::Unverifiable);
        outcome.map(drop)
    }

    async fn click_options(&mut self, foreign: &[NodeId]) -> Result<Postcondition> {
        let mut chosen = Vec::new();
        let choices: Vec<_> = self.step.choices().collect();
        // All are looked up first, so that an unknown one changes nothing.
        for choice in choices {
            chosen.push(self.look_up(choice, foreign).await?);
        }
        let names: Vec<_> = chosen.iter().map(|option| unticked(option.name())).collect();
        self.open(foreign).await?;
        let options = self.options(foreign);
        let wanted = recognise(&chosen, &options);
        let is_wanted = |option: &Node| wanted.contains(&option.id);
        let to_flip = |option: &&Node| match self.step.values {
            Some(_) => is_wanted(option) != is_on(option),
            None => {
                is_wanted(option) && (!is_on(option) || !is_multiple(&self.now.content, option))
            }
        };
        let mut flips: Vec<_> = options.iter().filter(to_flip).collect();
        flips.sort_by_key(|option| is_on(option));
        for option in flips {
            // Where only one can be chosen, choosing has already cleared the old one.
            if is_wanted(option) || self.now.content.find(option.id).is_some_and(is_on) {
                self.open(foreign).await?;
                self.perform(ActionParams::new(option.id, Action::Click)).await?;
            }
        }

        let Ok(control) = self.control() else { return Ok(Postcondition::Unverifiable) };
        let options = self.options(foreign);
        let wanted = recognise(&chosen, &options);
        let is_wanted = |option: &Node| wanted.contains(&option.id);
        let shown = folded_words(control.descendants().filter(|node| node.role != "option"));
        let is_exact = |option: &Node| {
            is_wanted(option) == is_on(option) || self.step.value.is_some() && !is_wanted(option)
        };
        Ok(if options.iter().any(is_on) || names.is_empty() {
            if options.iter().all(is_exact) {
                Postcondition::Verified
            } else {
                Postcondition::Unchanged
            }
        } else if names.iter().all(|name| has_phrase(&shown, name)) {
            Postcondition::Verified
        } else {
            Postcondition::Unverifiable
        })
    }

    async fn look_up(&mut self, choice: &str, foreign: &[NodeId]) -> Result<Node> {
        self.open(foreign).await?;
        let has_text = |option: &Node| names(option).any(|name| fold(name) == fold(choice));
        let options = self.options(foreign);
        if let Some(option) = options.iter().find(|option| has_text(option)) {
            return Ok(option.clone());
        }
        if let Some(option) =
            options.iter().find(|option| unticked(option.name()) == unticked(choice))
        {
            return Ok(option.clone());
        }
        if let Some(option) = self.by_value(&options, choice).await? {
            return Ok(option.clone());
        }
        // An autocomplete lists an option only once it has been typed.
        let control = self.control()?;
        if control.actions.contains(&Action::Input) {
            let (id, old) = (self.id, control.value.clone());
            self.write(choice).await?;
            self.wait_until(|root| options_of(root, id, foreign).into_iter().any(has_text)).await?;
            if let Some(option) = self.options(foreign).into_iter().find(has_text) {
                return Ok(option);
            }
            self.write(&old).await?;
        }
        Err(no_such_option(options.iter().map(Node::name)))
    }

    /// ARIA gives an option no value, so widgets keep it in an attribute.
    async fn by_value<'n>(&mut self, options: &'n [Node], value: &str) -> Result<Option<&'n Node>> {
        let detailed = self.page.detailed().await?;
        for described in all_options(&detailed.content) {
            let option = options.iter().find(|option| option.id == described.id);
            let (Some(option), Some(element)) = (option, described.backend_node_id) else {
                continue;
            };
            let attributes = self.page.attributes(element).await?;
            if attributes
                .iter()
                .any(|(name, own)| matches!(&**name, "value" | "data-value") && own == value)
            {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    async fn open(&mut self, foreign: &[NodeId]) -> Result<()> {
        if !self.options(foreign).is_empty() {
            return Ok(());
        }
        let control = self.control()?;
        // A click on anything else could do anything.
        if control.role != "combobox" && control.expanded.is_none() {
            let reason = "it is not a select, listbox or combobox; give one of those, or click";
            return Err(Error::refused(Code::Unsupported, reason));
        }
        if control.expanded != Some(true) {
            let (id, is_typed_into) = (self.id, control.actions.contains(&Action::Input));
            self.perform(ActionParams::new(id, Action::Click)).await?;
            if !is_typed_into {
                self.wait_until(|root| !options_of(root, id, foreign).is_empty()).await?;
            }
        }
        Ok(())
    }

    async fn write(&mut self, text: &str) -> Result<()> {
        let mut input = ActionParams::new(self.id, Action::Input);
        input.text = Some(text.to_owned());
        self.perform(input).await
    }

    async fn perform(&mut self, action: ActionParams) -> Result<()> {
        self.now = self.page.perform(&action, self.step, &self.now, self.result).await?;
        Ok(())
    }

    async fn wait_until(&mut self, holds: impl Fn(&Node) -> bool) -> Result<()> {
        if !holds(&self.now.content)
            && let Some(page) = self.page.poll(POPUP_PATIENCE, |page| holds(&page.content)).await?
        {
            self.now = page;
        }
        Ok(())
    }

    fn control(&self) -> Result<&Node> {
        self.now.content.find(self.id).ok_or_else(|| stale(self.id))
    }

    fn options(&self, foreign: &[NodeId]) -> Vec<Node> {
        let shown = self.page.censored(self.now.clone());
        options_of(&shown.content, self.id, foreign).into_iter().cloned().collect()
    }
}

fn all_options(root: &Node) -> impl Iterator<Item = &Node> {
    root.descendants().filter(|node| matches!(&*node.role, "option" | "menuitemradio"))
}

/// A control's own options or, while it is not collapsed, the nearest that are not `foreign`.
fn options_of<'a>(root: &'a Node, control: NodeId, foreign: &[NodeId]) -> Vec<&'a Node> {
    let index = Index::new(root);
    let Some(at) = index.position(control) else { return Vec::new() };
    let reach = if index.nodes[at].expanded == Some(true) { usize::MAX } else { 1 };
    let within = |above: usize| -> Vec<_> {
        all_options(index.nodes[above]).filter(|option| !foreign.contains(&option.id)).collect()
    };
    index
        .lineage(at)
        .take(reach)
        .map(within)
        .find(|options| !options.is_empty())
        .unwrap_or_default()
}

/// The chosen options among those that are there now: each may have been drawn anew, or have gained
/// or lost a mark of being chosen.
fn recognise(chosen: &[Node], options: &[Node]) -> Vec<NodeId> {
    let find = |old: &Node| {
        let name = unticked(old.name());
        let is_named = |option: &&Node| unticked(option.name()) == name;
        let is_marked = |option: &&Node| {
            let own = unticked(option.name());
            has_phrase(&own, &name) || has_phrase(&name, &own)
        };
        let same = options.iter().find(|option| option.id == old.id);
        let found = same.filter(is_named).or_else(|| options.iter().find(is_named));
        let is_chosen = |option: &&Node| is_on(option) && is_marked(option);
        found
            .or(same.filter(is_marked))
            .or_else(|| options.iter().find(is_chosen))
            .map(|option| option.id)
    };
    chosen.iter().filter_map(find).collect()
}

fn is_on(option: &Node) -> bool {
    option.selected || option.checked == Some(Checked::Is(true))
}

/// Where several can be chosen, a second click takes a choice back.
fn is_multiple(root: &Node, option: &Node) -> bool {
    root.descendants().any(|list| list.multiple && list.find(option.id).is_some())
}

//! Choosing options by value or by visible text, in native selects and in drawn ones.

mod held;
mod list;
mod search;
mod widget;

use std::sync::Arc;

use widget::Widget;

use super::Page;
use crate::act::same::unticked;
use crate::text::{fold, quote};
use crate::tree::is_select;
use crate::wire::{Action, ActionParams, Code, Node, PageContent, SelectOption};
use crate::{Error, Result, Step, StepResult};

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
        if !is_select(control) && !control.options.is_empty() {
            // A suggestion is taken by writing its value.
            let mut input = ActionParams::new(control.id, Action::Input);
            let choice = step.choices().last().unwrap_or_default();
            input.text = Some(native_option(control, choice)?.value.clone());
            return self.perform(&input, step, &before, result).await.map(drop);
        } else if !is_select(control) {
            return Widget::new(self, step, result, control.id, before).choose().await;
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
        .or_else(|| options().find(|option| unticked(&option.text) == unticked(choice)))
        .or_else(|| options().find(|option| is_path_to(choice, option)));
    let texts = options().map(|option| &*option.text);
    found.ok_or_else(|| no_such_option(texts))
}

/// `Asia / Other` tells an option from its namesake in another group.
fn is_path_to(choice: &str, option: &SelectOption) -> bool {
    path(choice).into_iter().map(fold).eq([&option.group, &option.text].map(|part| fold(part)))
}

/// The levels of a choice such as `Norway / Vestland`.
fn path(choice: &str) -> Vec<&str> {
    choice.split(" / ").flat_map(|part| part.split(" > ")).collect()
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

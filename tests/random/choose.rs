//! Chooses an action. One seed makes the same choice from trees that are alike.

use std::fmt;
use std::path::Path;

use ace_client::wire::{Action, ActionParams, Node};
use ace_tests::plausible;
use fastrand::Rng;
use serde_json::json;

use crate::page::names_in;

pub const ACTIONS: [Action; 14] = [
    Action::Click,
    Action::DoubleClick,
    Action::RightClick,
    Action::Mousemove,
    Action::Focus,
    Action::Input,
    Action::InputSubmit,
    Action::Type,
    Action::Keydown,
    Action::Change,
    Action::Select,
    Action::Scroll,
    Action::Drag,
    Action::Upload,
];

/// Whether the node is likely to take the action.
fn suits(node: &Node, action: Action) -> bool {
    let offers = |action| node.actions.contains(&action);
    let fits = match action {
        Action::Input | Action::InputSubmit | Action::Change => offers(Action::Input),
        Action::Select | Action::Upload => offers(action),
        Action::Type => !node.actions.is_empty(),
        _ => true,
    };
    fits && !node.inert && !node.disabled
}

#[derive(Clone)]
pub struct Move {
    pub params: ActionParams,
    /// The generator's name for the target, and for a drag's goal.
    pub target: String,
    pub goal: Option<String>,
    /// The field is known not to hold this value yet, so the page must hear of the edit.
    pub is_new_value: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.target, json!(self.params))?;
        self.goal.iter().try_for_each(|goal| write!(out, " to {goal}"))
    }
}

/// The name of the element that the node stands for. A cell or an item may borrow its content's.
fn own_name(node: &Node) -> Option<&str> {
    let mut names = names_in(node.name());
    let name = names.next().filter(|_| names.next().is_none())?;
    let is_control = node.actions.iter().any(|&action| action != Action::Scroll)
        || (node.disabled || node.inert) && ["button", "textbox", "link"].contains(&&*node.role);
    let is_own = match &name[..1] {
        "c" => is_control,
        "g" => node.role == "group",
        _ => node.children.is_empty() && node.actions.is_empty() && node.label.is_empty(),
    };
    is_own.then_some(name)
}

/// `is_fresh`: nothing has been done since the tree was read.
pub fn choose(tree: &Node, is_fresh: bool, file: &Path, rng: &mut Rng) -> Option<Move> {
    let targets: Vec<_> =
        tree.descendants().filter_map(|node| Some((node, own_name(node)?))).collect();
    // Refusals teach little, so only one choice in ten is blind.
    let is_blind = rng.u8(..10) == 0;
    let action = if rng.u8(..6) == 0 { Action::Click } else { rng.choice(ACTIONS)? };
    let suited = |action| -> Vec<_> {
        targets.iter().filter(|(node, _)| is_blind || suits(node, action)).collect()
    };
    let action = if suited(action).is_empty() { Action::Click } else { action };
    let &(node, name) = rng.choice(suited(action)).or(targets.first())?;
    let mut params = plausible(node, action, rng.usize(..72), file);
    let goal = rng.choice(&targets).filter(|_| action == Action::Drag);
    params.to_id = goal.map(|(goal, _)| goal.id);
    let differs = match action {
        Action::Select => node.options.iter().any(|option| !option.selected),
        Action::Upload => node.value.is_empty(),
        _ => params.text.as_ref().is_some_and(|text| *text != node.value),
    };
    let goal = goal.map(|&(_, name)| name.to_owned());
    Some(Move { params, target: name.into(), goal, is_new_value: is_fresh && differs })
}

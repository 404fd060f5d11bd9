//! The rules of each action: when it is refused, and the steps by which a host carries it out.

pub mod aim;
pub mod fence;
pub mod files;
mod format;
pub mod key;
mod op;
mod options;
mod point;
mod rules;
mod words;
mod writing;

use aim::{Aim, Role};
pub use op::{AfterPress, Focus, Holder, Op, Outcome};
pub use point::Entry;
use rules::Rules;
use serde::{Deserialize, Serialize};
pub(crate) use writing::CODE_BOX_WIDTH;

use crate::limits;
use crate::scene::Flag;
use crate::semantics::Semantics;
use crate::wire::{Action, ActionParams, Code, Refusal};

/// A part of an action. The engine turns each into [`Op`]s, and stops at the first that fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// Aims at the target, and moves the pointer there.
    Hover,
    /// Presses and releases a button there. `count` is the click's place in a series.
    Click {
        is_secondary: bool,
        count: u8,
    },
    /// Presses there, moves to the goal and releases.
    Drag,
    /// With `strict`, it fails unless the target itself takes the focus.
    Focus {
        strict: bool,
    },
    /// Gives the page this many milliseconds.
    Pause(u8),
    /// Presses keys until the target's value is as near to this as it gets.
    Slide(f64),
    /// Drops the action's files on the target.
    DropFiles,
    Do(Op),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The target is typed into.
    pub is_field: bool,
    /// The target is a control, and it or something around it has a listener for presses.
    pub is_heard: bool,
    /// The point is one of the viewport, which scrolling would give another meaning.
    pub is_in_viewport: bool,
    pub entry: Option<Entry>,
}

/// A frame's answer to an action on one of its nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// The node's name.
    pub label: String,
    pub plan: Result<Plan, Refusal>,
}

impl Verdict {
    pub fn stale() -> Self {
        Self { label: String::new(), plan: Err(crate::page::refusal::stale()) }
    }
}

/// Parses a command's parameters. The error is for the client, as a CDP error.
pub fn parse(json: &[u8]) -> Result<ActionParams, String> {
    match crate::wire::parse::<ActionParams>(json)? {
        params if params.action == Action::Other => {
            Err("Unknown action. The Ace domain's Action type lists them.".into())
        }
        params => Ok(params),
    }
}

fn missing(argument: &str) -> Refusal {
    Refusal::new(Code::MissingArgument, format!("This action needs {argument}."))
}

fn unsupported(reason: &str) -> Refusal {
    Refusal::new(Code::Unsupported, format!("{reason}. Choose another node or action."))
}

fn invalid(reason: impl Into<String>) -> Refusal {
    Refusal::new(Code::InvalidValue, reason)
}

pub(crate) fn required_text(params: &ActionParams) -> Result<&str, Refusal> {
    match params.text.as_deref().ok_or_else(|| missing("`text`"))? {
        text if text.len() > limits::NODE_TEXT => {
            Err(invalid(format!("`text` is too long. Give at most {} bytes.", limits::NODE_TEXT)))
        }
        text => Ok(text),
    }
}

pub(crate) fn plan(
    semantics: &Semantics,
    target: usize,
    role: Role,
    params: &ActionParams,
) -> Result<(Plan, Aim), Refusal> {
    let rules = Rules { semantics, target, params, field: semantics.field(target) };
    rules.check_target()?;
    point::check(params)?;
    let (mut aim, entry) = point::aim(semantics, target, role, params)?.unzip();
    let click = |count| Step::Click { is_secondary: false, count };
    let steps = match params.action {
        Action::Mousemove => vec![Step::Hover],
        Action::Click if semantics.scene.has(target, Flag::Fallback) => rules.activation()?,
        Action::Click => vec![Step::Hover, click(1)],
        Action::DoubleClick => vec![Step::Hover, click(1), click(2)],
        Action::RightClick => vec![Step::Hover, Step::Click { is_secondary: true, count: 1 }],
        Action::Drag if params.to_id.is_none() && params.to_x.is_none() => {
            return Err(missing("`toId`, the node to drop on, or `toX` and `toY`"));
        }
        Action::Drag => vec![Step::Hover, Step::Drag],
        Action::Focus => vec![Step::Focus { strict: false }],
        Action::Input => rules.input()?,
        Action::InputSubmit => [rules.input()?, vec![rules.key(key::character('\n'))]].concat(),
        Action::Type => rules.typing()?,
        Action::Keydown => {
            vec![rules.focus_for_keys(), rules.key(rules.press()?)]
        }
        Action::Change if rules.field.is_some() => vec![Step::Do(Op::Commit)],
        Action::Change => return Err(unsupported("Only a field has an edit to commit")),
        Action::Select => rules.select()?,
        Action::Scroll => rules.scroll(),
        Action::Upload => rules.upload()?,
        Action::SelectText | Action::Replace => {
            let steps;
            (steps, aim) = rules.words()?;
            steps
        }
        _ => return Err(unsupported("This action is unknown")),
    };
    let around = || std::iter::once(target).chain(semantics.scene.ancestors(target));
    let is_heard = around().any(|node| semantics.is_control(node))
        && around().any(|node| semantics.scene.has(node, Flag::Listener));
    let presses = !matches!(params.action, Action::Mousemove | Action::Scroll | Action::Upload);
    let aim = match aim {
        None if steps.first() == Some(&Step::Hover) => Aim::at(semantics, target, presses),
        aim => aim.unwrap_or_default(),
    };
    let (is_in_viewport, entry) = (target == 0 && params.x.is_some(), entry.flatten());
    Ok((Plan { steps, is_field: rules.is_typed_into(), is_heard, is_in_viewport, entry }, aim))
}

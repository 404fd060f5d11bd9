//! The rules of each action: when it is refused, and the steps by which a host carries it out.

pub mod aim;
pub mod files;
mod format;
pub mod key;
mod rules;

use aim::Aim;
use key::Press;
use rules::Rules;

use crate::limits;
use crate::semantics::Semantics;
use crate::wire::{Action, ActionParams, Code, Refusal};

/// What a host does to the target, in order. It stops at the first step that fails.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Moves the pointer to the aimed point.
    Hover,
    /// Presses and releases a button there. `count` is the click's place in a series.
    Click {
        is_secondary: bool,
        count: u8,
    },
    /// Presses there, aims at the `toId` node as `mousemove` would, moves there and releases.
    Drag,
    /// Scrolls the target into view.
    Reveal,
    /// Focuses the target or, if it cannot be, its nearest focusable ancestor; if there is none,
    /// nothing keeps the focus. With `strict`, the step fails unless the target itself has it then.
    Focus {
        strict: bool,
    },
    /// Selects all of the field and writes this over it, through the editing pipeline. It fails
    /// as cancelled if the page cancels `beforeinput`.
    ReplaceText(String),
    /// Sets the value as the input's picker would, firing `input` and `change` if it differs.
    PickValue(String),
    /// Puts the caret after the field's text, unless the field had the focus before the action.
    CaretToEnd,
    Press(Press),
    /// Ends the edit of a field, so that a pending `change` fires.
    Commit,
    /// Selects exactly the options at these indices, then fires `input` and `change`.
    Select(Vec<u32>),
    /// Scrolls the target at once, whatever its `scroll-behavior`.
    ScrollBy {
        x: f32,
        y: f32,
    },
    /// Gives the input the action's `files`.
    SetFiles,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// For an action with the pointer.
    pub aim: Option<Aim>,
    pub steps: Vec<Step>,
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
    Refusal::new(Code::Unsupported, format!("{reason}. The node's `action` lists what it takes."))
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
    params: &ActionParams,
) -> Result<Plan, Refusal> {
    let rules = Rules { semantics, target, params, field: semantics.field(target) };
    rules.check_target()?;
    let click = |count| Step::Click { is_secondary: false, count };
    let pointer = |steps| {
        Ok(Plan {
            aim: Some(Aim::at(semantics, target, params.action != Action::Mousemove)),
            steps,
        })
    };
    let focus = Step::Focus { strict: false };
    let steps = match params.action {
        Action::Mousemove => return pointer(vec![Step::Hover]),
        Action::Click => return pointer(vec![Step::Hover, click(1)]),
        Action::DoubleClick => return pointer(vec![Step::Hover, click(1), click(2)]),
        Action::RightClick => {
            return pointer(vec![Step::Hover, Step::Click { is_secondary: true, count: 1 }]);
        }
        Action::Drag if params.to_id.is_none() => {
            return Err(missing("`toId`: the node to drop on"));
        }
        Action::Drag => return pointer(vec![Step::Drag]),
        Action::Focus => vec![focus],
        Action::Input => rules.input()?,
        Action::InputSubmit => [rules.input()?, vec![Step::Press(key::character('\n'))]].concat(),
        Action::Type => rules.typing()?,
        Action::Keydown => vec![focus, Step::Press(rules.press()?)],
        Action::Change if rules.field.is_some() => vec![Step::Commit],
        Action::Change => return Err(unsupported("Only a field has an edit to commit")),
        Action::Select => rules.select()?,
        Action::Scroll => vec![rules.scroll()?],
        Action::Upload => rules.upload()?,
        _ => return Err(unsupported("This action is unknown")),
    };
    Ok(Plan { aim: None, steps })
}

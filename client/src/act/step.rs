//! One thing to do, and files of them.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Target;
use crate::text::{decode, wire_name, without_values};
use crate::wire::{Action, Modifier, NodeId};
use crate::{Error, Result};

/// The longest that a step may wait.
const LONGEST_WAIT_MS: u32 = 600_000;
/// What a key's name, or a chord, begins with.
const KEYS: &str = "enter escape esc tab space backspace delete home end pageup pagedown \
    arrowup arrowdown arrowleft arrowright control ctrl shift alt meta cmd";

/// What a [`Step`] does: an action of the protocol, a navigation, a wait or a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verb {
    /// Clicks the target.
    #[default]
    Click,
    /// Clicks it twice.
    DoubleClick,
    /// Clicks it with the secondary button.
    RightClick,
    /// Moves the pointer onto it.
    Mousemove,
    /// Gives it the keyboard focus.
    Focus,
    /// Replaces its value with `text`.
    Input,
    /// `Input`, then Enter.
    InputSubmit,
    /// Types `text` key by key, into the target or else into what has the focus.
    Type,
    /// Presses `key`, on the target or else on what has the focus.
    Keydown,
    /// Commits an edit.
    Change,
    /// Chooses `value` or `values`, by value or visible text, in a native or an ARIA control.
    Select,
    /// Scrolls the target, or else the page, by the deltas; without them, brings it into view.
    Scroll,
    /// Drags it onto `to_id` or `to_name`, or to a point.
    Drag,
    /// Gives it `files`.
    Upload,
    /// Navigates to `url`.
    Open,
    /// Goes back in the tab's history.
    Back,
    /// Loads the page again.
    Reload,
    /// Ends a script that does not yield.
    Stop,
    /// Waits until `text` is on the page.
    Wait,
    /// Waits until `text` is not on the page.
    WaitGone,
    /// Waits until a download has ended, and none is running.
    WaitDownload,
    /// Finds `text` or `role`. The matches take the place of the receipt's view of the page.
    Find,
    /// Selects `text`, which must occur once in the field or editor.
    SelectText,
    /// Writes `value` in the place of that `text`.
    Replace,
    /// Goes forward in the tab's history.
    Forward,
    /// Reads the page, the target, or all under a heading, in place of the receipt's view.
    Read,
    /// Takes a picture of the viewport or the target, for [`StepResult::picture`](crate::StepResult::picture).
    Screenshot,
    /// Runs `text` as a script, for [`StepResult::value`](crate::StepResult::value). Any policy forbids it.
    Eval,
}

impl Verb {
    /// The protocol's action of the same name.
    pub(crate) fn action(self) -> Option<Action> {
        serde_json::from_value(wire_name(&self).into())
            .ok()
            .filter(|&action| action != Action::Other)
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&wire_name(self))
    }
}

/// One thing to do. Its JSON is that of `performDOMAction`'s parameters, with more.
///
/// ```
/// use ace_client::Step;
///
/// let steps = Step::parse_batch(r#"[
///     {"action": "input", "name": "Email", "text": "kim@example.com"},
///     {"action": "click", "id": 42}
/// ]"#)?;
/// assert_eq!(steps, [Step::input("Email", "kim@example.com"), Step::click(42)]);
/// # Ok::<(), ace_client::Error>(())
/// ```
#[serde_with::skip_serializing_none]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[serde(expecting = r#"a step such as {"action": "click", "id": 5}"#)]
#[non_exhaustive]
pub struct Step {
    /// What to do.
    pub action: Verb,
    /// The target's id.
    pub id: Option<NodeId>,
    /// The target's whole name, in any case. For a step that writes, an empty one is the focus.
    pub name: Option<String>,
    /// The target's role.
    pub role: Option<String>,
    /// Text in the target's row, card or section.
    pub near: Option<String>,
    /// What to write, wait for or find.
    #[serde(default, deserialize_with = "text")]
    pub text: Option<String>,
    /// A key such as `Escape`, or a chord such as `Control+a`. Enter by default.
    pub key: Option<String>,
    /// The option to choose, or the new words.
    #[serde(default, deserialize_with = "text")]
    pub value: Option<String>,
    /// The whole set of options to choose.
    pub values: Option<Vec<String>>,
    /// CSS pixels to the right.
    pub delta_x: Option<f64>,
    /// CSS pixels down.
    pub delta_y: Option<f64>,
    /// The id of the node to drop on.
    pub to_id: Option<NodeId>,
    /// The name of the node to drop on.
    pub to_name: Option<String>,
    /// The files to upload.
    pub files: Option<Vec<PathBuf>>,
    /// The address to open.
    pub url: Option<String>,
    /// How long to wait, in place of the default.
    pub timeout_ms: Option<u32>,
    /// The target's CSS selector.
    pub css: Option<String>,
    /// With `false`, names are matched [loosely](Target::loosely).
    pub exact: Option<bool>,
    /// Where to point: CSS pixels from the left edge of the target or, with none, of the viewport.
    pub x: Option<f64>,
    /// The same, from the top edge.
    pub y: Option<f64>,
    /// Where a drag ends: from the left edge of the node to drop on or, with none, like `x`.
    pub to_x: Option<f64>,
    /// The same, from the top edge.
    pub to_y: Option<f64>,
    /// Keys to hold during a pointer action.
    pub modifiers: Option<Vec<Modifier>>,
    /// Draws the controls' ids on a picture.
    pub marks: Option<bool>,
    /// Takes a picture of the whole page.
    pub full: Option<bool>,
    /// In place of `text`: the name of one of [`Options::secrets`](crate::Options::secrets).
    pub secret: Option<String>,
}

/// Takes a whole number for its digits. Its error does not quote what may be a secret.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Number(number) if !number.is_f64() => Ok(Some(number.to_string())),
        _ => Err(D::Error::custom("`text` and `value` take a string, in double quotes")),
    }
}

/// Leaves out the arguments, which may be secrets.
impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Step({} {})", self.action, self.target())
    }
}

impl Step {
    /// A step with no target or argument yet.
    pub fn new(action: Verb) -> Self {
        Self { action, ..Self::default() }
    }

    /// A step on a node.
    pub fn on(action: Verb, target: impl Into<Target>) -> Self {
        let Target { id, name, role, near, css, is_loose } = target.into();
        Self {
            action,
            id,
            name,
            role,
            near,
            css,
            exact: is_loose.then_some(false),
            ..Self::default()
        }
    }

    /// [`Verb::Click`].
    pub fn click(target: impl Into<Target>) -> Self {
        Self::on(Verb::Click, target)
    }

    /// [`Verb::Input`].
    pub fn input(target: impl Into<Target>, text: impl Into<String>) -> Self {
        Self::on(Verb::Input, target).with_text(text)
    }

    /// [`Verb::Select`].
    pub fn select(target: impl Into<Target>, option: impl Into<String>) -> Self {
        Self { value: Some(option.into()), ..Self::on(Verb::Select, target) }
    }

    /// [`Verb::Open`].
    pub fn open(url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..Self::new(Verb::Open) }
    }

    /// [`Verb::Find`].
    pub fn find(text: impl Into<String>) -> Self {
        Self::new(Verb::Find).with_text(text)
    }

    /// This step, with `text`.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Parses a batch file: a JSON array of steps, or one step after another.
    pub fn parse_batch(json: impl AsRef<[u8]>) -> Result<Vec<Self>> {
        let json = decode(json.as_ref())?;
        let steps = if json.trim_start().starts_with('[') {
            serde_json::from_str(&json)
        } else {
            serde_json::Deserializer::from_str(&json).into_iter().collect()
        };
        let steps: Vec<Self> =
            steps.map_err(|error| Error::Invalid(without_values(&error.to_string())))?;
        Self::check_batch(&steps)?;
        Ok(steps)
    }

    /// A batch with a malformed step is refused whole, before anything is done.
    pub(crate) fn check_batch(steps: &[Self]) -> Result<()> {
        if steps.is_empty() {
            return Err(Error::Invalid("there is no step; give at least one".into()));
        }
        for (n, step) in steps.iter().enumerate() {
            if let Some(need) = step.lacks() {
                let place =
                    if steps.len() > 1 { format!("step {}: ", n + 1) } else { String::new() };
                return Err(Error::Invalid(format!("{place}{} needs {need}", step.action)));
            }
        }
        Ok(())
    }

    fn lacks(&self) -> Option<&'static str> {
        use Verb::*;
        let writes = matches!(self.action, Input | InputSubmit | SelectText | Replace);
        let is_named = self.name.as_ref().is_some_and(|name| !name.is_empty());
        let is_described = is_named || self.role.is_some();
        let has_target = self.id.is_some() || is_described || self.css.is_some();
        let has_goal = self.to_id.is_some() || self.to_name.is_some();
        let is_blank = self.text.as_ref().is_none_or(|text| text.trim().is_empty());
        Some(match self.action {
            _ if self.timeout_ms > Some(LONGEST_WAIT_MS) => "a timeout of at most ten minutes",
            _ if self.id.is_some() && (is_described || self.near.is_some()) => {
                "either an id, or a name, role and near; not both"
            }
            _ if self.css.is_some() && (is_described || self.id.is_some()) => {
                "either a selector or another target; not both"
            }
            _ if self.x.is_some() != self.y.is_some() => "both x and y",
            _ if self.to_x.is_some() != self.to_y.is_some() => "both toX and toY",
            _ if self.near.is_some() && !is_described => "a name or a role beside near",
            Input | InputSubmit | Type if self.text.is_some() && self.secret.is_some() => {
                "either text or a secret; not both"
            }
            Input | InputSubmit | Type if self.text.is_none() && self.secret.is_none() => "text",
            _ if self.secret.is_some() && !matches!(self.action, Input | InputSubmit | Type) => {
                "no secret; only input, input_submit and type write one"
            }
            Wait | WaitGone | Eval if is_blank => "text",
            SelectText | Replace if self.text.as_ref().is_none_or(String::is_empty) => "text",
            Replace if self.value.is_none() => "a value: the new words",
            Find if is_blank && self.role.is_none() => "text or a role",
            Select if self.value.is_some() == self.values.is_some() => "either value or values",
            Drag if self.to_id.is_some() && self.to_name.is_some() => "either toId or toName",
            Drag if !has_goal && self.to_x.is_none() => {
                "either toId or toName, or a point to end at"
            }
            Upload if self.files.is_none() => "files",
            Open if self.url.is_none() => "a url",
            Scroll if !has_target && self.delta_x.or(self.delta_y).is_none() => {
                "a target or a delta"
            }
            Scroll | Keydown | Type => return None,
            _ if writes && self.name.is_some() => return None,
            Click | DoubleClick | RightClick | Mousemove | Drag if self.x.is_some() => return None,
            verb if verb.action().is_some() && !has_target => "a target: an id, a name or a role",
            _ => return None,
        })
    }

    pub(crate) fn patience(&self, default: Duration) -> Duration {
        self.timeout_ms.map_or(default, |ms| Duration::from_millis(ms.into()))
    }

    /// Whether it may send a form.
    pub(crate) fn may_submit(&self) -> bool {
        matches!(self.action, Verb::Click | Verb::DoubleClick | Verb::InputSubmit)
            || self.presses("enter")
    }

    /// Whether nobody would take it to change a field other than its target.
    pub(crate) fn leaves_fields_alone(&self) -> bool {
        use Verb::*;
        self.presses("tab")
            || matches!(
                self.action,
                Input
                    | Type
                    | Select
                    | Upload
                    | Change
                    | Focus
                    | Mousemove
                    | Scroll
                    | Wait
                    | WaitGone
                    | Find
                    | Read
                    | Screenshot
            )
    }

    fn presses(&self, key: &str) -> bool {
        self.action == Verb::Keydown
            && self.key.as_deref().unwrap_or("Enter").to_lowercase().ends_with(key)
    }

    pub(crate) fn target(&self) -> Target {
        let Self { id, name, role, near, css, exact, .. } = self.clone();
        let name = name.filter(|name| !name.is_empty());
        Target { id, name, role, near, css, is_loose: exact == Some(false) }
    }

    pub(crate) fn goal(&self) -> Option<Target> {
        let goal = self.to_id.map(Target::from).or(self.to_name.as_deref().map(Target::from))?;
        Some(Target { is_loose: self.exact == Some(false), ..goal })
    }

    /// The key that a `keydown` may have in the place of its target, as in `press Escape`.
    pub(crate) fn misplaced_key(&self) -> Option<&str> {
        let is_key = |name: &&str| {
            let first = name.split('+').next().unwrap_or_default().to_lowercase();
            let is_function = first.strip_prefix('f').is_some_and(|n| n.parse::<u8>().is_ok());
            is_function || name.chars().count() == 1 || KEYS.split(' ').any(|key| key == first)
        };
        let may_be =
            self.action == Verb::Keydown && self.key.is_none() && self.exact == Some(false);
        self.name.as_deref().filter(is_key).filter(|_| may_be)
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = &str> {
        self.value.iter().chain(self.values.iter().flatten()).map(String::as_str)
    }
}

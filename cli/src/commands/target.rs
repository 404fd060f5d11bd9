//! The flags that say where an action goes.

use ace_client::wire::Modifier;
use ace_client::{Error, Step, Verb};

/// A step, and the budget of its receipt.
pub(super) type Planned = (Step, Option<usize>);

#[derive(clap::Args)]
pub struct Limits {
    /// How long to wait [default: 5000 for effects, 10000 for a text, 60000 for a download]
    #[arg(long, value_name = "MS")]
    timeout: Option<u32>,
    /// The most tokens of the page to print; 0 for no limit [default: 2000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
}

/// What tells a target from others of its name, or stands in for the name.
#[derive(clap::Args)]
pub struct Choice {
    /// Among nodes of that name, the one with this role
    #[arg(long)]
    role: Option<String>,
    /// Among nodes of that name, the one whose row, card or section holds this text
    #[arg(long, value_name = "TEXT")]
    near: Option<String>,
    /// In place of a name: the one visible element that this matches
    #[arg(long, value_name = "SELECTOR")]
    css: Option<String>,
    /// Take only the whole name
    #[arg(long)]
    exact: bool,
}

#[derive(clap::Args)]
pub struct On {
    /// The node's id or name. Write =12 for the name 12, and "" for no name
    #[arg(required_unless_present_any = ["css", "role"])]
    target: Option<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

/// A target for the pointer, which a point can stand in for.
#[derive(clap::Args)]
#[command(mut_arg("target", |target| target.required_unless_present("at")))]
pub struct Pointed {
    #[command(flatten)]
    pub on: On,
    /// CSS pixels from the target's top left; with no target, in the viewport, as in a screenshot
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    at: Option<(f64, f64)>,
    /// Hold Alt, Control, Meta or Shift; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = '+', value_parser = parse_modifier)]
    with: Vec<Modifier>,
}

impl Limits {
    pub(super) fn step(self, verb: Verb) -> Planned {
        with((Step::new(verb), self.budget), |step| step.timeout_ms = self.timeout)
    }
}

impl Choice {
    pub(super) fn aim(self, step: &mut Step, target: Option<&str>) {
        (step.id, step.name) = target.map(id_or_name).unwrap_or_default();
        if target == Some("") {
            step.name = Some(String::new());
        }
        (step.role, step.near, step.css) = (self.role, self.near, self.css);
        step.exact = self.exact.then_some(true);
    }
}

impl On {
    pub(super) fn step(self, verb: Verb) -> Planned {
        with(self.limits.step(verb), |step| self.choice.aim(step, self.target.as_deref()))
    }

    /// The words after the target. With a selector there is no target, and its place has the first.
    pub(super) fn arguments(&mut self, words: impl IntoIterator<Item = String>) -> Vec<String> {
        let words: Vec<_> = words.into_iter().collect();
        let is_word = |first: &mut String| !first.is_empty() || words.is_empty();
        let first = self.target.take_if(|first| self.choice.css.is_some() && is_word(first));
        first.into_iter().chain(words).collect()
    }
}

impl Pointed {
    pub(super) fn step(self, verb: Verb) -> Planned {
        with(self.on.step(verb), |step| {
            (step.x, step.y) = self.at.unzip();
            step.modifiers = Some(self.with).filter(|held| !held.is_empty());
        })
    }

    /// A drag's goal, which is the only word when a selector or a point says where it begins.
    pub(super) fn goal(
        &mut self,
        second: Option<String>,
        has_end: bool,
    ) -> Result<Option<String>, Error> {
        if self.on.choice.css.is_some() && second.as_deref() == Some("") {
            let advice = "--css names what is dragged; give the goal's id or name, or --to X,Y";
            return Err(Error::Invalid(advice.into()));
        }
        let is_goal = self.on.choice.css.is_some() || self.at.is_some() && !has_end;
        Ok(second.or_else(|| self.on.target.take_if(|_| is_goal)))
    }
}

pub(super) fn with(mut planned: Planned, set: impl FnOnce(&mut Step)) -> Planned {
    set(&mut planned.0);
    planned
}

pub(super) fn id_or_name(target: &str) -> (Option<u32>, Option<String>) {
    let name = target.strip_prefix('=').filter(|name| !name.is_empty()).unwrap_or(target);
    match target.parse() {
        Ok(id) => (Some(id), None),
        Err(_) => (None, Some(name.to_owned()).filter(|name| !name.is_empty())),
    }
}

pub(super) fn parse_distance(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|pixels: &f64| pixels.is_finite())
        .ok_or("give a number of pixels")
}

pub(super) fn parse_point(text: &str) -> Result<(f64, f64), &'static str> {
    let (x, y) = text.split_once(',').ok_or("give two numbers of pixels, as in 120,60")?;
    Ok((parse_distance(x)?, parse_distance(y)?))
}

fn parse_modifier(name: &str) -> Result<Modifier, &'static str> {
    Ok(match &*name.to_lowercase() {
        "alt" | "option" => Modifier::Alt,
        "control" | "ctrl" => Modifier::Control,
        "meta" | "cmd" | "command" => Modifier::Meta,
        "shift" => Modifier::Shift,
        _ => return Err("give Alt, Control, Meta or Shift"),
    })
}

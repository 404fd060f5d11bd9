//! `ace do` and `ace batch`: several steps in one command.

use std::io::Read;
use std::path::{Path, PathBuf};

use ace_client::{Error, Step, Verb};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

use super::session::{Screenshot, address, save};
use super::target::{Choice, Limits, Planned, with};
use super::{Common, act};
use crate::driver::{Reply, Request, Setup};

#[derive(clap::Args)]
pub struct Do {
    /// A command without `ace`, such as 'input Name "Kim Lee"'; with none, each line of standard input
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    /// The most tokens of the page to print; 0 for no limit [default: 2000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
pub struct Batch {
    /// An array of steps, or one step on each line; - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The most tokens of the page to print; 0 for no limit [default: 2000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
}

/// One step of `ace do`.
#[derive(Parser)]
#[command(
    name = "",
    no_binary_name = true,
    disable_help_flag = true,
    disable_help_subcommand = true
)]
enum Words {
    Open {
        source: String,
        #[command(flatten)]
        limits: Limits,
    },
    Find {
        text: Option<String>,
        #[arg(long)]
        role: Option<String>,
        #[command(flatten)]
        limits: Limits,
    },
    Read {
        target: Option<String>,
        #[arg(long, conflicts_with = "target")]
        scope: Option<String>,
        #[command(flatten)]
        choice: Choice,
        #[command(flatten)]
        limits: Limits,
    },
    Screenshot(Screenshot),
    #[command(flatten)]
    Act(act::Command),
}

impl Do {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let mut lines = self.steps;
        if lines.is_empty() {
            let mut bytes = Vec::new();
            std::io::stdin().read_to_end(&mut bytes)?;
            let typed = ace_client::decode(&bytes)?;
            let typed = typed.lines().map(str::trim);
            lines = typed
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .map(str::to_owned)
                .collect();
        }
        let (mut steps, mut budget) = (Vec::new(), self.budget);
        for (n, line) in (1..).zip(&lines) {
            let (step, own) = parse(line)
                .map_err(|error| Error::Invalid(format!("step {n}: {error}; nothing was done")))?;
            steps.push(step);
            budget = self.budget.or(own).or(budget);
        }
        let starts = steps.first().is_some_and(|step| step.action == Verb::Open);
        let setup = Some(self.setup).filter(|setup| starts || *setup != Setup::default());
        run(common, setup, steps, budget).await
    }
}

/// A step in the words of `ace do`, and the budget that it names.
pub fn parse(line: &str) -> Result<Planned> {
    let line = line.trim();
    let line = line.strip_prefix("ace ").unwrap_or(line);
    // A script has quotes of its own.
    if let Some(script) = line.strip_prefix("eval ") {
        let unquoted =
            split(script).filter(|words| words.len() == 1 && script.starts_with(['"', '\'']));
        let script = unquoted.and_then(|mut words| words.pop()).unwrap_or(script.to_owned());
        return Ok((Step::new(Verb::Eval).with_text(script), None));
    }
    let words = split(line).context("a quote is not closed")?;
    Ok(match Words::try_parse_from(join_sole_argument(words)).map_err(explain)? {
        Words::Open { source, limits } => {
            let url = address(&source)?;
            with(limits.step(Verb::Open), |step| step.url = Some(url))
        }
        Words::Find { text, role, limits } => {
            with(limits.step(Verb::Find), |step| (step.text, step.role) = (text, role))
        }
        Words::Read { target, scope, choice, limits } => {
            with(limits.step(Verb::Read), |step| choice.aim(step, target.or(scope).as_deref()))
        }
        Words::Screenshot(picture) => (picture.step(), None),
        Words::Act(command) => command.step()?,
    })
}

/// As a shell would, except that a `#` or an apostrophe in a word is that sign, and that `\n`
/// between double quotes is a line break.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut signs) = (Vec::new(), line.chars().peekable());
    while let Some(first) = signs.find(|sign| !sign.is_whitespace()) {
        let mut quote = Some(first).filter(|sign| matches!(sign, '"' | '\''));
        let mut word = String::from_iter(Some(first).filter(|_| quote.is_none()));
        while let Some(sign) = signs.next_if(|sign| quote.is_some() || !sign.is_whitespace()) {
            match (quote, sign) {
                (Some('"'), '\\') => match signs.next_if(|next| matches!(next, '"' | '\\' | 'n')) {
                    Some('n') => word.push('\n'),
                    escaped => word.push(escaped.unwrap_or('\\')),
                },
                _ if quote == Some(sign) => quote = None,
                _ => word.push(sign),
            }
        }
        if quote.is_some() {
            return None;
        }
        words.push(word);
    }
    Some(words)
}

/// Where a command takes one argument, its words need no quotes.
fn join_sole_argument(mut words: Vec<String>) -> Vec<String> {
    let commands = Words::command();
    let command = words.first().and_then(|name| commands.find_subcommand(name));
    if command.is_some_and(|command| command.get_positionals().count() == 1) {
        let end = words.iter().position(|word| word.starts_with("--")).unwrap_or(words.len());
        if end > 2 {
            let joined = words[1..end].join(" ");
            words.splice(1..end, [joined]);
        }
        // No step has a flag of one hyphen, so this is a text such as `->`.
        if end > 1 && words[1].starts_with('-') {
            let text = words.remove(1);
            words.extend(["--".into(), text]);
        }
    }
    words
}

/// One line, which repeats no word that may be a secret.
fn explain(error: clap::Error) -> anyhow::Error {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    anyhow::Error::msg(match error.kind() {
        ErrorKind::InvalidSubcommand => {
            format!("`{}` is no step; `ace guide` lists them", part(ContextKind::InvalidSubcommand))
        }
        _ if let Some(advice) = stray_words(&error) => advice,
        _ => {
            let whole = error.to_string();
            let cause =
                whole.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            cause.split_whitespace().collect::<Vec<_>>().join(" ")
        }
    })
}

/// What to say in place of an error that would quote a word too many, which may be part of a password.
pub(super) fn stray_words(error: &clap::Error) -> Option<String> {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let is_flag = part(ContextKind::InvalidArg)
        .strip_prefix("--")
        .is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'));
    (error.kind() == ErrorKind::UnknownArgument && !is_flag).then(|| {
        let usage = part(ContextKind::Usage);
        let usage = usage.trim_start_matches("Usage:").trim();
        format!(
            "too many words for `{usage}`; put double quotes around an argument that has spaces"
        )
    })
}

impl Batch {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let in_file =
            |cause: String| Error::Invalid(format!("batch {}: {cause}", self.file.display()));
        let mut bytes = Vec::new();
        let read = if self.file == Path::new("-") {
            std::io::stdin().read_to_end(&mut bytes)
        } else {
            std::fs::File::open(&self.file).and_then(|mut file| file.read_to_end(&mut bytes))
        };
        read.map_err(|error| in_file(error.to_string()))?;
        let steps = Step::parse_batch(bytes).map_err(|error| in_file(error.to_string()))?;
        run(common, None, steps, self.budget).await
    }
}

/// Saves the pictures that the steps take. With a `setup`, starts the session if need be.
pub(super) async fn run(
    common: &Common,
    setup: Option<Setup>,
    mut steps: Vec<Step>,
    budget: Option<usize>,
) -> Result<Reply> {
    let pictures =
        steps.iter().filter(|step| step.action == Verb::Screenshot).map(Screenshot::file_of);
    let pictures: Vec<_> = pictures.collect();
    // The session's process has another working directory.
    for file in steps.iter_mut().flat_map(|step| step.files.iter_mut().flatten()) {
        *file = std::path::absolute(&*file)?;
    }
    let mut reply = common.ask_with(setup, Request::Act { steps, budget }).await?;
    save_pictures(pictures.into_iter().map(Some), &mut reply);
    Ok(reply)
}

/// Each goes to its file, if it has one.
pub fn save_pictures(files: impl Iterator<Item = Option<PathBuf>>, reply: &mut Reply) {
    let pictures = std::mem::take(&mut reply.pictures);
    for (file, picture) in files.zip(&pictures) {
        // The steps have been done, so their receipt must not be lost to an error.
        match file.map(|file| save(&file, &BASE64_STANDARD.decode(picture)?)) {
            Some(Ok(saved)) => reply.add_line(&saved.text),
            Some(Err(error)) => reply.fail(&format!("{error:#}")),
            None => {}
        }
    }
    reply.pictures = pictures;
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_step_is_written_as_its_command_is() {
        for (line, expected) in [
            (
                "click Save and close --near Kim's",
                json!({"action": "click", "name": "Save and close", "near": "Kim's"}),
            ),
            (
                r#"input 12 "a \"b\"\nc\d""#,
                json!({"action": "input", "id": 12, "text": "a \"b\"\nc\\d"}),
            ),
            (
                "input --css #q 'two words'",
                json!({"action": "input", "css": "#q", "text": "two words"}),
            ),
            (
                r#"replace Notes -1 """#,
                json!({"action": "replace", "name": "Notes", "text": "-1", "value": ""}),
            ),
            ("drag --at 1,2 Bin", json!({"action": "drag", "x": 1.0, "y": 2.0, "toName": "Bin"})),
            (
                "drag Knob --to -9,0",
                json!({"action": "drag", "name": "Knob", "toX": -9.0, "toY": 0.0}),
            ),
            (
                "click --at 3,4 --with ctrl+Shift",
                json!({"action": "click", "x": 3.0, "y": 4.0, "modifiers": ["Control", "Shift"]}),
            ),
            ("find -> --role cell", json!({"action": "find", "text": "->", "role": "cell"})),
            ("scroll --dy 300", json!({"action": "scroll", "deltaY": 300.0})),
            ("eval f('a') + \"b\"", json!({"action": "eval", "text": "f('a') + \"b\""})),
        ] {
            assert_eq!(json!(parse(line).unwrap().0), expected, "{line}");
        }
    }

    #[test]
    fn a_mistake_is_named_without_the_words_that_were_to_be_typed() {
        for (line, cause) in [
            ("input Password red heron", "double quotes"),
            ("input Password \"red heron", "not closed"),
            ("tap Save", "`tap` is no step"),
            ("click Save --nar x", "--nar"),
            ("click", "TARGET"),
        ] {
            let error = parse(line).unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("heron"), "{line}: {error}");
        }
    }
}

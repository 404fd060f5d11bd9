//! The actions, navigations and waits, each of which is one step.

use std::path::PathBuf;

use ace_client::{Error, Step, Verb};
use anyhow::Result;

use super::target::{Limits, On, Planned, Pointed, id_or_name, parse_distance, parse_point, with};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Click a node, or a point
    Click(Pointed),
    /// Click it twice
    #[command(alias = "double_click", alias = "dblclick")]
    DoubleClick(Pointed),
    /// Click it with the secondary button
    #[command(alias = "right_click")]
    RightClick(Pointed),
    /// Move the pointer onto it
    #[command(visible_alias = "hover")]
    Mousemove(Pointed),
    /// Give it the keyboard focus
    Focus(On),
    /// Replace a field's value
    #[command(alias = "fill")]
    Input(Text),
    /// Replace a field's value, and press Enter
    #[command(alias = "input_submit")]
    InputSubmit(Text),
    /// Type key by key, after what a field holds; with the target "", into what has the focus
    Type(Text),
    /// Select words that occur once in a field or an editor
    #[command(alias = "select_text")]
    SelectText(Text),
    /// Overwrite words that occur once in a field or an editor, and leave the rest
    Replace {
        #[command(flatten)]
        on: On,
        #[arg(allow_hyphen_values = true)]
        old: Option<String>,
        #[arg(allow_hyphen_values = true)]
        new: Option<String>,
    },
    /// Press a key on a node; with the target "", on what has the focus
    #[command(visible_alias = "press")]
    Keydown {
        #[command(flatten)]
        on: On,
        /// A key such as Escape, or a chord such as Control+a [default: Enter]
        key: Option<String>,
    },
    /// Commit a field's edit
    Change(On),
    /// Choose options, by value or visible text, in a select, listbox, combobox or menu
    Select {
        #[command(flatten)]
        on: On,
        /// The whole set to choose; with none, a multiple choice is cleared
        options: Vec<String>,
    },
    /// Scroll a scroller or the page; with no distance, bring a node into view
    #[command(mut_arg("target", |target| target.required_unless_present_any(["dx", "dy"])))]
    Scroll {
        #[command(flatten)]
        on: Pointed,
        /// CSS pixels to the right
        #[arg(long, allow_negative_numbers = true, value_parser = parse_distance)]
        dx: Option<f64>,
        /// CSS pixels down
        #[arg(long, allow_negative_numbers = true, value_parser = parse_distance)]
        dy: Option<f64>,
    },
    /// Drag a node onto another, or from point to point
    Drag {
        #[command(flatten)]
        on: Pointed,
        /// The id or the name of the node to drop on
        #[arg(value_name = "TO")]
        goal: Option<String>,
        /// Where to end: from the top left of TO; with no TO, measured like --at
        #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_point)]
        to: Option<(f64, f64)>,
    },
    /// Give files, from a folder that --uploads allowed, to a file input or a drop area
    Upload {
        #[command(flatten)]
        on: On,
        #[arg(required_unless_present = "css")]
        files: Vec<String>,
    },
    /// Go back in the tab's history
    Back(Limits),
    /// Go forward in it
    Forward(Limits),
    /// Load the page again; this also revives a crashed or hung tab
    Reload(Limits),
    /// End a script that does not yield
    Stop(Limits),
    /// Wait for a text to appear or go, or for a download to end
    Wait {
        #[arg(required_unless_present = "download")]
        text: Option<String>,
        /// Wait until the text is not there
        #[arg(long)]
        gone: bool,
        /// Wait for a download
        #[arg(long, conflicts_with_all = ["text", "gone"])]
        download: bool,
        #[command(flatten)]
        limits: Limits,
    },
}

#[derive(clap::Args)]
pub struct Text {
    #[command(flatten)]
    on: On,
    #[arg(required_unless_present_any = ["stdin", "css", "secret"], allow_hyphen_values = true)]
    text: Option<String>,
    /// Take the text from standard input, which keeps a secret out of the shell's history
    #[arg(long, conflicts_with = "text")]
    stdin: bool,
    /// Write this secret, which the session was started with
    #[arg(long, value_name = "NAME", conflicts_with_all = ["text", "stdin"])]
    secret: Option<String>,
}

impl Command {
    pub(super) fn step(self) -> Result<Planned> {
        Ok(match self {
            Self::Click(on) => on.step(Verb::Click),
            Self::DoubleClick(on) => on.step(Verb::DoubleClick),
            Self::RightClick(on) => on.step(Verb::RightClick),
            Self::Mousemove(on) => on.step(Verb::Mousemove),
            Self::Focus(on) => on.step(Verb::Focus),
            Self::Change(on) => on.step(Verb::Change),
            Self::Input(text) => text.step(Verb::Input)?,
            Self::InputSubmit(text) => text.step(Verb::InputSubmit)?,
            Self::Type(text) => text.step(Verb::Type)?,
            Self::SelectText(text) => text.step(Verb::SelectText)?,
            Self::Replace { mut on, old, new } => {
                let [old, new] =
                    exactly(on.arguments(old.into_iter().chain(new)), "the old words and the new")?;
                with(on.step(Verb::Replace), |step| {
                    (step.text, step.value) = (Some(old), Some(new))
                })
            }
            Self::Keydown { mut on, key } => {
                let key = on.arguments(key).pop();
                with(on.step(Verb::Keydown), |step| step.key = key)
            }
            Self::Select { mut on, options } => {
                let options = on.arguments(options);
                with(on.step(Verb::Select), |step| step.values = Some(options))
            }
            Self::Scroll { on, dx, dy } => {
                with(on.step(Verb::Scroll), |step| (step.delta_x, step.delta_y) = (dx, dy))
            }
            Self::Drag { mut on, goal, to } => {
                let goal = on.goal(goal, to.is_some())?;
                with(on.step(Verb::Drag), |step| {
                    (step.to_id, step.to_name) =
                        goal.as_deref().map(id_or_name).unwrap_or_default();
                    (step.to_x, step.to_y) = to.unzip();
                })
            }
            Self::Upload { mut on, files } => {
                let files = on.arguments(files).into_iter().map(PathBuf::from).collect();
                with(on.step(Verb::Upload), |step| step.files = Some(files))
            }
            Self::Back(limits) => limits.step(Verb::Back),
            Self::Forward(limits) => limits.step(Verb::Forward),
            Self::Reload(limits) => limits.step(Verb::Reload),
            Self::Stop(limits) => limits.step(Verb::Stop),
            Self::Wait { download: true, limits, .. } => limits.step(Verb::WaitDownload),
            Self::Wait { text, gone, limits, .. } => {
                let verb = if gone { Verb::WaitGone } else { Verb::Wait };
                with(limits.step(verb), |step: &mut Step| step.text = text)
            }
        })
    }
}

fn exactly<const N: usize>(words: Vec<String>, what: &str) -> Result<[String; N], Error> {
    words.try_into().map_err(|_| Error::Invalid(format!("give one target, and then {what}")))
}

impl Text {
    fn step(mut self, verb: Verb) -> Result<Planned> {
        if self.secret.is_some() {
            return Ok(with(self.on.step(verb), |step| step.secret = self.secret));
        }
        let text = if self.stdin {
            std::io::read_to_string(std::io::stdin())?.trim_end_matches(['\r', '\n']).to_owned()
        } else {
            let [text] = exactly(self.on.arguments(self.text), "the text")?;
            text
        };
        Ok(with(self.on.step(verb), |step| step.text = Some(text)))
    }
}

//! The actions, navigations and waits, each of which is one step, and `ace batch`.

use std::io::Read;
use std::path::{Path, PathBuf};

use ace_client::{Error, Step, Verb};
use anyhow::Result;

use super::Common;
use crate::driver::{Reply, Request};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Click a node
    Click(On),
    /// Click it twice
    #[command(alias = "double_click")]
    DoubleClick(On),
    /// Click it with the secondary button
    #[command(alias = "right_click")]
    RightClick(On),
    /// Move the pointer onto it
    #[command(visible_alias = "hover")]
    Mousemove(On),
    /// Give it the keyboard focus
    Focus(On),
    /// Replace a field's value
    Input(Text),
    /// Replace a field's value, and press Enter
    #[command(alias = "input_submit")]
    InputSubmit(Text),
    /// Type into a field key by key, for autocompletes and masks
    Type(Text),
    /// Press a key on a node
    #[command(visible_alias = "press")]
    Keydown {
        #[command(flatten)]
        on: On,
        /// A key such as Escape, or a chord such as Control+a
        #[arg(default_value = "Enter")]
        key: String,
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
    Scroll {
        #[command(flatten)]
        on: On,
        /// CSS pixels to the right
        #[arg(long, allow_negative_numbers = true, value_parser = parse_distance)]
        dx: Option<f64>,
        /// CSS pixels down
        #[arg(long, allow_negative_numbers = true, value_parser = parse_distance)]
        dy: Option<f64>,
    },
    /// Drag a node onto another
    Drag {
        #[command(flatten)]
        on: On,
        /// The id or the name of the node to drop on
        to: String,
    },
    /// Give files, from a folder that --uploads allowed, to a file input or a drop area
    Upload {
        #[command(flatten)]
        on: On,
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Go back in the tab's history
    Back(Limits),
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
    /// Run steps from a JSON file in order, up to the first that fails
    Batch {
        /// An array of steps, or one step on each line; - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// The most tokens of the page to print; 0 for no limit [default: 2000]
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
}

#[derive(clap::Args)]
pub struct Limits {
    /// How long to wait [default: 5000 for effects, 10000 for a text, 60000 for a download]
    #[arg(long, value_name = "MS")]
    timeout: Option<u32>,
    /// The most tokens of the page to print; 0 for no limit [default: 2000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
}

#[derive(clap::Args)]
pub struct On {
    /// The node's id or whole name. Write =12 for the name 12, and "" for no name
    target: String,
    /// Among nodes of that name, the one with this role
    #[arg(long)]
    role: Option<String>,
    /// Among nodes of that name, the one whose row or card holds this text
    #[arg(long, value_name = "TEXT")]
    near: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
pub struct Text {
    #[command(flatten)]
    on: On,
    #[arg(required_unless_present = "stdin", allow_hyphen_values = true)]
    text: Option<String>,
    /// Take the text from standard input, which keeps a secret out of the shell's history
    #[arg(long, conflicts_with = "text")]
    stdin: bool,
}

/// A step, and the budget of its receipt.
type Planned = (Step, Option<usize>);

impl Command {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let (step, budget) = match self {
            Self::Click(on) => on.step(Verb::Click),
            Self::DoubleClick(on) => on.step(Verb::DoubleClick),
            Self::RightClick(on) => on.step(Verb::RightClick),
            Self::Mousemove(on) => on.step(Verb::Mousemove),
            Self::Focus(on) => on.step(Verb::Focus),
            Self::Change(on) => on.step(Verb::Change),
            Self::Input(text) => text.step(Verb::Input)?,
            Self::InputSubmit(text) => text.step(Verb::InputSubmit)?,
            Self::Type(text) => text.step(Verb::Type)?,
            Self::Keydown { on, key } => with(on.step(Verb::Keydown), |step| step.key = Some(key)),
            Self::Select { on, options } => {
                with(on.step(Verb::Select), |step| step.values = Some(options))
            }
            Self::Scroll { on, dx, dy } => {
                with(on.step(Verb::Scroll), |step| (step.delta_x, step.delta_y) = (dx, dy))
            }
            Self::Drag { on, to } => {
                with(on.step(Verb::Drag), |step| (step.to_id, step.to_name) = id_or_name(&to))
            }
            Self::Upload { on, files } => {
                with(on.step(Verb::Upload), |step| step.files = Some(files))
            }
            Self::Back(limits) => limits.step(Verb::Back),
            Self::Reload(limits) => limits.step(Verb::Reload),
            Self::Stop(limits) => limits.step(Verb::Stop),
            Self::Wait { download: true, limits, .. } => limits.step(Verb::WaitDownload),
            Self::Wait { text, gone, limits, .. } => {
                with(limits.step(if gone { Verb::WaitGone } else { Verb::Wait }), |step| {
                    step.text = text
                })
            }
            Self::Batch { file, budget } => return run(common, load_batch(&file)?, budget).await,
        };
        run(common, vec![step], budget).await
    }
}

async fn run(common: &Common, mut steps: Vec<Step>, budget: Option<usize>) -> Result<Reply> {
    // The session's process has another working directory.
    for file in steps.iter_mut().flat_map(|step| step.files.iter_mut().flatten()) {
        *file = std::path::absolute(&*file)?;
    }
    common.ask(Request::Act { steps, budget }).await
}

fn load_batch(file: &Path) -> Result<Vec<Step>, Error> {
    let in_file = |cause: String| Error::Invalid(format!("batch {}: {cause}", file.display()));
    let mut bytes = Vec::new();
    let read = if file == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| in_file(error.to_string()))?;
    Step::parse_batch(bytes).map_err(|error| in_file(error.to_string()))
}

fn with(mut planned: Planned, set: impl FnOnce(&mut Step)) -> Planned {
    set(&mut planned.0);
    planned
}

fn id_or_name(target: &str) -> (Option<u32>, Option<String>) {
    let name = target.strip_prefix('=').filter(|name| !name.is_empty()).unwrap_or(target);
    match target.parse() {
        Ok(id) => (Some(id), None),
        Err(_) => (None, Some(name.to_owned()).filter(|name| !name.is_empty())),
    }
}

fn parse_distance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|pixels: &f64| pixels.is_finite()).ok_or("give a number of pixels")
}

impl Limits {
    fn step(self, verb: Verb) -> Planned {
        with((Step::new(verb), self.budget), |step| step.timeout_ms = self.timeout)
    }
}

impl On {
    fn step(self, verb: Verb) -> Planned {
        with(self.limits.step(verb), |step| {
            (step.id, step.name) = id_or_name(&self.target);
            (step.role, step.near) = (self.role, self.near);
        })
    }
}

impl Text {
    fn step(self, verb: Verb) -> Result<Planned> {
        let text = match self.text {
            Some(text) => text,
            None => {
                std::io::read_to_string(std::io::stdin())?.trim_end_matches(['\r', '\n']).to_owned()
            }
        };
        Ok(with(self.on.step(verb), |step| step.text = Some(text)))
    }
}

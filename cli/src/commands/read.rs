//! `ace read`, `find` and `inspect`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ace_client::wire::{Action, NodeId};
use ace_client::{Field, Step, Verb};
use anyhow::Result;

use super::session::{address, save};
use super::{Common, parse_name};
use crate::driver::{Caller, Driver, Reply, Request, Setup, Status};

/// The session's page, or a page that is opened for this command alone.
#[derive(clap::Args)]
struct Source {
    /// Use this in a browser of its own, not the session's page
    #[arg(value_name = "URL-OR-FILE", value_hint = clap::ValueHint::FilePath)]
    source: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

impl Source {
    async fn ask(self, common: &Common, request: Request) -> Result<Reply> {
        let Some(source) = self.source else {
            let named = Some(self.setup).filter(|setup| *setup != Setup::default());
            return common.ask_with(named, request).await;
        };
        let url = address(&source)?;
        let mut driver = Driver::new("ace read", self.setup.after(&common.running))?;
        let reply = async {
            driver.page_to_navigate(true).await?.navigate(&url).await?;
            Ok(driver.handle(request, Caller::default()).await)
        };
        let reply = reply.await;
        driver.close().await;
        reply
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Lines for a model
    Outline,
    /// The protocol's tree
    Json,
}

#[derive(clap::Args)]
pub struct Read {
    #[arg(long, value_enum, default_value = "outline")]
    format: Format,
    /// Only this node and all below it
    #[arg(long, value_name = "ID")]
    scope: Option<NodeId>,
    /// Only the one visible element that this matches
    #[arg(long, value_name = "SELECTOR", conflicts_with_all = ["source", "scope", "fields", "changes", "more"])]
    css: Option<String>,
    /// Only these of id, name, text, value, state, options and href [default: all but href]
    #[arg(long, value_delimiter = ',', value_parser = parse_name::<Field>)]
    fields: Vec<Field>,
    /// The most tokens to print; 0 for no limit [default: 4000 in a session]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    /// Only what was added, updated and removed since the last read
    #[arg(long, conflicts_with_all = ["source", "scope", "fields", "more"])]
    changes: bool,
    /// Go on where the last output was cut
    #[arg(long, conflicts_with_all = ["source", "scope", "fields"])]
    more: bool,
    #[command(flatten)]
    from: Source,
}

impl Read {
    pub(super) async fn run(self, common: &Common) -> Result<ExitCode> {
        let Self { format, mut scope, css, fields, budget, changes, more, mut from } = self;
        let as_json = common.json || format == Format::Json;
        // As in `ace do`, a number is an id, unless a file has that name.
        let is_id = |word: &mut String| word.parse::<NodeId>().is_ok() && !Path::new(word).exists();
        scope = scope.or_else(|| from.source.take_if(is_id)?.parse().ok());
        let is_alone = from.source.is_some();
        // A tree cannot be cut or compared, so those come as lines.
        let request = if css.is_some() {
            let mut step = Step::new(Verb::Read);
            step.css = css;
            Request::Act { steps: vec![step], budget }
        } else if as_json && !changes && !more && budget.is_none() {
            let mut read = ace_client::Read::default();
            (read.scope, read.fields) = (scope, fields);
            Request::Tree(read)
        } else {
            Request::Read { scope, fields, budget: budget.or(is_alone.then_some(0)), changes, more }
        };
        let reply = from.ask(common, request).await?;
        let code = reply.print(as_json);
        if is_alone && reply.json["more"].as_u64() > Some(0) {
            eprintln!("note: to go on from a cut, use `ace open`, and then `ace read --more`");
        }
        Ok(code)
    }
}

#[derive(clap::Args)]
pub struct Find {
    /// A part of the text, name, value or options, in any case
    #[arg(required_unless_present_any = ["role", "action"])]
    text: Option<String>,
    /// Only nodes with this role
    #[arg(long)]
    role: Option<String>,
    /// Only nodes that offer this action
    #[arg(long, value_parser = parse_name::<Action>)]
    action: Option<Action>,
    /// The most tokens to print; 0 for no limit [default: 4000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
}

impl Find {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let mut find = ace_client::Find::default();
        (find.text, find.role, find.action, find.budget) =
            (self.text, self.role, self.action, self.budget);
        common.ask(Request::Find(find)).await
    }
}

#[derive(clap::Args)]
pub struct Inspect {
    /// The HTML file to write
    #[arg(short, long, value_name = "FILE", default_value = "inspection.html")]
    output: PathBuf,
    #[command(flatten)]
    from: Source,
}

impl Inspect {
    pub(super) async fn run(self, common: &Common) -> Result<Reply> {
        let reply = self.from.ask(common, Request::Inspect).await?;
        if reply.status == Status::Ok {
            save(&self.output, reply.text.as_bytes())
        } else {
            Ok(reply)
        }
    }
}

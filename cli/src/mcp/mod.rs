//! `ace mcp`: the driver's requests as tools.

mod order;

use std::convert::Infallible;
use std::time::Duration;

use ace_client::{Error, Settings, Step, Verb, printable, without_values};
use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::commands::Running;
use crate::daemon;
use crate::driver::{Caller, Driver, Queue, Request, Setup, Status};

/// Written out, not derived, since a model pays for every token of it in every turn.
const TOOLS: &str = include_str!("tools.json");
/// How long a call that is still running may hold up the end.
const CLOSE_PATIENCE: Duration = Duration::from_secs(5);
const PROGRESS_PERIOD: Duration = Duration::from_secs(1);
/// A model's provider may refuse a whole conversation that has a larger picture in it.
const PICTURE_SIDE: u32 = 2_000;

#[derive(clap::Args)]
pub struct Args {
    /// Offer the tool `eval`. A script can read and do all that the page can, secrets included
    #[arg(long, conflicts_with = "policy")]
    allow_eval: bool,
    #[command(flatten)]
    setup: Setup,
}

struct Server {
    allows_eval: bool,
    queue: Queue,
    tools: Vec<Tool>,
    behavior: String,
}

/// Serves until the host closes standard input.
pub async fn serve(Args { allow_eval, setup }: Args, lead: &Running) -> Result<()> {
    let (setup, session) = (setup.after(lead), format!("mcp-{}", std::process::id()));
    if allow_eval && setup.browser.is_shared() {
        Err(Error::Invalid("a shared tab takes no script; leave out --allow-eval".into()))?;
    }
    let idle_timeout = setup.idle_timeout;
    let mut driver = Driver::new(&session, setup)?;
    let Settings { headers, header_origins, .. } = &driver.options().settings;
    if !headers.is_empty() && header_origins.is_empty() {
        let cause = "the model chooses the first site, so --header needs --header-origin here";
        Err(Error::Invalid(cause.into()))?;
    }
    let behavior = driver.options().policy.behavior().to_owned();
    driver.users_session = Some(session.clone());
    driver.limit_pictures(PICTURE_SIDE);
    let queue = Queue::new(driver);
    let door = daemon::accept_grants(&session, queue.clone()).inspect_err(|error| {
        eprintln!("note: `ace allow` cannot reach this server: {error:#}");
    });
    let mut tools: Vec<Tool> = serde_json::from_str(TOOLS)?;
    tools.retain(|tool| allow_eval || tool.name != "eval");
    let server = Server { allows_eval: allow_eval, queue: queue.clone(), tools, behavior };
    let transport = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout());
    let serving = Box::pin(server.serve(order::InOrder(transport, queue.clone()))).await?.waiting();
    tokio::select! {
        ended = serving => drop(ended?),
        never = rest_when_idle(&queue, idle_timeout) => match never {},
    }
    drop(door);
    if let Ok(mut driver) = tokio::time::timeout(CLOSE_PATIENCE, queue.join().driver()).await {
        driver.close().await;
    }
    Ok(())
}

/// The server stays, and its next `open` starts another browser.
async fn rest_when_idle(queue: &Queue, seconds: Option<u32>) -> Infallible {
    loop {
        queue.idle(seconds).await;
        queue.join().driver().await.close().await;
    }
}

impl Server {
    fn request(&self, tool: &str, mut arguments: Value) -> Result<Request> {
        drop_nulls(&mut arguments);
        // Some hosts send a list as its JSON.
        if let Some(Ok(steps @ Value::Array(_))) =
            arguments["steps"].as_str().map(serde_json::from_str)
        {
            arguments["steps"] = steps;
        }
        let request = if matches!(tool, "screenshot" | "eval") {
            arguments["action"] = tool.into();
            Request::Look(serde_json::from_value(arguments)?)
        } else {
            serde_json::from_value(json!({tool: arguments}))?
        };
        let is_script = |step: &Step| step.action == Verb::Eval;
        let has_script =
            matches!(&request, Request::Act { steps, .. } if steps.iter().any(is_script));
        anyhow::ensure!(self.allows_eval || !has_script, "the user has not given --allow-eval");
        Ok(request)
    }
}

/// Some hosts fill in every argument that the model has left out.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, own| !own.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

async fn report_progress(context: &RequestContext<RoleServer>, caller: &Caller) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let mut seconds = 0.0;
    loop {
        seconds += PROGRESS_PERIOD.as_secs_f64();
        tokio::time::sleep(PROGRESS_PERIOD).await;
        let message = caller.progress.borrow().clone();
        let progress = ProgressNotificationParam::new(token.clone(), seconds);
        _ = context.peer.notify_progress(progress.with_message(message)).await;
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ace", env!("CARGO_PKG_VERSION")));
        info.instructions = Some(self.behavior.clone()).filter(|words| !words.is_empty());
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let turn = order::take_turn(&context.extensions).unwrap_or_else(|| self.queue.join());
        if !self.tools.iter().any(|tool| tool.name == call.name) {
            return Err(ErrorData::invalid_params(format!("no tool is named {}", call.name), None));
        }
        let request = match self.request(&call.name, call.arguments.unwrap_or_default().into()) {
            Ok(request) => request,
            Err(error) => {
                let cause = printable(&without_values(&error.to_string()));
                let text = ContentBlock::text(format!("nothing was done: {cause}"));
                return Ok(CallToolResult::error(vec![text]).into());
            }
        };
        self.queue.note_call();
        let caller = Caller::new(context.ct.clone());
        let reply = tokio::select! {
            reply = turn.handle(request, caller.clone()) => reply,
            never = report_progress(&context, &caller) => match never {},
        };
        let text = (!reply.text.is_empty()).then(|| ContentBlock::text(printable(&reply.text)));
        let pictures = reply.pictures.into_iter().map(|png| ContentBlock::image(png, "image/png"));
        let content = text.into_iter().chain(pictures).collect();
        let result = match reply.status {
            Status::Ok => CallToolResult::success(content),
            _ => CallToolResult::error(content),
        };
        Ok(result.into())
    }
}

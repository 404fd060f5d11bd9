//! `ace mcp`: the driver's requests as tools.

use std::sync::Arc;
use std::time::Duration;

use ace_client::{Step, Verb, printable};
use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::daemon;
use crate::driver::{Driver, Request, Setup, Status};

/// Written out, not derived, since a model pays for every token of it in every turn.
const TOOLS: &str = include_str!("tools.json");
/// How long a call that is still running may hold up the end.
const CLOSE_PATIENCE: Duration = Duration::from_secs(5);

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
    driver: Arc<Mutex<Driver>>,
    tools: Vec<Tool>,
    behavior: String,
}

/// Serves until the host closes standard input.
pub async fn serve(Args { allow_eval, setup }: Args) -> Result<()> {
    let driver = Driver::new(setup)?;
    let behavior = driver.options().policy.behavior().to_owned();
    let driver = Arc::new(Mutex::new(driver));
    let session = format!("mcp-{}", std::process::id());
    let door = daemon::accept_grants(&session, driver.clone()).inspect_err(|error| {
        eprintln!("note: `ace allow` cannot reach this server: {error:#}");
    });
    driver.lock().await.users_session = Some(session);
    let mut tools: Vec<Tool> = serde_json::from_str(TOOLS)?;
    tools.retain(|tool| allow_eval || tool.name != "eval");
    let server = Server { allows_eval: allow_eval, driver: driver.clone(), tools, behavior };
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    drop(door);
    if let Ok(mut driver) = tokio::time::timeout(CLOSE_PATIENCE, driver.lock()).await {
        driver.close().await;
    }
    Ok(())
}

impl Server {
    fn request(&self, tool: &str, mut arguments: Value) -> Result<Request> {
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
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == call.name) {
            return Err(ErrorData::invalid_params(format!("no tool is named {}", call.name), None));
        }
        let request = match self.request(&call.name, call.arguments.unwrap_or_default().into()) {
            Ok(request) => request,
            Err(error) => {
                let text = ContentBlock::text(format!("nothing was done: {error}"));
                return Ok(CallToolResult::error(vec![text]).into());
            }
        };
        let reply = self.driver.lock().await.handle(request).await;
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

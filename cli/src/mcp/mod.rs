//! `ace mcp`: the driver's requests as tools.

use std::sync::Arc;
use std::time::Duration;

use ace_client::printable;
use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use tokio::sync::Mutex;

use crate::driver::{Driver, Request, Setup, Status};

/// Written out, not derived, since a model pays for every token of it in every turn.
const TOOLS: &str = include_str!("tools.json");
/// How long a call that is still running may hold up the end.
const CLOSE_PATIENCE: Duration = Duration::from_secs(5);

struct Server {
    driver: Arc<Mutex<Driver>>,
    tools: Vec<Tool>,
    behavior: String,
}

/// Serves until the host closes standard input.
pub async fn serve(setup: Setup) -> Result<()> {
    let driver = Driver::new(setup)?;
    let behavior = driver.options().policy.behavior().to_owned();
    let driver = Arc::new(Mutex::new(driver));
    let server = Server { driver: driver.clone(), tools: serde_json::from_str(TOOLS)?, behavior };
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    if let Ok(mut driver) = tokio::time::timeout(CLOSE_PATIENCE, driver.lock()).await {
        driver.close().await;
    }
    Ok(())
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
        let arguments = json!({&*call.name: call.arguments.unwrap_or_default()});
        let request: Request = match serde_json::from_value(arguments) {
            Ok(request) => request,
            Err(error) => {
                let text = ContentBlock::text(format!("nothing was done: {error}"));
                return Ok(CallToolResult::error(vec![text]).into());
            }
        };
        let is_picture = matches!(request, Request::Screenshot { .. });
        let reply = self.driver.lock().await.handle(request).await;
        let result = match reply.status {
            Status::Ok if is_picture => {
                CallToolResult::success(vec![ContentBlock::image(reply.text, "image/png")])
            }
            Status::Ok => CallToolResult::success(vec![ContentBlock::text(printable(&reply.text))]),
            _ => CallToolResult::error(vec![ContentBlock::text(printable(&reply.text))]),
        };
        Ok(result.into())
    }
}

//! The calls to a browser, and to the contexts that are made in it.

use std::path::PathBuf;

use ace_bridge::HostKind;
use ace_client::{Browser, Error, Options, Page, Settings};
use anyhow::Result;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{Call, Calls, Server, pages, parse};
use crate::commands::{BrowserArgs, address};
use crate::driver::{Reply, Setup};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Method {
    /// With the settings that differ from this one's.
    NewContext(Map<String, Value>),
    Open {
        url: Option<String>,
    },
    Attach {
        target_id: String,
    },
    Tabs {},
    SaveState {
        path: PathBuf,
    },
    Close {},
}

struct Context {
    server: Server,
    browser: Browser,
    endpoint: String,
    /// As the program has written them, and as the client has them.
    settings: (Map<String, Value>, Settings),
    /// The tabs to close at the end, since a browser that was attached to stays.
    opened: Option<Vec<String>>,
    /// Its pages and contexts, which end with it.
    tasks: JoinSet<()>,
}

/// Starts or attaches to the browser, and serves it until the `ending`.
pub(super) async fn start(server: Server, call: Call, ending: CancellationToken) {
    let launch = async {
        let setup: Setup = parse(call.params.clone())?;
        let options = setup.options()?;
        anyhow::Ok((setup.reach("a Python or Node program").await?, options))
    };
    let ((endpoint, host), options) = match ending.run_until_cancelled(launch).await {
        Some(Ok(started)) => started,
        Some(Err(error)) => return server.answer(call.id, Err(error)),
        None => return,
    };
    let settings = call.params.as_object().cloned().unwrap_or_default();
    match Context::enter(&server, &endpoint, settings, options).await {
        Ok(context) => {
            let calls = server.open_queue(call.id);
            let is_patched = host.as_ref().is_some_and(|host| host.kind() == HostKind::Patched);
            server.answer(call.id, Ok(Reply::new("", json!({"isPatched": is_patched}))));
            context.serve(calls, ending).await;
        }
        Err(error) => server.answer(call.id, Err(error)),
    }
    if let Some(host) = host {
        host.close().await;
    }
}

impl Context {
    async fn enter(
        server: &Server,
        endpoint: &str,
        settings: Map<String, Value>,
        options: Options,
    ) -> Result<Self> {
        let settings = (settings, options.settings.clone());
        let opened = (options.is_guest && !options.isolated).then(Vec::new);
        let browser = Browser::connect(endpoint, options).await?;
        let (server, endpoint) = (server.clone(), endpoint.to_owned());
        Ok(Self { server, browser, endpoint, settings, opened, tasks: JoinSet::new() })
    }

    fn serve(mut self, mut calls: Calls, ending: CancellationToken) -> BoxFuture<'static, ()> {
        async move {
            let mut closer = None;
            while let Some(Some(call)) = ending.run_until_cancelled(calls.next()).await {
                while self.tasks.try_join_next().is_some() {}
                match call.parse() {
                    Ok(Method::Close {}) => {
                        closer = Some(call.id);
                        break;
                    }
                    Ok(method) => {
                        let reply = self.answer(&call, method).await;
                        reply
                            .transpose()
                            .into_iter()
                            .for_each(|reply| self.server.answer(call.id, reply));
                    }
                    Err(error) => self.server.answer(call.id, Err(error.into())),
                }
            }
            self.tasks.shutdown().await;
            for tab in self.opened.iter().flatten() {
                _ = self
                    .browser
                    .session()
                    .send("Target.closeTarget", json!({"targetId": tab}))
                    .await;
            }
            closer.inspect(|&id| self.server.answer(id, Ok(Reply::new("", ()))));
        }
        .boxed()
    }

    /// `None` if a new page will answer, once it has loaded.
    async fn answer(&mut self, call: &Call, method: Method) -> Result<Option<Reply>> {
        Ok(Some(match method {
            Method::NewContext(own) => {
                if parse::<BrowserArgs>(own.clone().into())? != BrowserArgs::default() {
                    Err(Error::Invalid(
                        "a context cannot choose its browser; launch another".into(),
                    ))?;
                }
                let (mut settings, parent) = self.settings.clone();
                settings.extend(own);
                settings.insert("isolated".into(), true.into());
                let mut options = parse::<Setup>(settings.clone().into())?.options()?;
                options.settings.inherit_first_origin(&parent);
                let context = Self::enter(&self.server, &self.endpoint, settings, options).await?;
                let calls = self.server.open_queue(call.id);
                self.tasks.spawn(context.serve(calls, CancellationToken::new()));
                Reply::new("", ())
            }
            Method::Open { url } => {
                let url = url.as_deref().map(address).transpose()?;
                let page = self.browser.new_page().await?;
                self.opened.iter_mut().for_each(|tabs| tabs.push(page.target_id().to_owned()));
                self.adopt(call, page, url);
                return Ok(None);
            }
            Method::Attach { target_id } => {
                let page = self.browser.attach(&target_id).await?;
                self.adopt(call, page, None);
                return Ok(None);
            }
            Method::Tabs {} => Reply::new("", self.browser.pages().await?),
            Method::SaveState { path } => {
                self.browser.logins().await?.save(&path)?;
                Reply::saved(&path)
            }
            Method::Close {} => unreachable!("it ends the loop"),
        }))
    }

    fn adopt(&mut self, call: &Call, page: Page, url: Option<String>) {
        let calls = self.server.open_queue(call.id);
        self.tasks.spawn(pages::serve(page, url, call.cancelled.clone(), calls));
    }
}

//! Saved logins: a context's cookies and local storage, in Playwright's `storageState` format.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use url::Url;

use crate::cdp::Session;
use crate::context::Context;
use crate::text::{decode, quote, without_values};
use crate::{Error, Result};

/// What keeps a person signed in. Whoever has it can act in their name.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with cookies and origins")]
pub struct Logins {
    cookies: Vec<Cookie>,
    origins: Vec<Storage>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    url: Option<String>,
    domain: Option<String>,
    path: Option<String>,
    /// Unix time in seconds; -1 for a session cookie.
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<String>,
    /// The top-level site that it is kept for.
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Storage {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    #[serde(default, rename = "indexedDB", skip_serializing)]
    databases: Vec<Value>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

impl Logins {
    /// Reads a file from [`save`](Self::save), or from Playwright.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let invalid = |cause: String| Error::Invalid(format!("state {}: {cause}", path.display()));
        let bytes = fs::read(path).map_err(|error| invalid(error.to_string()))?;
        let text = decode(&bytes).map_err(|error| invalid(error.to_string()))?;
        let logins: Self = serde_json::from_str(&text).map_err(|error| {
            invalid(format!("{}; make it with `ace state`", without_values(&error.to_string())))
        })?;
        for Storage { origin, databases, .. } in &logins.origins {
            if web_origin(origin).is_none() {
                return Err(invalid(format!("{} is no http or https origin", quote(origin))));
            } else if !databases.is_empty() {
                return Err(invalid(
                    "IndexedDB cannot be restored; save without it, or use --profile".into(),
                ));
            }
        }
        Ok(logins)
    }

    /// Writes a file that only its owner can read. An older one stays until this one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || {
            let whole = std::path::absolute(path)?;
            let mut file = tempfile::NamedTempFile::new_in(whole.parent().unwrap_or(&whole))?;
            writeln!(file, "{:#}", json!(self))?;
            std::io::Result::Ok(file.persist(path)?)
        };
        write().map(drop).map_err(|error| {
            Error::Invalid(format!("cannot write {}: {}", path.display(), error.kind()))
        })
    }

    /// Of every cookie, and of the storage of the origins that the context has visited.
    pub(crate) async fn gather(context: &Context) -> Result<Self> {
        let mut cookies = context.send("Storage.getCookies", json!({})).await?["cookies"].take();
        for cookie in cookies.as_array_mut().into_iter().flatten() {
            let partition = cookie["partitionKey"].take();
            cookie["partitionKey"] = partition["topLevelSite"].clone();
            cookie["_crHasCrossSiteAncestor"] = partition["hasCrossSiteAncestor"].clone();
            if cookie["sameSite"].is_null() {
                cookie["sameSite"] = "Lax".into();
            }
        }
        let cookies = serde_json::from_value(cookies).map_err(|error| {
            Error::malformed("Storage.getCookies", without_values(&error.to_string()))
        })?;
        context.targets().await?.iter().for_each(|target| context.visited.note(&target.url));
        let script =
            "Object.keys(localStorage).map((name) => ({name, value: localStorage.getItem(name)}))";
        let visited = context.visited.0.borrow().clone();
        let errands: Vec<_> = visited.iter().map(|origin| (&**origin, script.to_owned())).collect();
        let origins = visited.iter().zip(run_errands(context, &errands).await?);
        let origins =
            origins.filter(|(_, items)| !items.is_empty()).map(|(origin, local_storage)| Storage {
                origin: origin.clone(),
                local_storage,
                databases: Vec::new(),
            });
        Ok(Self { cookies, origins: origins.collect() })
    }

    pub(crate) async fn restore(&self, context: &Context) -> Result<()> {
        let cookies: Vec<_> = self.cookies.iter().map(Cookie::for_browser).collect();
        if !cookies.is_empty() {
            let set = context.send("Storage.setCookies", json!({"cookies": cookies})).await;
            set.map_err(|error| {
                Error::Invalid(format!("the state's cookies were refused: {error}"))
            })?;
        }
        let errands = self.origins.iter().map(|Storage { origin, local_storage, .. }| {
            context.visited.note(origin);
            let store = "forEach(({name, value}) => localStorage.setItem(name, value))";
            (&**origin, format!("{}.{store}; []", json!(local_storage)))
        });
        run_errands(context, &errands.collect::<Vec<_>>()).await.map(drop)
    }
}

impl fmt::Debug for Logins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Logins({} cookies, {} origins)", self.cookies.len(), self.origins.len())
    }
}

impl Cookie {
    fn for_browser(&self) -> Value {
        let mut cookie = json!(self);
        if let Some(site) = &self.partition_key {
            let is_cross_site = self.has_cross_site_ancestor.unwrap_or(true);
            cookie["partitionKey"] =
                json!({"topLevelSite": site, "hasCrossSiteAncestor": is_cross_site});
        }
        cookie
    }
}

/// The origins whose storage may hold a login. A browser does not list them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Visited(tokio::sync::watch::Sender<BTreeSet<String>>);

impl Visited {
    pub fn note(&self, address: &str) {
        self.0.send_modify(|origins| origins.extend(web_origin(address)));
    }
}

fn web_origin(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

/// Runs each script at its origin, in a tab whose pages are empty and come from no server.
async fn run_errands(context: &Context, errands: &[(&str, String)]) -> Result<Vec<Vec<Item>>> {
    if errands.is_empty() {
        return Ok(Vec::new());
    }
    let tab = json!({"url": "about:blank", "background": true});
    let tab = context.send("Target.createTarget", tab).await?;
    let results = async {
        let session = context.session.attach(tab["targetId"].as_str().unwrap_or_default()).await?;
        let _server = serve_empty_pages(&session).await?;
        let mut results = Vec::new();
        for (origin, script) in errands {
            session.send("Page.navigate", json!({"url": origin})).await?;
            let script = json!({"expression": script, "returnByValue": true});
            let mut answer = session.send("Runtime.evaluate", script).await?;
            results.push(serde_json::from_value(answer["result"]["value"].take()).map_err(
                |_| Error::Invalid(format!("the storage of {} is blocked or full", quote(origin))),
            )?);
        }
        Ok(results)
    };
    let results = results.await;
    let mut events = context.session.events();
    context.session.send("Target.closeTarget", tab.clone()).await?;
    // Until it has gone, it would be listed as a tab.
    let gone = async {
        while events.next().await.is_some_and(|event| event.params["targetId"] != tab["targetId"]) {
        }
    };
    _ = tokio::time::timeout(std::time::Duration::from_secs(5), gone).await;
    results
}

async fn serve_empty_pages(tab: &Session) -> Result<JoinSet<()>> {
    let (mut events, session, mut task) = (tab.events(), tab.clone(), JoinSet::new());
    task.spawn(async move {
        while let Some(event) = events.next().await {
            if event.method == "Fetch.requestPaused" {
                let page = json!({
                    "requestId": event.params["requestId"], "responseCode": 200, "body": "",
                    "responseHeaders": [{"name": "Content-Type", "value": "text/html"}],
                });
                drop(session.send("Fetch.fulfillRequest", page));
            }
        }
    });
    tokio::try_join!(
        tab.send("Fetch.enable", json!({})),
        tab.send("Network.enable", json!({})),
        tab.send("Network.setBypassServiceWorker", json!({"bypass": true})),
    )?;
    Ok(task)
}

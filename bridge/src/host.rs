//! A browser, and whatever it takes to make it speak ACE.

use std::fmt;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ace_cdp::launch::{BrowserProcess, LaunchError, LaunchOptions};
use ace_cdp::{self as cdp, Link, Session};
use ace_core::wire::ChangesParams;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use url::Url;

use crate::Everyday;
use crate::proxy::Proxy;
use crate::tabs::{Scope, Tabs};
use crate::upstream::{Funnel, Upstream};

/// A patched browser answers the probe from its browser process, whatever the page is doing.
const PROBE_DEADLINE: Duration = Duration::from_secs(3);
const SHARING_DEADLINE: Duration = Duration::from_secs(60);

/// Why there is no endpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The browser did not start.
    #[error(transparent)]
    Launch(#[from] LaunchError),
    /// The browser did not answer.
    #[error(transparent)]
    Browser(#[from] ace_cdp::Error),
    /// The socket is a page's, or something else's.
    #[error("the socket gives no session on a browser ({0}); attach to the browser's own address")]
    NotABrowser(String),
    /// The browser that a person has open was not found, or they did not allow the connection.
    #[error("{0}")]
    Everyday(String),
    /// The proxy could not listen.
    #[error("cannot listen for clients: {0}")]
    Listen(io::Error),
    /// Other machines could reach the address, and nothing would keep them out.
    #[error("{0} is open to other machines, so it needs a token; set ACE_TOKEN, or use loopback")]
    TokenNeeded(SocketAddr),
}

/// What answers the three commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKind {
    /// The browser itself.
    Patched,
    /// The proxy, in this process.
    Bridge,
}

impl fmt::Display for HostKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Patched => "patched browser",
            Self::Bridge => "bridge",
        })
    }
}

/// A browser that speaks ACE, by itself or through the bridge.
///
/// A browser that this started ends with it, even if the program is killed. One that it attached
/// to is left running.
pub struct Host {
    kind: HostKind,
    endpoint: String,
    upstream: Upstream,
    browser: Session,
    /// Only for a stock browser.
    tabs: Option<Arc<Tabs>>,
    tasks: JoinSet<()>,
    process: Option<BrowserProcess>,
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("kind", &self.kind)
            .field("process", &self.process)
            .finish_non_exhaustive()
    }
}

impl Host {
    /// Starts a browser.
    pub async fn launch(options: &LaunchOptions) -> Result<Self, Error> {
        let process = BrowserProcess::launch(options).await?;
        let host = Self::attach(process.endpoint()).await?;
        if let Some(tabs) = &host.tabs {
            tabs.report_downloads(None).await;
        }
        Ok(Self { process: Some(process), ..host })
    }

    /// Uses the running browser at `http://HOST:PORT` or a browser-level `ws://` address. An
    /// `https://` or `wss://` one is taken to be [hosted](Self::attach_hosted).
    pub async fn attach(endpoint: &str) -> Result<Self, Error> {
        Self::reach(endpoint, false).await
    }

    /// The same over a single socket, however many clients there are, since a service gives each
    /// socket a new browser. The endpoint is then this program's own, also for a patched browser.
    pub async fn attach_hosted(endpoint: &str) -> Result<Self, Error> {
        Self::reach(endpoint, true).await
    }

    async fn reach(endpoint: &str, is_hosted: bool) -> Result<Self, Error> {
        let endpoint = cdp::socket_url(endpoint).await?;
        let link = Link::connect(&endpoint).await?;
        let url = Url::parse(&endpoint).expect("a socket has just opened at this address");
        let is_funnelled = is_hosted || url.scheme() == "wss";
        Self::over(link, url, is_funnelled, None).await
    }

    /// Waits for the person's consent, which one socket needs only once.
    #[doc(hidden)]
    pub async fn borrow(everyday: &Everyday) -> Result<Self, Error> {
        let url = everyday.find()?;
        Self::over(Everyday::ask(&url).await?, url, true, Some(everyday)).await
    }

    async fn over(
        mut link: Link,
        url: Url,
        is_funnelled: bool,
        everyday: Option<&Everyday>,
    ) -> Result<Self, Error> {
        let mut funnel = None;
        if is_funnelled {
            let shared = funnel.insert(Funnel::over(link)).open(None);
            let shared = tokio::time::timeout(SHARING_DEADLINE, shared).await;
            link =
                shared.unwrap_or_else(|late| Err(late.to_string())).map_err(Error::NotABrowser)?;
        }
        let browser = Session::over(link);
        let (kind, scope) = match everyday {
            Some(everyday) => (HostKind::Bridge, Scope::Named(everyday.chosen(&browser).await?)),
            None => (detect(&browser).await?, Scope::All),
        };
        let mut host = Self {
            kind,
            endpoint: url.to_string(),
            upstream: Upstream { url, funnel },
            browser,
            tabs: None,
            tasks: JoinSet::new(),
            process: None,
        };
        if kind == HostKind::Bridge {
            let (tabs, watching) = Tabs::watch(&host.browser, scope).await?;
            host.tabs = Some(tabs);
            host.tasks.spawn(watching);
        }
        if kind == HostKind::Bridge || host.upstream.funnel.is_some() {
            host.listen().await?;
        }
        Ok(host)
    }

    /// Other users of this machine must not get past a service's own token by way of this port.
    async fn listen(&mut self) -> Result<(), Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::Listen)?;
        let address = listener.local_addr().map_err(Error::Listen)?;
        self.endpoint = format!("ws://{address}{}", self.upstream.url.path());
        let token = self.upstream.funnel.as_ref().map(|_| new_token()).transpose()?;
        self.endpoint.extend(token.iter().map(|token| format!("?token={token}")));
        self.serve(listener, token.as_deref())
    }

    /// The browser-level `ws://` address that speaks ACE.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// What answers the three commands.
    pub fn kind(&self) -> HostKind {
        self.kind
    }

    /// The browser's program, if this started it.
    pub fn executable(&self) -> Option<&Path> {
        self.process.as_ref().map(BrowserProcess::executable)
    }

    /// Also takes clients from `listener`, for as long as this lives. They must give the `token`
    /// if there is one, and any address but loopback needs one.
    pub fn serve(&mut self, listener: TcpListener, token: Option<&str>) -> Result<(), Error> {
        let address = listener.local_addr().map_err(Error::Listen)?;
        Self::check_address(address, token)?;
        self.tasks
            .spawn(Proxy::new(self.upstream.clone(), token, self.tabs.clone()).serve(listener));
        Ok(())
    }

    /// Whether [`serve`](Self::serve) would take this address and token.
    pub fn check_address(address: SocketAddr, token: Option<&str>) -> Result<(), Error> {
        if token.is_none_or(str::is_empty) && !address.ip().is_loopback() {
            return Err(Error::TokenNeeded(address));
        }
        Ok(())
    }

    /// Waits until the browser has ended, or the connection to it is lost.
    pub async fn ended(&self) {
        let mut events = self.browser.events();
        while events.next().await.is_some() {}
    }

    /// Drops the clients, and returns once nothing is left of a browser that this started.
    pub async fn close(mut self) {
        self.tasks.shutdown().await;
        if let Some(process) = self.process {
            process.close().await;
        }
    }
}

fn new_token() -> Result<String, Error> {
    let half =
        || getrandom::u64().map_err(|error| Error::Listen(io::Error::other(error.to_string())));
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

/// Tries a harmless command on a tab, since the version does not tell.
async fn detect(browser: &Session) -> ace_cdp::Result<HostKind> {
    let targets = browser.send("Target.getTargets", json!({"filter": [{"type": "page"}]})).await?;
    if let Some(tab) = targets["targetInfos"][0]["targetId"].as_str()
        && let Ok(kind) = probe(browser, tab).await
    {
        return Ok(kind);
    }
    let tab = browser.send("Target.createTarget", json!({"url": "about:blank"})).await?;
    let kind = probe(browser, tab["targetId"].as_str().unwrap_or_default()).await;
    browser.send("Target.closeTarget", tab).await?;
    kind
}

async fn probe(browser: &Session, tab: &str) -> ace_cdp::Result<HostKind> {
    let session = browser.attach(tab).await?;
    let answer = session.with_deadline(PROBE_DEADLINE).execute(&ChangesParams::default()).await;
    browser.send("Target.detachFromTarget", json!({"sessionId": session.id()})).await?;
    Ok(if answer.is_ok() { HostKind::Patched } else { HostKind::Bridge })
}

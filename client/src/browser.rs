//! A connection to a host, and the tabs in it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::watch;

use crate::cdp::Session;
use crate::context::Context;
use crate::downloads::Downloads;
use crate::ids::Numbering;
use crate::policy::{Guard, Warden};
use crate::secrets::Secrets;
use crate::settings::{Outfitter, Viewports};
use crate::text::{clip, escape, quote};
use crate::trace::Trace;
use crate::{Error, Logins, NamedSecrets, Page, Policy, Result, Settings, address};

/// How a [`Browser`] and its pages behave.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Works in a context of its own, with its own tabs, cookies and storage, which ends with the
    /// connection. Agents that work side by side connect once each.
    pub isolated: bool,
    /// What the agent may see and do.
    pub policy: Policy,
    /// Where downloads go. Without it they are denied.
    pub download_folder: Option<PathBuf>,
    /// Where uploads may come from.
    pub upload_folders: Vec<PathBuf>,
    /// The most tokens in a view, for calls that name no budget. Without it nothing is cut.
    pub budget: Option<usize>,
    /// A command that turns a PDF on its standard input into text, with a form feed after each page:
    /// `ace pdf-text`, or `pdftotext - -`. With it, a PDF that is opened is read like a page.
    pub pdf_reader: Vec<std::ffi::OsString>,
    /// What a step can write by name. With any, scripts are forbidden.
    pub secrets: NamedSecrets,
    /// Others use the browser too. Their downloads are left alone and, without a folder, so is the
    /// browser's setting for downloads.
    pub is_guest: bool,
    /// The most pixels on a side of a picture. A larger one is scaled down, and then cut.
    pub picture_side: Option<u32>,
    /// The size, language, proxy and so on.
    pub settings: Settings,
    /// The cookies and storage to start with. A guest needs `isolated` for them.
    pub logins: Option<Logins>,
    /// Where to record every step, with its receipt and a picture.
    pub trace_folder: Option<PathBuf>,
}

impl Options {
    fn check_for_shared_tabs(&self) -> Result<()> {
        let Settings { viewport, locale, timezone, user_agent, proxy, headers, .. } =
            &self.settings;
        let has_settings = [locale, timezone, user_agent, proxy].iter().any(|own| own.is_some());
        let unfit = [
            ("a context of its own", self.isolated),
            ("saved logins", self.logins.is_some()),
            ("a folder", self.download_folder.is_some() || !self.upload_folders.is_empty()),
            (
                "a size, language, zone, agent, proxy or header",
                has_settings || viewport.is_some() || !headers.is_empty(),
            ),
        ];
        match unfit.iter().find(|(_, is_asked)| *is_asked) {
            Some((what, _)) => {
                Err(Error::Invalid(format!("a shared tab cannot be given {what}; leave that out")))
            }
            None => Ok(()),
        }
    }
}

/// A host of the protocol: a patched browser, or the bridge. Clones share one connection.
#[derive(Clone, Debug)]
pub struct Browser(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub options: Options,
    pub downloads: Downloads,
    pub warden: Warden,
    pub secrets: Secrets,
    pub numbering: Numbering,
    pub outfitter: Outfitter,
    pub trace: Option<Trace>,
    pub context: Context,
    /// Its tabs are lent by a person.
    pub is_shared: bool,
    viewports: Viewports,
    upload_folders: watch::Sender<Vec<PathBuf>>,
}

/// A tab.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageInfo {
    /// What [`Browser::attach`] takes.
    pub target_id: String,
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
    #[serde(default, skip_serializing)]
    pub(crate) browser_context_id: Option<String>,
    #[serde(default, skip_serializing)]
    pub(crate) opener_id: Option<String>,
    #[serde(rename = "type", skip_serializing)]
    kind: String,
}

impl Browser {
    /// Connects to `http://HOST:PORT` or a browser-level `ws://` address, or to their secure forms.
    ///
    /// `shared` stands for the tabs that a person has shared through the extension. With
    /// `shared:NAME` they are shown that name.
    pub async fn connect(endpoint: &str, mut options: Options) -> Result<Self> {
        let is_shared = ace_cdp::sharing::session_of(endpoint).is_some();
        if is_shared {
            options.check_for_shared_tabs()?;
            options.is_guest = true;
        }
        let (settings, is_guest) = (&options.settings, options.is_guest && !options.isolated);
        settings.check()?;
        if is_guest && options.logins.is_some() {
            let cause =
                "a state would replace the logins of the browser's other users; add --isolated";
            return Err(Error::Invalid(cause.into()));
        }
        let session = Session::connect(endpoint).await?;
        let context = Context::enter(session, options.isolated, settings.parsed_proxy()?).await?;
        if let Some(logins) = &options.logins {
            logins.restore(&context).await?;
        }
        Ok(Self(Arc::new(Shared {
            trace: options.trace_folder.as_deref().map(Trace::open).transpose()?,
            outfitter: Outfitter::start(settings, &context, is_guest).await?,
            viewports: Viewports::new(settings.viewport, options.is_guest),
            downloads: Downloads::start(&context, options.download_folder.as_deref(), is_guest)
                .await?,
            warden: Warden::start(&options.policy, &context).await?,
            numbering: Numbering::default(),
            secrets: Secrets::default(),
            upload_folders: watch::Sender::new(options.upload_folders.clone()),
            context,
            is_shared,
            options,
        })))
    }

    /// Every cookie, and the local storage of the sites that this connection has been at. Any
    /// policy forbids it.
    pub async fn logins(&self) -> Result<Logins> {
        self.0.options.policy.check_export()?;
        Logins::gather(&self.0.context).await
    }

    /// Adds a folder to [`Options::upload_folders`].
    pub fn allow_uploads(&self, folder: impl Into<PathBuf>) {
        self.0.upload_folders.send_modify(|folders| folders.push(folder.into()));
    }

    /// Sets [`Options::download_folder`], for the downloads that begin from now on.
    pub async fn allow_downloads(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.0.downloads.direct(Some(folder.as_ref())).await
    }

    pub(crate) fn upload_folders(&self) -> Vec<PathBuf> {
        self.0.upload_folders.borrow().clone()
    }

    /// Takes the place of an earlier connection: its ids are refused here, and not given again.
    /// Call it before the first read.
    pub fn succeed(&self, earlier: &Self) {
        self.0.numbering.follow(&earlier.0.numbering);
    }

    /// For any other browser-level CDP command. The policy does not bind it.
    pub fn session(&self) -> &Session {
        &self.0.context.session
    }

    /// The open tabs.
    pub async fn pages(&self) -> Result<Vec<PageInfo>> {
        Ok(self.targets().await?.into_iter().filter(PageInfo::is_tab).collect())
    }

    /// Opens a blank tab.
    pub async fn new_page(&self) -> Result<Page> {
        let made =
            self.0.context.send("Target.createTarget", json!({"url": "about:blank"})).await?;
        let page = self.page(made["targetId"].as_str().unwrap_or_default(), None, true).await;
        page.inspect_err(|_| drop(self.session().send("Target.closeTarget", made)))
    }

    /// Opens a tab at `url`, and waits until it is ready.
    pub async fn open(&self, url: &str) -> Result<Page> {
        let mut page = self.new_page().await?;
        if let Err(error) = page.navigate(url).await {
            _ = page.close().await;
            return Err(error);
        }
        Ok(page)
    }

    /// Attaches to a tab, or to a frame that could not be inlined, by its target id or the start of it.
    pub async fn attach(&self, target_id: &str) -> Result<Page> {
        let mut targets = self.targets().await?;
        targets.retain(|target| target.target_id.starts_with(&target_id.to_uppercase()));
        match &targets[..] {
            [only] => self.page(&only.target_id, only.opener_id.clone(), self.is_own(only)).await,
            [] => Err(self.why_withdrawn(target_id).await.unwrap_or_else(|| {
                Error::NotFound(format!("no tab has the id {}; list the tabs", quote(target_id)))
            })),
            _ => Err(Error::Ambiguous(format!(
                "several ids begin with {}; give more of it",
                quote(target_id)
            ))),
        }
    }

    /// For a tab that was shared, and is no longer to be had.
    pub(crate) async fn why_withdrawn(&self, target_id: &str) -> Option<Error> {
        let params = self.0.is_shared.then(|| json!({"targetId": target_id}))?;
        let answer = self.session().send("Target.getTargetInfo", params).await;
        answer.err().filter(|error| matches!(error, Error::Forbidden(_)))
    }

    /// Whether nobody else has a use for the tab's size.
    fn is_own(&self, tab: &PageInfo) -> bool {
        let Shared { options, context, .. } = &*self.0;
        let is_unused = !options.is_guest && tab.url == "about:blank";
        let is_popup = tab.opener_id.as_ref().is_some_and(|opener| context.tabs.has(opener));
        tab.is_tab() && (options.isolated || is_unused || is_popup)
    }

    async fn page(&self, target_id: &str, opener: Option<String>, is_own: bool) -> Result<Page> {
        let session = self.session().attach(target_id).await?;
        self.0.context.tabs.add(target_id);
        self.0.outfitter.claim(target_id).await?;
        let sizing = self.0.viewports.size(&session, target_id, is_own).await;
        let guard =
            Guard::start(&self.0.options.policy, self.session(), &session, target_id, true).await?;
        Ok(Page::new(self.clone(), target_id, session, guard, sizing, opener))
    }

    /// The tabs and frames of this context.
    async fn targets(&self) -> Result<Vec<PageInfo>> {
        let mut targets = self.0.context.targets().await?;
        for target in &mut targets {
            // A page without a title is listed by its address.
            for text in [&mut target.title, &mut target.url] {
                address::strip(text);
                self.0.secrets.lock().filter_address(text);
            }
            self.0.options.policy.censor_tab(target);
        }
        Ok(targets)
    }
}

/// Enough of a target id to attach by.
pub(crate) fn short_id(target_id: &str) -> String {
    escape(target_id.get(..8).unwrap_or(target_id))
}

impl PageInfo {
    pub(crate) fn is_tab(&self) -> bool {
        self.kind == "page"
    }
}

impl fmt::Display for PageInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = escape(&clip(&self.url, 200));
        write!(f, "{} {} {url}", short_id(&self.target_id), quote(&self.title))
    }
}

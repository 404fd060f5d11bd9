//! The browser that a person has open, reached through its own switch for remote debugging.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ace_cdp::{Link, Session, profiles};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite;
use url::Url;

use crate::{Error, text};

const SWITCH: &str = "chrome://inspect/#remote-debugging";
/// Of the tabs that fit, so many are listed.
const LISTED: usize = 5;

/// Which running browser, and what in it.
#[derive(Clone, Debug)]
pub struct Everyday {
    /// One that [`Everyday::is_named`].
    pub name: String,
    /// Its user data folder, if that is not a usual one.
    pub profile: Option<PathBuf>,
    /// Without it, a client has only the tabs that it opens.
    pub choice: Option<Choice>,
}

/// Each by a part of a tab's title or address.
#[derive(Clone, Debug)]
pub enum Choice {
    /// The one tab that has it.
    Tab(String),
    /// All tabs of the one window that has such a tab.
    Window(String),
}

impl Everyday {
    /// Whether a browser goes by this name.
    pub fn is_named(name: &str) -> bool {
        profiles::everyday().any(|(own, _)| own == name)
    }

    /// The socket's address, once it is sure to be the browser's.
    pub fn find(&self) -> Result<Url, Error> {
        // People call Chromium by this name too.
        let is_meant =
            |name: &str| name == self.name || (name, &*self.name) == ("chromium", "chrome");
        let usual =
            profiles::everyday().filter(|(name, _)| is_meant(name)).map(|(_, folder)| folder);
        let folders = self.profile.clone().map_or_else(|| usual.collect(), |own| vec![own]);
        let (mut found, mut impostor) = (Vec::new(), None);
        for folder in folders {
            match listening(&folder) {
                Some(Ok(url)) => found.push((folder, url)),
                Some(Err(cause)) => impostor = Some(cause),
                None => {}
            }
        }
        let name = &self.name;
        match &found[..] {
            [(_, url)] => Ok(url.clone()),
            [] => Err(Error::Everyday(impostor.unwrap_or(format!(
                "no running {name} has remote debugging on; switch it on at {SWITCH}, \
                 and name an unusual folder with --profile"
            )))),
            _ => {
                let folders: Vec<_> = found.iter().map(|(folder, _)| folder).collect();
                Err(Error::Everyday(format!(
                    "several browsers are running; name one with --profile: {folders:?}"
                )))
            }
        }
    }

    /// The browser asks the person, who may take any time.
    pub(crate) async fn ask(url: &Url) -> Result<Link, Error> {
        Link::open(url).await.map_err(|error| {
            Error::Everyday(match error {
                tungstenite::Error::Http(answer) if answer.status() == 403 => {
                    "the person has not allowed the connection; ask them before you try again"
                        .into()
                }
                error => {
                    format!("the browser did not take the connection ({error}); check {SWITCH}")
                }
            })
        })
    }

    /// The target ids of the tabs that the user has named.
    pub(crate) async fn chosen(&self, browser: &Session) -> Result<Vec<String>, Error> {
        let Some(choice @ (Choice::Tab(words) | Choice::Window(words))) = &self.choice else {
            return Ok(Vec::new());
        };
        let all = browser.send("Target.getTargets", json!({"filter": [{"type": "page"}]})).await?;
        let mut tabs = Vec::new();
        for tab in all["targetInfos"].as_array().into_iter().flatten() {
            let window = browser
                .send("Browser.getWindowForTarget", json!({"targetId": tab["targetId"]}))
                .await;
            // The browser's own panels are pages in no window.
            tabs.extend(window.ok().map(|window| (tab, window["windowId"].to_string())));
        }
        let fits = |tab: &Value| {
            ["title", "url"]
                .iter()
                .any(|field| text(&tab[field]).to_lowercase().contains(&words.to_lowercase()))
        };
        let unit = |(tab, window): &(&Value, String)| match choice {
            Choice::Tab(_) => text(&tab["targetId"]).to_owned(),
            Choice::Window(_) => window.clone(),
        };
        let fitting: Vec<_> = tabs.iter().filter(|(tab, _)| fits(tab)).collect();
        let units: BTreeSet<_> = fitting.iter().map(|own| unit(own)).collect();
        let refusal = match units.len() {
            0 => ace_cdp::Error::NotFound(format!("no tab has {words:?} in its title or address")),
            1 => {
                let chosen = tabs.iter().filter(|own| units.contains(&unit(own)));
                return Ok(chosen.map(|(tab, _)| text(&tab["targetId"]).to_owned()).collect());
            }
            count => {
                let titles: Vec<_> =
                    fitting.iter().take(LISTED).map(|(tab, _)| text(&tab["title"])).collect();
                let kind = if matches!(choice, Choice::Tab(_)) { "tabs" } else { "windows" };
                ace_cdp::Error::Ambiguous(format!(
                    "{words:?} fits {count} {kind}: {titles:?}; give more of one's title or address"
                ))
            }
        };
        Err(refusal.into())
    }
}

/// `None` if nothing listens. The file outlasts the browser, and anything may have its port by now.
fn listening(folder: &Path) -> Option<Result<Url, String>> {
    let file = std::fs::read_to_string(folder.join("DevToolsActivePort")).ok()?;
    let (port, path) = file.trim().split_once('\n')?;
    let port: u16 = port.trim().parse().ok()?;
    let is_on_port = |own: &listeners::Listener| {
        (own.socket.port(), own.state) == (port, listeners::SocketState::Listen)
    };
    let listeners: Vec<_> = listeners::get_all().ok()?.into_iter().filter(is_on_port).collect();
    let is_browsers = |own: &&listeners::Listener| {
        own.socket.ip().is_loopback() && holds_profile(&own.process, folder)
    };
    match listeners.iter().find(is_browsers) {
        Some(own) => Some(Ok(Url::parse(&format!("ws://{}/", own.socket)).ok()?.join(Some(path).filter(|own| own.starts_with("/devtools/"))?).ok()?)),
        None => listeners.first().map(|other| {
            let (name, folder) = (&other.process.name, folder.display());
            Err(format!("port {port} belongs to {name:?}, and not to the browser of {folder}; start that, and switch on {SWITCH}"))
        }),
    }
}

/// The lock is a link to `HOST-PID`.
#[cfg(unix)]
fn holds_profile(process: &listeners::Process, folder: &Path) -> bool {
    let lock = std::fs::read_link(folder.join("SingletonLock")).unwrap_or_default();
    lock.to_string_lossy().ends_with(&format!("-{}", process.pid))
}

/// The lock names no process here, but the folder names the program that last had it.
#[cfg(windows)]
fn holds_profile(process: &listeners::Process, folder: &Path) -> bool {
    let named = std::fs::read(folder.join("Last Browser")).unwrap_or_default();
    let units: Vec<_> =
        named.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
    folder.join("lockfile").exists()
        && String::from_utf16_lossy(&units).eq_ignore_ascii_case(&process.path)
}

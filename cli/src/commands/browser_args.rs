//! The flags that choose a browser.

use std::path::PathBuf;

use ace_bridge::{Choice, Everyday, Host};
use ace_client::Error;
use ace_client::launch::LaunchOptions;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BrowserArgs {
    /// The browser to start [default: ACE_BROWSER, or one that is installed]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["attach", "shared"])]
    pub browser: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub running: Running,
    /// Show the browser's window
    #[arg(long, conflicts_with_all = ["attach", "shared"])]
    pub headed: bool,
    /// Use and keep this profile folder [default: a throwaway one]
    #[arg(long, value_name = "DIR", conflicts_with = "shared")]
    pub profile: Option<PathBuf>,
    /// Start the browser with this flag too; may be repeated
    #[arg(long = "browser-arg", value_name = "FLAG", allow_hyphen_values = true, conflicts_with_all = ["attach", "shared"])]
    pub browser_args: Vec<String>,
}

/// These may also come before the command.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Running {
    /// Use the tabs that a person has shared through the extension
    #[arg(long, conflicts_with = "attach")]
    pub shared: bool,
    /// Use the running browser at this http(s):// or ws(s):// address; or chrome or edge, by consent
    #[arg(long, value_name = "URL")]
    pub attach: Option<String>,
    /// With --attach chrome: work in the one tab that has this in its title or address
    #[arg(long, value_name = "TEXT", requires = "attach", conflicts_with = "window")]
    pub tab: Option<String>,
    /// Or in all the tabs of the one window that has such a tab
    #[arg(long, value_name = "TEXT", requires = "attach")]
    pub window: Option<String>,
}

impl BrowserArgs {
    pub fn launch_options(&self) -> LaunchOptions {
        let mut options = LaunchOptions::default();
        options.browser = self.browser.clone();
        options.headed = self.headed;
        options.profile = self.profile.clone();
        options.args = self.browser_args.clone();
        options
    }

    /// With the flags from before the command, unless it has its own.
    pub fn after(self, lead: &Running) -> Self {
        if self.running == Running::default() {
            Self { running: lead.clone(), ..self }
        } else {
            self
        }
    }

    pub fn is_shared(&self) -> bool {
        self.running.shared || self.running.attach.as_deref() == Some("shared")
    }

    /// Whether the browser stays when the session ends.
    pub fn is_guest(&self) -> bool {
        self.running.shared || self.running.attach.is_some()
    }

    pub fn everyday(&self) -> Option<Everyday> {
        let Running { attach, tab, window, .. } = self.running.clone();
        let choice = tab.map(Choice::Tab).or(window.map(Choice::Window));
        let name =
            attach.map(|name| name.to_lowercase()).filter(|name| Everyday::is_named(name))?;
        Some(Everyday { name, profile: self.profile.clone(), choice })
    }

    /// What the parser cannot tell, and what a package's call has not been through it for.
    pub fn check(&self) -> Result<(), Error> {
        let (is_everyday, Running { tab, window, .. }) = (self.everyday().is_some(), &self.running);
        let starts = self.browser.is_some() || self.headed || !self.browser_args.is_empty();
        let cause = if self.is_guest() && (starts || self.profile.is_some() && !is_everyday) {
            "a running browser takes no browser, headed, profile or flags"
        } else if tab.iter().chain(window).count() > usize::from(is_everyday) {
            "one of --tab and --window goes with --attach chrome or edge; elsewhere, switch to a tab"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(cause.into()))
    }

    /// Tells the user, if they are about to be kept waiting for a person.
    pub fn note_wait(&self) -> anyhow::Result<()> {
        if let Some(everyday) = self.everyday() {
            everyday.find()?;
            eprintln!(
                "note: the browser is asking the person to allow this; waiting for their answer"
            );
        }
        Ok(())
    }

    pub async fn host(&self) -> anyhow::Result<Host> {
        self.check()?;
        self.note_wait()?;
        let host = match (self.everyday(), &self.running.attach) {
            _ if self.is_shared() => Err(Error::Forbidden(
                "a shared tab takes no raw CDP; use the commands, MCP or a client".into(),
            ))?,
            (Some(everyday), _) => Host::borrow(&everyday).await,
            (None, Some(endpoint)) => Host::attach_hosted(endpoint).await,
            (None, None) => Host::launch(&self.launch_options()).await,
        };
        host.map_err(|error| match error {
            ace_bridge::Error::Browser(choice @ (Error::NotFound(_) | Error::Ambiguous(_))) => {
                choice.into()
            }
            error => error.into(),
        })
    }
}

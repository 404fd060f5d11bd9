//! The flags that choose a browser.

use std::path::PathBuf;

use ace_bridge::Host;
use ace_client::launch::LaunchOptions;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BrowserArgs {
    /// The browser to start [default: ACE_BROWSER, or one that is installed]
    #[arg(long, value_name = "PATH")]
    pub browser: Option<PathBuf>,
    /// Use the running browser at this http(s):// or ws(s):// address, and leave it running
    #[arg(long, value_name = "URL", conflicts_with_all = ["browser", "headed", "profile", "browser_args"])]
    pub attach: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    pub headed: bool,
    /// Use and keep this profile folder [default: a throwaway one]
    #[arg(long, value_name = "DIR")]
    pub profile: Option<PathBuf>,
    /// Start the browser with this flag too; may be repeated
    #[arg(long = "browser-arg", value_name = "FLAG", allow_hyphen_values = true)]
    pub browser_args: Vec<String>,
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

    pub async fn host(&self) -> Result<Host, ace_bridge::Error> {
        match &self.attach {
            Some(endpoint) => Host::attach_hosted(endpoint).await,
            None => Host::launch(&self.launch_options()).await,
        }
    }
}

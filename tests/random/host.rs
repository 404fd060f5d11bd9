//! A host to drive.

use std::path::PathBuf;

use ace_client::cdp::Session;
use ace_client::launch::LaunchOptions;
use ace_tests::TestHost;

use crate::fault::Fault;

pub struct Host {
    pub name: String,
    pub endpoint: String,
    /// How it was started, unless it was already running.
    pub started: Option<(LaunchOptions, TestHost)>,
}

impl Host {
    pub async fn launch(browser: Option<PathBuf>) -> Self {
        let mut options = LaunchOptions::default();
        options.browser = browser;
        // Cross-site frames get their own process, and a key scrolls at once on every host.
        // Drawing without an emulated GPU is cheaper.
        let flags = ["--site-per-process", "--disable-smooth-scrolling", "--disable-gpu"];
        options.args = flags.map(String::from).into();
        let host = TestHost::launch(&options).await;
        let name = format!("{:?}", host.kind().unwrap()).to_lowercase();
        Self { name, endpoint: host.endpoint().into(), started: Some((options, host)) }
    }

    pub fn running(endpoint: String) -> Self {
        Self { name: endpoint.clone(), endpoint, started: None }
    }

    pub async fn connect(&self) -> Result<Session, Fault> {
        Ok(Session::connect(&self.endpoint).await?)
    }
}

use ace_bridge::{Host, HostKind};
use ace_client::cdp::Session;
use ace_client::launch::LaunchOptions;

/// The browser under test. One that was started for the test ends when this is dropped.
pub struct TestHost {
    endpoint: String,
    started: Option<Host>,
}

impl TestHost {
    /// Takes `ACE_ENDPOINT`, or starts a browser.
    pub async fn start() -> Self {
        match std::env::var("ACE_ENDPOINT") {
            Ok(endpoint) => Self { endpoint, started: None },
            Err(_) => Self::launch(&LaunchOptions::default()).await,
        }
    }

    /// Starts a browser of the test's own, whatever `ACE_ENDPOINT` says.
    pub async fn launch(options: &LaunchOptions) -> Self {
        let mut options = options.clone();
        // Real pages name hosts on the internet, which no test may depend on.
        let rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
        options.args.push(format!("--host-resolver-rules={rules}"));
        let host = Host::launch(&options).await.unwrap_or_else(|error| panic!("{error}"));
        Self { endpoint: host.endpoint().to_owned(), started: Some(host) }
    }

    /// Where it answers the three commands.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// What answers them, if the test started it.
    pub fn kind(&self) -> Option<HostKind> {
        self.started.as_ref().map(Host::kind)
    }

    /// A new socket to it.
    pub async fn connect(&self) -> Session {
        Session::connect(&self.endpoint).await.unwrap()
    }
}

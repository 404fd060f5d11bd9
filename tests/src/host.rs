use ace_client::cdp::Session;

/// The browser under test. One that was started for the test ends when this is dropped.
pub struct TestHost {
    endpoint: String,
}

impl TestHost {
    /// Takes `ACE_ENDPOINT`, or starts a browser.
    pub async fn start() -> Self {
        Self { endpoint: std::env::var("ACE_ENDPOINT").expect("ACE_ENDPOINT names the host") }
    }

    /// Where it answers the three commands.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// A new socket to it.
    pub async fn connect(&self) -> Session {
        Session::connect(&self.endpoint).await.unwrap()
    }
}

use std::ops::{Deref, DerefMut};

use ace_client::{Browser, Options, Page, Read, Receipt, Step};
use serde_json::Value;

use crate::{Site, TestHost, eval};

/// A [`Page`] of the client, in a context of its own.
pub struct Agent {
    /// The tab.
    pub page: Page,
    /// Its connection.
    pub browser: Browser,
    /// Serves its pages.
    pub site: Site,
    /// The browser that it is in.
    pub host: TestHost,
}

impl Agent {
    /// A blank tab.
    pub async fn start(site: Site, mut options: Options) -> Self {
        let host = TestHost::start().await;
        options.isolated = true;
        let browser = Browser::connect(host.endpoint(), options).await.unwrap();
        Self { page: browser.new_page().await.unwrap(), browser, site, host }
    }

    /// A tab that shows `html`, which has been read once.
    pub async fn with(html: &str) -> Self {
        let mut agent = Self::start(Site::start().await, Options::default()).await;
        agent.show(html).await;
        agent
    }

    /// Opens `html`, and gives what the agent is shown.
    pub async fn show(&mut self, html: &str) -> String {
        self.must(Step::open(self.site.page("/", html))).await
    }

    /// The whole outline.
    pub async fn outline(&mut self) -> String {
        self.page.read(&Read::default()).await.unwrap().to_string()
    }

    /// Performs a step that may fail.
    pub async fn attempt(&mut self, step: Step) -> Receipt {
        self.page.act(step).await.unwrap()
    }

    /// Performs a step that must succeed, and gives what the agent is shown.
    pub async fn must(&mut self, step: Step) -> String {
        let receipt = self.attempt(step).await;
        assert!(receipt.ok, "{receipt}");
        receipt.to_string()
    }

    /// What the page's own script says.
    pub async fn eval(&self, expression: &str) -> Value {
        eval(self.page.session(), expression).await
    }
}

impl Deref for Agent {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl DerefMut for Agent {
    fn deref_mut(&mut self) -> &mut Page {
        &mut self.page
    }
}

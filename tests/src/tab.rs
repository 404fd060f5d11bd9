use ace_client::cdp::Session;
use ace_client::wire::{
    ActionParams, ActionResult, ChangesParams, Effect, Node, PageContent, ReadParams,
};
use serde_json::{Value, json};

use crate::{Site, TestHost};

/// A 1280×720 tab in a context of its own, driven as a raw CDP client drives it.
pub struct Tab {
    /// The tab's session.
    pub session: Session,
    /// The socket's root session.
    pub browser: Session,
    /// The tab's target.
    pub target_id: String,
    /// Serves the tab's pages.
    pub site: Site,
    /// The browser that it is in.
    pub host: TestHost,
}

impl Tab {
    /// A tab that shows `about:blank`.
    pub async fn blank() -> Self {
        Self::on(TestHost::start().await).await
    }

    /// A tab of `host` that shows `about:blank`.
    pub async fn on(host: TestHost) -> Self {
        let browser = host.connect().await;
        let context = browser.send("Target.createBrowserContext", json!({"disposeOnDetach": true}));
        let context = &context.await.unwrap()["browserContextId"];
        let params = json!({"url": "about:blank", "browserContextId": context, "width": 1280, "height": 720});
        let target = browser.send("Target.createTarget", params).await.unwrap();
        let target_id = target["targetId"].as_str().unwrap().to_owned();
        let session = browser.attach(&target_id).await.unwrap();
        Self { session, browser, target_id, site: Site::start().await, host }
    }

    /// A tab that shows `html`, ready.
    pub async fn with(html: &str) -> Self {
        let tab = Self::blank().await;
        tab.goto(&tab.site.page("/", html)).await;
        tab
    }

    /// Navigates, and reads the page once it is ready.
    pub async fn goto(&self, url: &str) -> PageContent {
        self.session.send("Page.navigate", json!({"url": url})).await.unwrap();
        self.read().await
    }

    /// Reads the page once it is ready.
    pub async fn read(&self) -> PageContent {
        let mut params = ReadParams::default();
        params.wait_for_ready_ms = Some(20_000);
        let page = self.session.execute(&params).await.unwrap();
        assert!(page.ready, "{} did not become ready; fault: {:?}", page.url, page.fault);
        page
    }

    /// The first node with exactly this name; one that offers an action comes first.
    pub async fn node(&self, name: &str) -> Node {
        let tree = self.read().await.content;
        let named = tree.descendants().filter(|node| node.name() == name);
        let best = named.min_by_key(|node| node.actions.is_empty());
        best.unwrap_or_else(|| panic!("no node is named {name:?} in {}", json!(tree))).clone()
    }

    /// Performs an action, and gives its answer and its settled effects.
    pub async fn act(&self, action: &ActionParams) -> (ActionResult, Vec<Effect>) {
        let result = self.session.execute(action).await.unwrap();
        let mut wait = ChangesParams::default();
        wait.wait_ms = Some(10_000);
        (result, self.session.execute(&wait).await.unwrap().effects)
    }

    /// What the page's own script says: the check on what the protocol reported.
    pub async fn eval(&self, expression: &str) -> Value {
        eval(&self.session, expression).await
    }
}

/// The value of `expression`, awaited, in the page of `session`.
pub async fn eval(session: &Session, expression: &str) -> Value {
    let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
    let mut answer = session.send("Runtime.evaluate", params).await.unwrap();
    assert!(answer["exceptionDetails"].is_null(), "{expression} threw: {answer}");
    answer["result"]["value"].take()
}

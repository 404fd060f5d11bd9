//! The bridge's own connection: a session on every tab, and the routing of their events.
//!
//! Tabs are watched from their start, since a request that is under way, or a field that was once
//! a password, cannot be asked about later.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::Poll;
use std::time::Duration;

use ace_cdp::new_targets::{auto_attach, let_go, release};
use ace_cdp::{Event, Events, Session};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::lock;
use crate::tab::Tab;

/// A client may hear of a target a moment before the bridge does.
const DISCOVERY_DEADLINE: Duration = Duration::from_secs(2);
/// For a client that should have released a popup, and has not.
const RELEASE_DEADLINE: Duration = Duration::from_secs(1);

/// Which tabs the bridge has. Unless that is all, a person uses them too.
#[derive(PartialEq)]
pub(crate) enum Scope {
    All,
    Shared,
    /// These, by target id, and those that they or a client open.
    Named(Vec<String>),
}

pub(crate) struct Tabs {
    pub browser: Session,
    pub scope: Scope,
    pub is_mac: bool,
    routes: Mutex<Routes>,
    grew: Notify,
    releasers: Arc<()>,
    is_headless_shell: bool,
    this: Weak<Self>,
}

struct Routes {
    events: Events,
    /// By the bridge's session on the tab or on one of its frames, with that session's target.
    by_session: HashMap<String, (String, Arc<Tab>)>,
}

impl Tabs {
    /// The future keeps the tabs up to date, and ends with the connection.
    pub async fn watch(
        browser: &Session,
        scope: Scope,
    ) -> ace_cdp::Result<(Arc<Self>, impl Future<Output = ()> + use<>)> {
        let routes = Mutex::new(Routes { events: browser.events(), by_session: HashMap::new() });
        let version = browser.send("Browser.getVersion", json!({})).await?;
        let tabs = Arc::new_cyclic(|this| Self {
            browser: browser.clone(),
            scope,
            is_mac: version["userAgent"].as_str().is_some_and(|own| own.contains("Macintosh")),
            routes,
            grew: Notify::new(),
            releasers: Arc::default(),
            is_headless_shell: version["product"]
                .as_str()
                .is_some_and(|name| name.starts_with("Headless")),
            this: this.clone(),
        });
        if let Scope::Named(chosen) = &tabs.scope {
            try_join_all(chosen.iter().map(|tab| tabs.adopt(tab))).await?;
            let discover = json!({"discover": true, "filter": [{"type": "page"}]});
            browser.send("Target.setDiscoverTargets", discover).await?;
            // The tabs that are open have all been told of by now, and none of them is new.
            let mut routes = lock(&tabs.routes);
            while let Some(event) = routes.events.try_next() {
                if event.method != "Target.targetCreated" {
                    tabs.route(&mut routes, &event);
                }
            }
        } else {
            browser.send("Target.setAutoAttach", auto_attach(Some("page"))).await?;
        }
        Ok((
            tabs.clone(),
            poll_fn(move |context| {
                let mut routes = lock(&tabs.routes);
                loop {
                    let next = pin!(routes.events.next()).poll(context);
                    match std::task::ready!(next) {
                        Some(event) => tabs.route(&mut routes, &event),
                        None => break,
                    }
                }
                routes.by_session.drain().for_each(|(_, (_, tab))| tab.close());
                Poll::Ready(())
            }),
        ))
    }

    pub fn is_confined(&self) -> bool {
        matches!(self.scope, Scope::Named(_))
    }

    /// The command is queued at once.
    pub fn adopt(&self, target_id: &str) -> impl Future<Output = ace_cdp::Result<Value>> + use<> {
        self.browser.send("Target.attachToTarget", json!({"targetId": target_id, "flatten": true}))
    }

    /// Applies every event that came before the answers in hand.
    pub fn catch_up(&self) {
        let mut routes = lock(&self.routes);
        while let Some(event) = routes.events.try_next() {
            self.route(&mut routes, &event);
        }
    }

    /// The tab that is, or holds, this target.
    pub fn get(&self, target_id: &str) -> Option<Arc<Tab>> {
        self.catch_up();
        let routes = lock(&self.routes);
        routes
            .by_session
            .values()
            .find(|(target, _)| target == target_id)
            .map(|(_, tab)| tab.clone())
    }

    pub async fn find(&self, target_id: &str) -> Option<Arc<Tab>> {
        let found = async {
            loop {
                let grew = self.grew.notified();
                match self.get(target_id) {
                    Some(tab) => return tab,
                    None => grew.await,
                }
            }
        };
        tokio::time::timeout(DISCOVERY_DEADLINE, found).await.ok()
    }

    /// A headless shell drops a download without a word until some behaviour has been set. This one
    /// drops it too, but reports it. Only for a new context, where it can replace no client's choice.
    pub async fn report_downloads(&self, context: Option<&str>) {
        if self.is_headless_shell {
            let mut params = json!({"behavior": "default"});
            context.inspect(|&context| params["browserContextId"] = context.into());
            _ = self.browser.send("Browser.setDownloadBehavior", params).await;
        }
    }

    /// A client holds this while it has the browser attach it to new tabs.
    pub fn expect_releases(&self) -> Arc<()> {
        self.releasers.clone()
    }

    /// The first session to release a popup releases it for all. So a client that sets popups up,
    /// as Playwright does, goes first, and the bridge follows when it sees that.
    fn release(&self, tab: &Tab, is_popup: bool) {
        if is_popup && Arc::strong_count(&self.releasers) > 1 {
            let renderer = tab.top.clone();
            tokio::spawn(async move {
                tokio::time::sleep(RELEASE_DEADLINE).await;
                renderer.release();
            });
        } else {
            tab.top.release();
        }
    }

    fn route(&self, routes: &mut Routes, event: &Event) {
        let from = event.session_id.as_deref().unwrap_or_default();
        let tab = routes.by_session.get(from).map(|(_, tab)| tab.clone());
        let session_id = event.params["sessionId"].as_str().unwrap_or_default();
        match (&*event.method, tab) {
            ("Target.attachedToTarget", holder) => {
                let info = &event.params["targetInfo"];
                let target_id = info["targetId"].as_str().unwrap_or_default();
                let session = self.browser.with_id(session_id);
                let tab = match holder {
                    Some(tab) if info["type"] != "iframe" => {
                        if info["type"] != "worker" {
                            return let_go(self.browser.with_id(from), session);
                        }
                        tab.add_worker(&session);
                        routes
                            .by_session
                            .insert(session_id.to_owned(), (target_id.to_owned(), tab));
                        return drop(release(&session));
                    }
                    Some(tab) => {
                        tab.add_frame_target(session, target_id, self.browser.with_id(from));
                        tab
                    }
                    None => {
                        let url = info["url"].as_str().unwrap_or_default();
                        let tab = Tab::new(self.this.clone(), session, target_id, url);
                        self.release(&tab, info["canAccessOpener"] == true);
                        tab
                    }
                };
                let opener =
                    routes.by_session.values().find(|(target, _)| info["openerId"] == **target);
                if let Some((_, opener)) = opener {
                    opener.opened_target(target_id, info["url"].as_str().unwrap_or_default());
                    if info["canAccessOpener"] == true {
                        opener.outlast_pause_of(tab.top.clone());
                    }
                }
                routes.by_session.insert(session_id.to_owned(), (target_id.to_owned(), tab));
                self.grew.notify_waiters();
            }
            ("Target.targetCreated", None) => {
                let info = &event.params["targetInfo"];
                if routes.by_session.values().any(|(target, _)| info["openerId"] == **target) {
                    drop(self.adopt(info["targetId"].as_str().unwrap_or_default()));
                }
            }
            ("Target.detachedFromTarget", _) => match routes.by_session.remove(session_id) {
                Some((target_id, tab)) if target_id == tab.target_id => {
                    routes.by_session.retain(|_, (_, other)| !Arc::ptr_eq(other, &tab));
                    tab.close();
                }
                Some((_, tab)) => tab.remove_target(session_id),
                None => {}
            },
            (_, Some(tab)) => tab.apply(event),
            (_, None) => {}
        }
    }
}

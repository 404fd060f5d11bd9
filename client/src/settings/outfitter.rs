//! Gives the settings to each tab, frame and worker of a connection, before any of them runs.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ace_cdp::new_targets::{auto_attach, let_go, release};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use url::Url;

use super::Settings;
use crate::cdp::{Event, Events, Session};
use crate::context::Context;
use crate::policy::origins;
use crate::text::quote;
use crate::{Error, Result};

/// A page that is hung, or in a dialog, takes its settings later.
const RENDERER_PATIENCE: Duration = Duration::from_secs(2);
const HEAD_START: Duration = Duration::from_millis(250);
/// Past so many, the requests for which the proxy has had its password are forgotten.
const MOST_SIGNED: usize = 10_000;

/// A target id, and whoever waits until that tab has its settings.
type Claim = (String, oneshot::Sender<Result<()>>);

#[derive(Debug)]
pub(crate) struct Outfitter {
    header_origins: Arc<OnceLock<Vec<String>>>,
    /// Closed if there is nothing to give.
    claims: mpsc::UnboundedSender<Claim>,
    _task: JoinSet<()>,
}

impl Outfitter {
    /// A guest's settings go only to the tabs that it works in, and to those that they open.
    pub async fn start(settings: &Settings, context: &Context, is_guest: bool) -> Result<Self> {
        let named = Some(settings.parsed_header_origins()?).filter(|list| !list.is_empty());
        let header_origins =
            named.map_or(settings.first_origins.clone(), |named| Arc::new(named.into()));
        let ((claims, claimed), mut task) = (mpsc::unbounded_channel(), JoinSet::new());
        let proxy_login = settings.parsed_proxy()?.and_then(|proxy| proxy.login);
        let Settings { locale, timezone, user_agent, headers, .. } = settings;
        let emulates = [locale, timezone, user_agent].iter().any(|own| own.is_some());
        if emulates || !headers.is_empty() || proxy_login.is_some() {
            let root = &context.session;
            let version = root.send("Browser.getVersion", json!({})).await?;
            let fitter = Fitter {
                settings: settings.clone(),
                context: context.clone(),
                is_guest,
                own_agent: version["userAgent"].clone(),
                header_origins: header_origins.clone(),
                proxy_login,
                sessions: HashMap::new(),
                signed: HashSet::new(),
            };
            task.spawn(fitter.run(root.events(), claimed));
            root.send("Target.setAutoAttach", auto_attach(Some("page"))).await?;
        }
        Ok(Self { header_origins, claims, _task: task })
    }

    /// Returns once the tab has its settings. Only a browser knows which time zones there are.
    pub async fn claim(&self, target_id: &str) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        _ = self.claims.send((target_id.to_owned(), done));
        outcome.await.unwrap_or(Ok(()))
    }

    /// The first origin gets the headers, also if it moves to TLS, unless others were named.
    pub fn before_open(&self, url: &Url) {
        if matches!(url.scheme(), "http" | "https") {
            let origin = origins::of(url);
            self.header_origins.get_or_init(|| vec![origin.replace("http:", "https:"), origin]);
        }
    }
}

/// The first session to release a popup releases it for all, so its owner gets a head start.
async fn leave_to_owner(root: Session, tab: Session, is_popup: bool) {
    if is_popup {
        tokio::time::sleep(HEAD_START).await;
    }
    let_go(root, tab);
}

struct Fitter {
    settings: Settings,
    context: Context,
    is_guest: bool,
    own_agent: Value,
    header_origins: Arc<OnceLock<Vec<String>>>,
    proxy_login: Option<[String; 2]>,
    /// The target id of each session that has the settings.
    sessions: HashMap<String, String>,
    /// A second challenge for one of these requests means that the password is wrong.
    signed: HashSet<String>,
}

impl Fitter {
    async fn run(mut self, mut events: Events, mut claims: mpsc::UnboundedReceiver<Claim>) {
        loop {
            tokio::select! {
                biased;
                event = events.next() => match event {
                    Some(event) => self.hear(&event).await,
                    None => return,
                },
                Some((target_id, done)) = claims.recv() => {
                    let checked = self.adopt(target_id).await;
                    tokio::spawn(async { done.send(async { checked?.await }.await) });
                }
            }
        }
    }

    /// The future ends when the renderer has taken the settings.
    async fn adopt(&mut self, tab: String) -> Result<impl Future<Output = Result<()>> + use<>> {
        let known = self.sessions.iter().find(|(_, target)| **target == tab);
        let session = match known {
            Some((id, _)) => self.context.session.with_id(id),
            None => {
                let session = self.context.session.attach(&tab).await?;
                self.fit(&session, &tab);
                session
            }
        };
        let zone = self.settings.timezone.clone().unwrap_or_default();
        let set = session
            .with_deadline(RENDERER_PATIENCE)
            .send("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
        Ok(async move {
            match set.await {
                Err(Error::Cdp { message, .. }) if message.contains("Invalid timezone") => {
                    Err(Error::Invalid(format!(
                        "{} is no time zone; write it like Asia/Tokyo",
                        quote(&zone)
                    )))
                }
                _ => Ok(()),
            }
        })
    }

    async fn hear(&mut self, Event { method, params, session_id, .. }: &Event) {
        if session_id.as_ref().is_some_and(|id| !self.sessions.contains_key(id)) {
            return;
        }
        let root = self.context.session.clone();
        let from = session_id.as_ref().map(|id| root.with_id(id));
        match (&**method, from) {
            // The root also tells of the sessions that are asked for, which wait for nothing.
            ("Target.attachedToTarget", from)
                if from.is_some() || params["waitingForDebugger"] == true =>
            {
                let (session, target) =
                    (root.with_id(text(&params["sessionId"])), &params["targetInfo"]);
                if from.is_some() || self.is_own(target).await {
                    self.fit(&session, text(&target["targetId"]));
                    drop(release(&session));
                } else {
                    tokio::spawn(leave_to_owner(root, session, target["canAccessOpener"] == true));
                }
            }
            ("Target.detachedFromTarget", _) => {
                _ = self.sessions.remove(text(&params["sessionId"]))
            }
            ("Fetch.requestPaused", Some(session)) => {
                drop(session.send("Fetch.continueRequest", self.with_headers(params)));
            }
            ("Fetch.authRequired", Some(session)) => {
                let answer = self.answer_challenge(params);
                let answer =
                    json!({"requestId": params["requestId"], "authChallengeResponse": answer});
                drop(session.send("Fetch.continueWithAuth", answer));
            }
            _ => {}
        }
    }

    async fn is_own(&self, tab: &Value) -> bool {
        if self.is_guest {
            self.sessions.values().any(|own| tab["openerId"] == **own)
        } else {
            self.context.holds(text(&tab["targetId"])).await == Some(true)
        }
    }

    /// No answer is awaited: a worker refuses some of this, and a second tab of a process has it already.
    fn fit(&mut self, session: &Session, target_id: &str) {
        self.sessions.insert(session.id().unwrap_or_default().to_owned(), target_id.to_owned());
        let send = |method, params| drop(session.send(method, params));
        let Settings { locale, timezone, user_agent, headers, .. } = &self.settings;
        if locale.is_some() || user_agent.is_some() {
            let mut agent =
                json!({"userAgent": user_agent.as_deref().unwrap_or(text(&self.own_agent))});
            locale.as_deref().inspect(|&locale| agent["acceptLanguage"] = locale.into());
            send("Network.setUserAgentOverride", agent);
        }
        if let Some(locale) = locale {
            send("Emulation.setLocaleOverride", json!({"locale": locale}));
        }
        if let Some(zone) = timezone {
            send("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
        }
        if !headers.is_empty() || self.proxy_login.is_some() {
            send("Fetch.enable", json!({"handleAuthRequests": self.proxy_login.is_some()}));
        }
        send("Target.setAutoAttach", auto_attach(None));
    }

    /// The browser asks again at each redirect, without what was added before.
    fn with_headers(&self, paused: &Value) -> Value {
        let (request, own) = (&paused["request"], &self.settings.headers);
        let mut answer = json!({"requestId": paused["requestId"]});
        let origin = Url::parse(text(&request["url"])).map(|url| origins::of(&url));
        let is_named = origin
            .is_ok_and(|origin| self.header_origins.get().is_some_and(|all| all.contains(&origin)));
        if is_named && !own.is_empty() {
            let kept = request["headers"].as_object().into_iter().flatten();
            let kept =
                kept.filter(|(name, _)| own.iter().all(|new| !new.0.eq_ignore_ascii_case(name)));
            let kept = kept.map(|(name, value)| json!({"name": name, "value": value}));
            let added = own.iter().map(|(name, value)| json!({"name": name, "value": value}));
            answer["headers"] = kept.chain(added).collect();
        }
        answer
    }

    /// A site that asks for a password never gets the proxy's.
    fn answer_challenge(&mut self, challenge: &Value) -> Value {
        if self.signed.len() > MOST_SIGNED {
            self.signed.clear();
        }
        match self.proxy_login.as_ref().filter(|_| challenge["authChallenge"]["source"] == "Proxy")
        {
            Some([name, password]) if self.signed.insert(text(&challenge["requestId"]).into()) => {
                json!({"response": "ProvideCredentials", "username": name, "password": password})
            }
            Some(_) => json!({"response": "CancelAuth"}),
            None => json!({"response": "Default"}),
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

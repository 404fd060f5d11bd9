//! The hub's process: its two sockets, and a bridge for each agent.

use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ace_cdp::local::{self, Listener, Stream};
use ace_cdp::{Link, Session};
use ace_core::engine::Method;
use futures_util::{StreamExt, sink, stream};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::Message;

use super::grant::Grant;
use super::hub::{Hub, WORKER_GRACE};
use super::messages::News;
use super::native::browsers_socket;
use super::terms;
use super::visit::{Side, Visit, VisitId};
use crate::session::Rejection;
use crate::tabs::{Scope, Tabs};
use crate::{lock, proxy, text};

const SWEEP_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
struct SharedHub(Arc<Mutex<Hub>>);

impl SharedHub {
    /// No grant is used after its time, and the person is shown whatever has changed.
    fn with<T>(&self, work: impl FnOnce(&mut Hub) -> T) -> T {
        let hub = &mut *lock(&self.0);
        hub.sweep();
        let result = work(hub);
        hub.show();
        result
    }

    fn link(&self, visit: VisitId, side: Side, mut answers: UnboundedReceiver<String>) -> Link {
        let commands = sink::unfold(self.clone(), move |hub, message| async move {
            if let Message::Text(command) = message {
                hub.with(|hub| hub.obey(visit, side, &command));
            }
            Ok(hub)
        });
        let answers = stream::poll_fn(move |context| answers.poll_recv(context));
        Link {
            commands: Box::pin(commands),
            answers: Box::pin(answers.map(|text| Ok(Message::text(text)))),
        }
    }
}

/// Runs for as long as a browser or an agent is connected. It ends at once if another hub runs.
pub async fn serve() -> io::Result<()> {
    let alone = File::create(local::sharing_folder()?.join("hub.lock"))?;
    if alone.try_lock().is_err() {
        return Ok(());
    }
    let sockets = [local::agents_socket()?, browsers_socket()?];
    let (agents, browsers) = (Listener::bind(&sockets[0])?, Listener::bind(&sockets[1])?);
    let (hub, mut peers, mut last_visit) = (SharedHub::default(), JoinSet::new(), 0);
    let (mut sweeps, mut needed_at) = (tokio::time::interval(SWEEP_PERIOD), Instant::now());
    while needed_at.elapsed() < WORKER_GRACE {
        tokio::select! {
            Ok(browser) = browsers.accept() => {
                peers.spawn(attend_browser(hub.clone(), browser));
            }
            Ok(agent) = agents.accept() => {
                last_visit += 1;
                peers.spawn(attend_agent(hub.clone(), last_visit, agent));
            }
            _ = sweeps.tick() => hub.with(|_| {}),
        }
        while peers.try_join_next().is_some() {}
        if !peers.is_empty() {
            needed_at = Instant::now();
        }
    }
    sockets.iter().try_for_each(std::fs::remove_file)
}

async fn attend_browser(hub: SharedHub, stream: Stream) -> Option<()> {
    let (from_worker, mut socket) = tokio::io::split(stream);
    let mut lines = BufReader::new(from_worker).lines();
    let hello = serde_json::from_str(&lines.next_line().await.ok()??).ok()?;
    let News::Hello { instance, user_agent, tabs } = hello else { return None };
    let (to_worker, mut orders) = mpsc::unbounded_channel();
    hub.with(|hub| hub.greet(&instance, user_agent, &tabs, to_worker.clone()));
    let write = async {
        while let Some(order) = orders.recv().await {
            // What the worker has said is still read to the end.
            _ = socket.write_all((order + "\n").as_bytes()).await;
        }
    };
    let read = async {
        while let Ok(Some(line)) = lines.next_line().await {
            if let Ok(news) = serde_json::from_str(&line) {
                hub.with(|hub| hub.hear(&instance, news));
            }
        }
    };
    tokio::select! { () = write => {}, () = read => {} }
    hub.with(|hub| hub.lose(&instance, &to_worker));
    Some(())
}

async fn attend_agent(hub: SharedHub, visit: VisitId, stream: Stream) -> Option<()> {
    let [(to_bridge, for_bridge), (to_agent, for_agent)] =
        [(); 2].map(|()| mpsc::unbounded_channel());
    hub.with(|hub| hub.visits.insert(visit, Visit::new([to_bridge, to_agent])));
    let browser = Session::over(hub.link(visit, Side::Bridge, for_bridge));
    if let Ok((tabs, watching)) = Tabs::watch(&browser, Scope::Shared).await {
        // It outlasts the relay, to close the tabs once the visit has ended.
        tokio::spawn(watching);
        let (link, overseer) =
            (hub.link(visit, Side::Agent, for_agent), Overseer { hub: hub.clone(), visit });
        proxy::relay_shared(stream, link, tabs, overseer).await;
    }
    hub.with(|hub| hub.end_visit(visit));
    Some(())
}

/// Holds the ACE commands to the terms too, since the bridge answers those and not the hub.
pub(crate) struct Overseer {
    hub: SharedHub,
    visit: VisitId,
}

impl Overseer {
    pub fn admit(&self, session: &str, method: Method, params: &str) -> Result<(), Rejection> {
        let params: Value = params.parse().unwrap_or_default();
        if matches!(method, Method::Act) {
            terms::check_action(&params).map_err(Rejection::forbidden)?;
        }
        let noted = self.at(session, |grant| match method {
            Method::Act => grant.note_action(terms::words_for(text(&params["action"]), "")),
            Method::Read | Method::WatchPage => grant.note_look("Read the page"),
            Method::Changes => {}
        });
        noted.ok_or_else(Rejection::no_session)
    }

    /// Only an action's result names its target.
    pub fn note_result(&self, session: &str, params: &str, result: &str) {
        let [params, result] =
            [params, result].map(|json| json.parse::<Value>().unwrap_or_default());
        let words = terms::words_for(text(&params["action"]), text(&result["targetLabel"]));
        let remark = if result["ok"] == true { "" } else { " (refused)" };
        self.at(session, |grant| grant.note_action(words + remark));
    }

    fn at(&self, session: &str, work: impl FnOnce(&mut Grant)) -> Option<()> {
        self.hub.with(|hub| {
            let tab = hub
                .visits
                .get(&self.visit)?
                .seats
                .iter()
                .find(|seat| seat.id == session)?
                .tab
                .clone();
            hub.grant_of(&tab).map(work)
        })
    }
}

//! One tab of one host, with its clients and its witness.

use std::path::Path;
use std::time::{Duration, Instant};

use ace_client::cdp::Session;
use ace_client::wire::{ActionChanges, ActionResult, ChangesParams, Code, Node, ReadParams};
use fastrand::Rng;
use serde_json::json;

use crate::choose::{Move, choose};
use crate::fault::{Fault, Kind};
use crate::host::Host;
use crate::oracle::Trial;
use crate::witness::{Record, Witness};

const READY_MS: u32 = 20_000;
const SETTLE_MS: u32 = 10_000;
/// How long an event may take to be told after the answer that promised it.
const LATE: Duration = Duration::from_secs(1);

/// How one step ended.
pub struct Turn {
    pub step: Move,
    pub answer: ActionResult,
    /// Present if they were waited for.
    pub settled: Option<ActionChanges>,
}

pub struct Player<'a> {
    pub host: &'a Host,
    target: String,
    /// Two sessions of one socket, and one of another.
    clients: [Session; 3],
    witness: Witness,
    pub tree: Node,
    /// Nothing has been done since the tree was read.
    is_fresh: bool,
    /// A document has begun to load since then.
    pub has_loaded: bool,
    pub history: Vec<Move>,
}

/// Opens a tab in a context that goes with the socket, and gives its target.
pub async fn new_tab(browser: &Session) -> Result<String, Fault> {
    let context = browser.send("Target.createBrowserContext", json!({"disposeOnDetach": true}));
    let context = &context.await?["browserContextId"];
    let tab =
        json!({"url": "about:blank", "browserContextId": context, "width": 800, "height": 600});
    Ok(browser.send("Target.createTarget", tab).await?["targetId"].as_str().unwrap().to_owned())
}

impl<'a> Player<'a> {
    pub async fn open(host: &'a Host, url: &str) -> Result<Self, Fault> {
        let owner = host.connect().await?;
        let target = new_tab(&owner).await?;
        let witness = Witness::attach(&owner, &target).await?;
        let (one, other) = (host.connect().await?, host.connect().await?);
        let clients =
            [one.attach(&target).await?, one.attach(&target).await?, other.attach(&target).await?];
        clients[0].send("Page.navigate", json!({"url": url})).await?;
        let (tree, history) = (Node::default(), Vec::new());
        Ok(Self {
            host,
            target,
            clients,
            witness,
            tree,
            is_fresh: false,
            has_loaded: true,
            history,
        })
    }

    pub async fn read(&mut self, client: usize) -> Result<(), Fault> {
        let mut params = ReadParams::default();
        params.wait_for_ready_ms = Some(READY_MS);
        let page = self.clients[client % 3].execute(&params).await?;
        if page.fault.is_some() || !page.ready {
            return Err(Fault::broken(format!(
                "a read gave ready: {}, fault: {:?}",
                page.ready, page.fault
            )));
        }
        (self.tree, self.is_fresh, self.has_loaded) = (page.content, true, false);
        Ok(())
    }

    /// Acts once and judges the answer. Gives nothing if the page has no target left.
    pub async fn play(
        &mut self,
        mut rng: Rng,
        file: &Path,
        settles: bool,
    ) -> Result<Option<Turn>, Fault> {
        let Some(step) = choose(&self.tree, self.is_fresh, file, &mut rng) else { return Ok(None) };
        self.history.push(step.clone());
        let mut records = Vec::new();
        // A new frame is heard only from then on, and the action may replace its document.
        if std::mem::take(&mut self.is_fresh) {
            self.witness.collect(&mut records).await?;
        }
        if rng.u8(..50) == 0 {
            self.clients[2] = self.host.connect().await?.attach(&self.target).await?;
        }
        let actor = rng.usize(..3);
        let client = self.clients[actor].clone();
        let acting = client.execute(&step.params);
        let onlooker = (rng.u8(..25) == 0).then(|| {
            let mut params = ReadParams::default();
            params.include_debug_info = true;
            self.clients[(actor + rng.usize(1..3)) % 3].execute(&params)
        });
        let answer = acting.await?;
        if let Some(reading) = onlooker
            && let Some(fault) = reading.await?.fault
        {
            return Err(Fault::broken(format!("a read during the action gave {fault:?}")));
        }
        if matches!(answer.code, Some(Code::Crashed | Code::Hung)) {
            return Err(Fault::broken(format!("the answer was {}", json!(answer))));
        }

        self.witness.collect(&mut records).await?;
        let loads = records.iter().any(|record| matches!(&*record.kind, "load" | "document"));
        self.has_loaded |= loads;
        let mut settled = None;
        if settles || loads || rng.u8(..8) == 0 {
            let mut params = ChangesParams::default();
            params.wait_ms = (settles || loads).then_some(SETTLE_MS);
            let changes = client.execute(&params).await?;
            if changes.effects.is_empty() {
                return Err(Fault {
                    kind: Kind::Untrue,
                    what: "the action has no effect, not even no_op".into(),
                });
            }
            settled = params.wait_ms.map(|_| changes);
            self.witness.collect(&mut records).await?;
        }
        self.judge(&step, &answer, records).await?;
        Ok(Some(Turn { step, answer, settled }))
    }

    async fn judge(
        &mut self,
        step: &Move,
        answer: &ActionResult,
        mut records: Vec<Record>,
    ) -> Result<(), Fault> {
        let deadline = Instant::now() + LATE;
        loop {
            let Some(element) = self.witness.elements.get(&step.target) else {
                return Err(Fault::broken(format!(
                    "the page's script never told of {}",
                    step.target
                )));
            };
            let trial = Trial { step, element, answer, records: &records };
            let Err(untruth) = trial.verdict() else { return Ok(()) };
            if trial.missing().is_none() || Instant::now() > deadline {
                let got: Vec<_> = records.iter().map(Record::to_string).collect();
                let what =
                    format!("{untruth}\n  answer: {}\n  events: {}", json!(answer), got.join(", "));
                return Err(Fault { kind: Kind::Untrue, what });
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
            self.witness.collect(&mut records).await?;
        }
    }
}

//! Plays one seed's pages on every host, in step.

use std::path::Path;
use std::time::{Duration, Instant};

use ace_client::wire::Code;
use ace_tests::Site;
use ace_tests::likeness::{Leeway, effect_kinds, tree_difference};
use fastrand::Rng;
use futures_util::future::join_all;

use crate::bare;
use crate::fault::{Fault, Kind};
use crate::host::Host;
use crate::page::Pages;
use crate::player::{Player, Turn};

/// How long trees may take to become alike, as while a frame loads.
const CATCH_UP: Duration = Duration::from_secs(2);
/// One action in this many waits for its effects. Waiting is slow.
const SETTLES_ONE_IN: u8 = 16;

pub struct Round<'a> {
    pub seed: u64,
    pub pages: Pages,
    pub players: Vec<Player<'a>>,
    /// Each step's turn on the first host.
    pub turns: Vec<Turn>,
    site: Site,
    has_parted: bool,
}

/// A fault, and the index of the host that had it, unless it lies between them.
pub struct Failure(pub Fault, pub Option<usize>);

fn all<T>(results: Vec<Result<T, Fault>>) -> Result<Vec<T>, Failure> {
    let results = results.into_iter().enumerate();
    results.map(|(host, result)| result.map_err(|fault| Failure(fault, Some(host)))).collect()
}

fn unlike(what: String) -> Failure {
    Failure(Fault { kind: Kind::Unlike, what }, None)
}

impl<'a> Round<'a> {
    pub async fn new(seed: u64) -> Self {
        let (pages, site) = (Pages::generate(seed), Site::start().await);
        pages.serve(&site);
        Self { seed, pages, players: Vec::new(), turns: Vec::new(), site, has_parted: false }
    }

    pub async fn play(
        &mut self,
        hosts: &'a [Host],
        steps: usize,
        file: &Path,
    ) -> Result<(), Failure> {
        let url = self.site.url("/");
        self.players = all(join_all(hosts.iter().map(|host| Player::open(host, &url))).await)?;
        let mut rng = Rng::with_seed(!self.seed);
        for _ in 0..steps {
            // Each step has its own numbers, so that a replay does not depend on what others drew.
            let mut rng = rng.fork();
            let (client, reads, keeps_stale_ids) =
                (rng.usize(..3), rng.u8(..5) == 0, rng.u8(..4) == 0);
            let has_loaded = self.players.iter().any(|player| player.has_loaded);
            if reads || self.turns.is_empty() || has_loaded && !keeps_stale_ids {
                self.read(client).await?;
            }
            let settles = rng.u8(..SETTLES_ONE_IN) == 0;
            let playing =
                self.players.iter_mut().map(|player| player.play(rng.clone(), file, settles));
            let turns: Option<Vec<_>> = all(join_all(playing).await)?.into_iter().collect();
            let Some(mut turns) = turns else { break };
            // That is a race which one host has lost and has owned up to. The pages may differ now.
            let is_unknown = |turn: &Turn| turn.answer.code == Some(Code::OutcomeUnknown);
            self.has_parted |= turns.iter().any(is_unknown) && !turns.iter().all(is_unknown);
            self.compare(&turns)?;
            self.turns.push(turns.swap_remove(0));
        }
        self.read(0).await
    }

    /// The places of the players that must agree with the first.
    fn peers(&self) -> std::ops::Range<usize> {
        1..if self.pages.has_timers || self.has_parted { 1 } else { self.players.len() }
    }

    async fn read(&mut self, client: usize) -> Result<(), Failure> {
        let mut deadline = None;
        loop {
            all(join_all(self.players.iter_mut().map(|player| player.read(client))).await)?;
            let tree = |at: usize| (&*self.players[at].host.name, &self.players[at].tree);
            let leeway = Leeway { scrolling: true, ..Leeway::default() };
            match self.peers().find_map(|peer| tree_difference([tree(0), tree(peer)], leeway)) {
                None => return Ok(()),
                Some(what)
                    if Instant::now() > *deadline.get_or_insert(Instant::now() + CATCH_UP) =>
                {
                    return Err(unlike(what));
                }
                Some(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }

    fn compare(&self, turns: &[Turn]) -> Result<(), Failure> {
        let have_settled = turns.iter().all(|turn| turn.settled.is_some());
        let outcome = |at: usize| {
            let Turn { answer, settled, .. } = &turns[at];
            (answer.ok, answer.code, settled.as_ref().filter(|_| have_settled).map(effect_kinds))
        };
        let told = |at: usize| {
            let ((ok, code, effects), name) = (outcome(at), &self.players[at].host.name);
            let effects = effects.unwrap_or_default().join(" ");
            format!("  {name}: ok: {ok}, code: {code:?} {effects} {}", turns[at].answer.reason)
        };
        match self.peers().find(|&peer| outcome(peer) != outcome(0)) {
            Some(peer) => Err(unlike(format!("the outcomes differ\n{}\n{}", told(0), told(peer)))),
            None => Ok(()),
        }
    }

    /// All that is needed to understand a failure and to replay it.
    pub async fn explain(&self, Failure(fault, at): &Failure, hosts: &[Host]) -> String {
        let history = self.players.get(at.unwrap_or(0)).map_or(&[][..], |player| &player.history);
        let (seed, steps) = (self.seed, history.len());
        let host = at.map_or("the hosts", |at| &hosts[at].name);
        let mut text = format!(
            "FAIL {:?}, seed {seed}, step {steps}, on {host}: {}\n",
            fault.kind, fault.what
        );
        for (number, step) in history.iter().enumerate().skip(steps.saturating_sub(3)) {
            text += &format!("  step {}: {step}\n", number + 1);
        }
        if let (Kind::Broken, Some(at)) = (fault.kind, at) {
            text += &format!(
                "  without ACE: {}\n",
                bare::verdict(&hosts[*at], &self.site.url("/"), history).await
            );
        }
        let timers =
            if self.pages.has_timers { " (it has timers, so try a few times)" } else { "" };
        text +=
            &format!("  replay: --seed {seed} --actions {0} --steps {0}{timers}\n", steps.max(1));
        text + &self.pages.listing()
    }
}

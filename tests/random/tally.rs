//! Counts what a run has done.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use ace_client::wire::Action;
use serde_json::json;

use crate::choose::ACTIONS;
use crate::fault::Kind;
use crate::player::Turn;

#[derive(Default)]
pub struct Tally {
    pub pages: u64,
    pub actions: usize,
    pub failures: BTreeMap<Kind, usize>,
    accepted: HashMap<Action, usize>,
    refused: BTreeMap<String, usize>,
}

impl Tally {
    pub fn add(&mut self, turns: &[Turn]) {
        self.pages += 1;
        self.actions += turns.len();
        for Turn { step, answer, .. } in turns {
            *match answer.code {
                None => self.accepted.entry(step.params.action).or_default(),
                Some(code) => self.refused.entry(format!("{code:?}")).or_default(),
            } += 1;
        }
    }

    pub fn failure_count(&self) -> usize {
        self.failures.values().sum()
    }

    /// A host that refuses everything tells no lie, and must not pass for that.
    pub fn is_mostly_refused(&self) -> bool {
        self.actions >= 200 && self.accepted.values().sum::<usize>() * 3 < self.actions
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = |action| self.accepted.get(&action).unwrap_or(&0);
        let accepted = ACTIONS.map(|action| format!("{}: {}", json!(action), count(action)));
        writeln!(out, "ok: {{{}}}\nrefused: {:?}", accepted.join(", "), self.refused)?;
        write!(out, "{} actions on each host, {} pages, ", self.actions, self.pages)?;
        write!(out, "{} failures {:?}", self.failure_count(), self.failures)
    }
}

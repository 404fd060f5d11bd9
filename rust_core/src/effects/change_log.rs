//! Who has changed which nodes of one document, for a host that hears of each change as it is made.

use std::collections::{HashMap, HashSet};

use super::log::{Change, Log, Origin};
use super::rhythm::Rhythms;
use crate::engine::WatchId;
use crate::scene::Key;

const MOST_NODES: usize = 100_000;
const MOST_GROUPS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    /// Its text or its children.
    Content,
    InlineStyle,
    Attribute,
}

#[derive(Default)]
struct Group {
    nodes: HashSet<Key>,
    /// The latest change, until it has been logged.
    news: Option<(f64, bool)>,
}

#[derive(Default)]
struct Watched {
    restless: HashSet<Key>,
    touched: HashSet<Key>,
    styled: HashSet<Key>,
    /// The changes of unknown origin, by element.
    groups: HashMap<Key, Group>,
    nodes: usize,
    acted_at: Option<f64>,
    content_at: Option<f64>,
}

#[derive(Default)]
pub struct ChangeLog {
    rhythms: Rhythms,
    watches: HashMap<WatchId, Watched>,
}

impl ChangeLog {
    pub fn watch(&mut self, watch: WatchId) {
        self.watches.insert(watch, Watched::default());
    }

    pub fn unwatch(&mut self, watch: WatchId) {
        self.watches.remove(&watch);
    }

    /// `element` holds `node`, or is it.
    pub fn changed(
        &mut self,
        now: f64,
        origins: &[(WatchId, Origin)],
        element: Key,
        node: Key,
        kind: ChangeKind,
    ) {
        if origins.iter().all(|known| known.1 != Origin::Action) {
            self.rhythms.record(element, now);
        }
        for (watch, origin) in origins {
            if let Some(watched) = self.watches.get_mut(watch) {
                watched.add(now, *origin, element, node, kind);
            }
        }
    }

    /// One of the action's timers has fired.
    pub fn acted(&mut self, now: f64, watch: WatchId) {
        if let Some(watched) = self.watches.get_mut(&watch) {
            watched.acted_at = Some(now);
        }
    }

    /// Adds the changes since the last call.
    pub fn complete(&mut self, watch: WatchId, log: &mut Log) {
        let Some(watched) = self.watches.get_mut(&watch) else { return };
        (log.acted_at, log.content_at) = (watched.acted_at, watched.content_at);
        log.changes.extend(watched.groups.iter_mut().filter_map(|(&group, changes)| {
            let (at, is_content) = changes.news.take()?;
            Some(Change { group, at, is_content, beats: self.rhythms.of(group).into() })
        }));
    }

    /// The fields of a [`Noise`](super::Noise), given the groups that are the page's doing.
    pub fn noise(&self, watch: WatchId, restless_groups: &[u32]) -> [Vec<Key>; 3] {
        let Some(watched) = self.watches.get(&watch) else { return Default::default() };
        let [mut restless, mut touched, styled] =
            [&watched.restless, &watched.touched, &watched.styled]
                .map(|keys| Vec::from_iter(keys.iter().copied()));
        let restless_groups: HashSet<_> = restless_groups.iter().collect();
        for (element, group) in &watched.groups {
            if restless_groups.contains(element) {
                restless.extend(&group.nodes);
            } else {
                touched.push(*element);
            }
        }
        [restless, touched, styled]
    }
}

impl Watched {
    fn add(&mut self, now: f64, origin: Origin, element: Key, node: Key, kind: ChangeKind) {
        let is_content = kind == ChangeKind::Content;
        let has_room = self.nodes < MOST_NODES;
        let has_group = self.groups.len() < MOST_GROUPS || self.groups.contains_key(&element);
        let is_new = match origin {
            Origin::Page => has_room && self.restless.insert(node),
            Origin::Unknown if has_group => {
                let group = self.groups.entry(element).or_default();
                group.news = Some((now, is_content || group.news.is_some_and(|news| news.1)));
                has_room && group.nodes.insert(node)
            }
            _ => {
                self.acted_at = Some(now);
                self.content_at = self.acted_at.filter(|_| is_content).or(self.content_at);
                has_room && self.touched.insert(element)
            }
        };
        if kind == ChangeKind::InlineStyle && origin != Origin::Page && has_room {
            self.styled.insert(element);
        }
        self.nodes += usize::from(is_new);
    }
}

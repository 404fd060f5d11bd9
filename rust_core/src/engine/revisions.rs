//! What one session has been given of the page, so that it can be given only what is new.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Reading, Sighting};
use crate::page::{self, Held, Ids};
use crate::wire::{Delta, NodeId, PageContent, Private, ReadParams};
use crate::{limits, text};

/// Of those that differ from a plain read.
const MOST_VIEWS: usize = 3;

/// The parameters that decide what a tree holds.
type Shape = (bool, bool, Option<NodeId>);

fn shape(params: &ReadParams) -> Shape {
    (params.include_debug_info, params.include_links, params.root_id)
}

#[derive(Default)]
pub(super) struct Revisions {
    plain: View,
    /// The one used last is last.
    others: Vec<(Shape, View)>,
}

/// The page in one shape, and how it was before.
#[derive(Default)]
pub(super) struct View {
    pub page: Arc<PageContent>,
    /// The latest revision that a read has given.
    pub given: Option<u64>,
    private: Vec<Private>,
    /// Earlier revisions, oldest first, each with the delta to it from the next.
    past: VecDeque<(u64, Delta)>,
    /// Only once a delta has been asked for, so that a client of whole reads pays for no copies.
    held: Option<Held>,
    /// `page` was made of the trees in `held`.
    is_current: bool,
}

impl Revisions {
    pub fn view(&mut self, params: &ReadParams) -> &mut View {
        let shape = shape(params);
        if shape == Shape::default() {
            return &mut self.plain;
        }
        let known = self.others.iter().position(|(own, _)| *own == shape);
        let view = known.map(|place| self.others.remove(place).1).unwrap_or_default();
        self.others.drain(..(self.others.len() + 1).saturating_sub(MOST_VIEWS));
        let place = self.others.len();
        self.others.push((shape, view));
        &mut self.others[place].1
    }
}

impl View {
    /// What to ask the frames for. Only a read that asks for a delta relies on what they have kept.
    pub fn reading(&mut self, params: &ReadParams) -> Reading {
        if params.since_revision.is_some() {
            self.held.get_or_insert_default();
        }
        let editions = self.held.as_ref().map(Held::editions);
        Reading { params: params.clone(), editions, listens: false }
    }

    /// The frames as one page, to be recorded. With `may_skip`, it may have a `delta` from the latest
    /// in place of its tree. `None` if the frames must be asked again.
    pub fn join(
        &mut self,
        ids: &mut Ids,
        sighting: Sighting,
        params: &ReadParams,
        may_skip: bool,
    ) -> Option<PageContent> {
        let Sighting { url, title, mut frames, .. } = sighting;
        let is_current = std::mem::take(&mut self.is_current);
        if frames.iter().any(|frame| frame.edition.is_some()) {
            let held = self.held.get_or_insert_default();
            let page = &self.page;
            let brief = |truncated, private, delta| {
                let (url, title) = (url.clone(), text::excerpt(&title, limits::NAME));
                Some(build!(PageContent { url, title, truncated, private, delta: Some(delta) }))
            };
            if may_skip && is_current && params.root_id.is_none() && !params.include_debug_info {
                if held.has(&frames) {
                    return brief(page.truncated, self.private.clone(), Delta::default());
                } else if let Some((delta, rest)) = held.follow_alone(&frames, ids) {
                    return brief(rest.truncated, rest.private, delta);
                }
            }
            held.complete(&mut frames)?;
        }
        Some(page::join(ids, frames, params, url, title, false))
    }

    /// Makes `page` the latest, as `revision` if it is new. `is_joined`: it is what `join` has just given.
    pub fn record(
        &mut self,
        mut page: PageContent,
        revision: u64,
        params: &ReadParams,
        is_joined: bool,
    ) {
        let back = match page.delta.take() {
            Some(delta) => {
                let base = std::mem::take(&mut Arc::make_mut(&mut self.page).content);
                let back = delta.reversed(&base);
                // It fits, unless the document has gone in the meantime, and its ids with it.
                let tree = delta.apply(base);
                page.ready &= tree.is_some();
                tree.map(|tree| page.content = tree).map(|()| back)
            }
            None => Delta::between(&page.content, &self.page.content),
        };
        let before = &self.page;
        let back = back.filter(|_| before.revision != 0);
        let is_same = back.as_ref().is_some_and(Delta::is_empty)
            && (&page.url, &page.title, page.fault) == (&before.url, &before.title, before.fault);
        page.revision = if is_same { before.revision } else { revision };
        match back {
            Some(_) if is_same => {}
            Some(back) => self.remember(before.revision, back),
            None => self.past.clear(),
        }
        self.private.clone_from(&page.private);
        if !params.include_private {
            page.private.clear();
        }
        self.is_current = is_joined && page.content.id != 0;
        self.page = Arc::new(page);
    }

    /// `None` if that revision is not known.
    pub fn since(&self, revision: u64) -> Option<Delta> {
        if revision == self.page.revision {
            return Some(Delta::default());
        }
        let first = self.past.iter().position(|&(own, _)| own == revision)?;
        Some(Delta::undoing(self.past.range(first..).map(|(_, back)| back), &self.page.content))
    }

    /// The answer to a read.
    pub fn give(&mut self, since_revision: Option<u64>) -> Arc<PageContent> {
        self.given = Some(self.page.revision);
        let Some(delta) = since_revision.and_then(|revision| self.since(revision)) else {
            return self.page.clone();
        };
        let page = Arc::make_mut(&mut self.page);
        let tree = std::mem::take(&mut page.content);
        let mut answer = page.clone();
        (page.content, answer.delta) = (tree, Some(delta));
        Arc::new(answer)
    }

    fn remember(&mut self, revision: u64, back: Delta) {
        self.past.push_back((revision, back));
        let size = |back: &Delta| back.nodes.len() + back.removed.len();
        let mut total: usize = self.past.iter().map(|(_, back)| size(back)).sum();
        while self.past.len() > limits::REVISIONS
            || self.past.len() > 1 && total > limits::PAST_NODES
        {
            total -= self.past.pop_front().map_or(0, |(_, back)| size(&back));
        }
    }
}

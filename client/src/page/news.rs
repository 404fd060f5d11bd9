//! Bringing the agent up to date, in lines that it does not know yet.

use std::sync::Arc;

use url::Url;

use super::Page;
use crate::ids::{Succession, ids_in};
use crate::tree;
use crate::view::{Snapshot, kin};
use crate::wire::{NodeId, PageContent};
use crate::{Change, Line};

impl Page {
    /// The changes, or a new document without what it shares with the last.
    pub(super) fn news(&mut self, page: &Arc<PageContent>, removed_listed: usize) -> Vec<Line> {
        let now = Snapshot::of(page);
        let mut glimpsed = std::mem::take(&mut self.glimpsed);
        glimpsed.retain(|id, _| self.told.contains(id));
        let earlier = self.seen.source.clone().unwrap_or_default();
        let is_new = now.is_another_document_than(&self.seen);
        let origin = |page: &PageContent| {
            Url::parse(&page.url).ok().map(|url| url[..url::Position::BeforePath].to_owned())
        };
        let pairs = if is_new && origin(&earlier) != origin(page) {
            Vec::new()
        } else {
            let succession = Succession::new(&earlier.content, &page.content);
            let is_known = |line: &Line| !is_new || self.told.contains(&line.id);
            kin::pair(&self.seen.page, &now.page, is_known, &succession)
        };
        let is_reloaded = is_new
            && earlier.url == page.url
            && pairs.len() * 2 > now.page.len().max(self.seen.page.len())
            && kin::is_worth_omitting(pairs.iter().map(|&(_, new)| &now.page[new]));
        if is_new && !is_reloaded {
            let (lines, omitted) = now.abridged(&pairs);
            self.inherit(page, &now, &omitted);
            (self.seen, self.restless) = (now, Default::default());
            return self.whole(page, lines);
        }
        self.inherit(page, &now, &pairs);
        self.seen.renumber(&now, &pairs);
        let mut changes = self.seen.advance(now).unwrap_or_default();
        changes.retain(|line| {
            line.change != Some(Change::Added) || glimpsed.get(&line.id) != Some(&line.text)
        });
        let removed = changes.iter().filter(|line| line.change == Some(Change::Removed)).count();
        if let unlisted @ 2.. = removed.saturating_sub(removed_listed) {
            changes.truncate(changes.len() - unlisted);
            changes.push(Line::new(0, format!("[{unlisted} more lines were removed]")));
        }
        changes.append(&mut self.restless.notes);
        if is_reloaded {
            let rest =
                if changes.is_empty() { "[all is as it was]" } else { "[the rest is as it was]" };
            changes.push(Line::new(0, rest.into()));
            return self.whole(page, changes);
        }
        changes
    }

    /// On a new page, the dialog that the agent is working in. The page stays news.
    pub(super) fn dialog_alone(&mut self, page: &Arc<PageContent>) -> Option<Vec<Line>> {
        tree::dialog_in_use(&page.content)?;
        let now = Snapshot::of(page);
        now.is_another_document_than(&self.seen).then(|| self.whole(page, now.dialog_alone()))
    }

    /// Before a batch acts: cuts short what the page keeps changing by itself.
    pub(super) fn note_idle_changes(&mut self, page: &PageContent) {
        let has_changed = |seen: &Arc<PageContent>| {
            !std::ptr::eq(&**seen, page)
                && seen.content.id == page.content.id
                && seen.content != page.content
        };
        if self.seen.source.as_ref().is_some_and(has_changed) {
            self.restless.absorb(&mut self.seen.page, &Snapshot::new(page).page);
        }
    }

    /// The ids of these old lines go on working, since the new ones are not shown.
    fn inherit(&mut self, page: &Arc<PageContent>, now: &Snapshot, pairs: &[(usize, usize)]) {
        let lines = pairs.iter().map(|&(old, new)| (&self.seen.page[old], &now.page[new]));
        let told: Vec<_> = lines.filter(|(old, _)| self.told.contains(&old.id)).collect();
        let ids = |line: &Line| ids_in(&line.text).chain([line.id]).collect::<Vec<_>>();
        let heirs = told.iter().flat_map(|(old, new)| ids(old).into_iter().zip(ids(new)));
        let heirs: Vec<_> = heirs.filter(|(old, new)| old != new).collect();
        if now.is_another_document_than(&self.seen) {
            self.heirs.replace(&heirs);
            self.told.clear();
        } else {
            self.heirs.add(&heirs);
        }
        self.told.extend(told.iter().map(|(_, new)| new.id));
        if !heirs.is_empty() {
            self.shown.note(page, heirs.into_iter().map(|(_, new)| new));
        }
    }

    /// The node that an id means now: its own, or the same thing drawn afresh.
    pub(super) fn heir_of(&mut self, id: NodeId, page: &Arc<PageContent>) -> NodeId {
        if page.content.find(id).is_some() {
            return id;
        }
        let heir = self.heirs.of(id);
        match page.content.find(heir) {
            Some(_) => heir,
            None => self.shown.successor(heir, &page.content).unwrap_or(id),
        }
    }
}

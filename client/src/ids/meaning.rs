//! What a node stands for: its name, and the record that it belongs to.

use std::ops::Range;

use super::wording::{Difference, Wording};
use crate::tree::{Index, SECTION_ROLES, is_control, is_field};
use crate::wire::Node;

/// Each is one of several, which a page may fill with another record.
const ITEM_ROLES: &[&str] = &["row", "listitem", "article"];
/// Their text is news, not a name.
const LIVE_ROLES: &[&str] = &["status", "alert", "timer", "log", "marquee", "progressbar", "meter"];
/// Texts of only these words say how a record is doing, not which one it is.
const STATES: &[&str] = &[
    "active",
    "approved",
    "available",
    "away",
    "busy",
    "cancelled",
    "closed",
    "complete",
    "completed",
    "delivered",
    "disabled",
    "done",
    "draft",
    "enabled",
    "error",
    "failed",
    "idle",
    "in",
    "inactive",
    "loading",
    "new",
    "not",
    "now",
    "of",
    "off",
    "offline",
    "ok",
    "on",
    "online",
    "open",
    "out",
    "paid",
    "paused",
    "pending",
    "progress",
    "queued",
    "read",
    "ready",
    "rejected",
    "running",
    "saved",
    "saving",
    "sent",
    "shipped",
    "stock",
    "stopped",
    "today",
    "unpaid",
    "unread",
    "unsaved",
    "waiting",
];
/// A group of more nodes than this is a section of the page.
const CARD_NODES: usize = 60;
/// A record is known by how it begins.
const PARTS: usize = 24;
/// A shorter value may well be another record's too.
const TELLING_BYTES: usize = 24;

#[derive(Debug, PartialEq)]
pub(super) struct Meaning {
    role: String,
    name: String,
    parts: Vec<Part>,
    /// What the record's fields hold, since a name that is being edited moves into one.
    values: Vec<String>,
    /// A field's own text, if it is long and no other field has it, as in a notebook's cell.
    contents: Option<String>,
    /// It is in no row or item, and nothing on the page could be taken for it.
    pub is_alone: bool,
}

/// One text of a record.
#[derive(Debug, PartialEq)]
struct Part {
    text: String,
    is_unique: bool,
}

impl Meaning {
    pub fn of(index: &Index, at: usize) -> Self {
        let node = index.nodes[at];
        let is_item = |at: usize| ITEM_ROLES.contains(&&*index.nodes[at].role);
        let is_alone = index.is_unmistakable(at) && !index.lineage(at).any(is_item);
        // A scroller or a section is the same one, whatever it holds.
        let is_frame = node.scroll.is_some() || SECTION_ROLES.contains(&&*node.role);
        let name = match (&*node.label, &*node.text) {
            (label, _) if is_frame || is_field(node) || LIVE_ROLES.contains(&&*node.role) => {
                label.into()
            }
            (label, text) => format!("{label} {text}").trim().to_owned(),
        };

        let record = if is_frame { 0..0 } else { record(index, at) };
        let places = own_places(index, record, at);
        let parts = |keeps: &dyn Fn(usize) -> bool| -> Vec<_> {
            let is_named = |&other: &usize| !index.nodes[other].name().is_empty();
            let others = places.iter().copied().filter(|&other| other != at).filter(is_named);
            let part = |other: usize| Part {
                text: index.nodes[other].name().to_owned(),
                is_unique: index.is_unmistakable(other),
            };
            others.filter(|&other| keeps(other)).take(PARTS).map(part).collect()
        };
        let mut texts = parts(&|other| index.nodes[other].role != "button");
        // Some lists name each record on a button.
        if texts.is_empty() && !is_alone {
            texts = parts(&|other| index.is_unmistakable(other));
        }
        let values = places.iter().map(|&other| &index.nodes[other].value);
        Self {
            role: node.role.to_string(),
            name,
            parts: texts,
            values: values.filter(|value| !value.is_empty()).take(PARTS).cloned().collect(),
            contents: Some(&node.value).filter(|own| is_telling(own, index)).cloned(),
            is_alone,
        }
    }

    /// Another node needs more to pass for it than its own does: the very name, and no new record.
    pub fn is_redrawn_as(&self, now: &Self, page: &Index, is_in_frame: bool) -> bool {
        let [old_texts, new_texts] = [self, now].map(|own| own.parts.iter().map(|part| &part.text));
        // These lead where they say, whatever is around them.
        let is_signpost = self.role == "link" || is_in_frame && self.role != "button";
        (&self.role, &self.name) == (&now.role, &now.name)
            && (old_texts.eq(new_texts)
                || self.is_alone && now.is_alone && (is_signpost || self.has_record_of(now, page)))
    }

    /// `page` is the one that `now` is from.
    pub fn has_name_of(&self, now: &Self, page: &Index) -> bool {
        if self.role != now.role || self.name == now.name {
            return self.role == now.role;
        }
        let (old, new) = (Wording::of(&self.name), Wording::of(&now.name));
        match old.difference(&new) {
            Difference::None => true,
            // A figure on a button of a record that has a name is a count of likes or the like.
            Difference::Figure if old.is_bare_figure() && !self.is_alone && self.has_words() => {
                true
            }
            Difference::Figure => !is_one_of_a_series(&new, page),
            Difference::Amount | Difference::Name => false,
        }
    }

    /// A record is known by its first text, by the first that no other has, and by its numbers.
    /// It is also another once half of its texts have been replaced.
    pub fn has_record_of(&self, now: &Self, page: &Index) -> bool {
        if self.parts == now.parts || self.contents.is_some() && self.contents == now.contents {
            return true;
        }
        let texts = now.parts.iter().map(|part| &part.text).chain(&now.values);
        let present: Vec<_> = texts.map(|text| Wording::of(text)).collect();
        let is_lost = |old: &Wording| {
            !present.iter().any(|new| match old.difference(new) {
                Difference::None | Difference::Amount => true,
                Difference::Figure => !is_one_of_a_series(new, page),
                Difference::Name => false,
            })
        };
        let has_gone = |part: &Part| now.parts.iter().all(|new| new.text != part.text);
        let parts: Vec<_> = self.parts.iter().map(|part| (part, Wording::of(&part.text))).collect();
        let named: Vec<_> = parts.iter().filter(|(_, wording)| is_name(wording)).collect();
        let unique = named.iter().find(|(part, _)| part.is_unique);
        let numbered = named.iter().filter(|(_, wording)| wording.is_numbered());
        if named.first().into_iter().chain(unique).chain(numbered).any(|key| is_lost(&key.1)) {
            return false;
        }

        // A long figure in the first column is a key, and so is any where no word tells records apart.
        let mut figures = parts.iter().enumerate().filter(|(n, (part, wording))| {
            let is_key = *n == 0 && part.text.len() >= 3 || unique.is_none() && part.is_unique;
            wording.is_bare_figure() && is_key || named.is_empty() && *n == 0 && part.is_unique
        });
        if !self.is_alone && figures.next().is_some_and(|(_, (part, _))| has_gone(part)) {
            return false;
        }

        let lost = named.iter().filter(|(_, old)| !is_progress(old) && is_lost(old)).count();
        let is_new =
            |new: &&Wording| is_name(new) && !parts.iter().any(|old| old.1.reads_like(new));
        lost == 0 || lost * 2 < named.len() || !present.iter().any(|new| is_new(&new))
    }

    fn has_words(&self) -> bool {
        self.parts.iter().any(|part| is_name(&Wording::of(&part.text)))
    }
}

/// Its row, card or dialog; or else the heading that it comes under.
fn record(index: &Index, at: usize) -> Range<usize> {
    let role = |at: usize| &*index.nodes[at].role;
    let context = index.context(at);
    let is_whole = index.subtree(context.start) == context;
    let is_record = is_whole && ITEM_ROLES.contains(&role(context.start));
    let is_section = is_whole && SECTION_ROLES.contains(&role(context.start));
    if is_record || !is_section && context.len() <= CARD_NODES {
        return context;
    }
    let heading = (context.start..at).rev().take(CARD_NODES).find(|&at| role(at) == "heading");
    heading.map_or(0..0, |heading| index.subtree(heading))
}

/// The positions in a record, without its news and the records that it holds.
fn own_places(index: &Index, record: Range<usize>, target: usize) -> Vec<usize> {
    let mut places = Vec::new();
    let mut at = record.start;
    while at < record.end {
        let (node, below) = (index.nodes[at], index.subtree(at));
        let is_foreign = LIVE_ROLES.contains(&&*node.role)
            || matches!(&*node.role, "row" | "option")
            || node.role == "listitem" && node.descendants().any(is_widget);
        if is_foreign && !below.contains(&target) {
            at = below.end;
        } else {
            places.push(at);
            at += 1;
        }
    }
    places
}

fn is_telling(value: &str, page: &Index) -> bool {
    let is_sentence = value.len() >= TELLING_BYTES && value.contains(char::is_whitespace);
    is_sentence && page.nodes.iter().filter(|node| node.value == value).count() == 1
}

fn is_widget(node: &Node) -> bool {
    is_control(node) && node.role != "link"
}

fn is_name(wording: &Wording) -> bool {
    wording.is_numbered() || wording.words.iter().any(|word| !STATES.contains(&&**word))
}

/// Such as "Compiling" or "Archived".
fn is_progress(wording: &Wording) -> bool {
    matches!(&wording.words[..], [word] if word.len() > 5 && (word.ends_with("ing") || word.ends_with("ed")))
}

/// Whether several texts have these words, so that their figures tell them apart.
fn is_one_of_a_series(wording: &Wording, page: &Index) -> bool {
    let names = page.nodes.iter().map(|node| node.name());
    let numbered = names.filter(|name| name.contains(char::is_numeric));
    numbered.filter(|name| Wording::of(name).reads_like(wording)).nth(1).is_some()
}

//! A frame's tree on its way from a renderer. Once both sides hold one, only its changes travel.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Address, DocumentId, Frame, Ids};
use crate::tree::{FrameTree, Grafted};
use crate::wire::Delta;

/// How many sessions may follow one frame by its changes. Further ones get whole trees.
const MOST_SENT: usize = 4;

/// Which of a frame's trees this is.
#[derive(Debug, Serialize, Deserialize)]
pub struct Edition {
    number: u64,
    /// If the tree has come without its nodes: an earlier edition, and the delta from that.
    since: Option<(u64, Delta)>,
}

/// A renderer's memory of the trees that it has sent, the oldest first.
#[derive(Default)]
pub struct Sent {
    trees: Vec<(u64, Grafted)>,
    last: u64,
}

impl Sent {
    /// What to send to a reader that holds this edition. With `is_whole`, it is no delta.
    pub fn next(
        &mut self,
        tree: Grafted,
        held: Option<u64>,
        is_whole: bool,
    ) -> (Edition, Arc<FrameTree>) {
        let place = self.trees.iter().position(|(number, _)| Some(*number) == held);
        let base = place.map(|place| self.trees.remove(place)).filter(|_| !is_whole);
        let (rest, mut number) = (tree.stock.without_root(), self.last + 1);
        let since = base.and_then(|(earlier, base)| {
            let delta = base.delta_to(&tree)?;
            if delta.is_empty() && base.stock.without_root() == rest {
                number = earlier;
            }
            Some((earlier, delta))
        });
        self.last += 1;
        self.trees.drain(..(self.trees.len() + 1).saturating_sub(MOST_SENT));
        self.trees.push((number, tree.clone()));
        let sent = if since.is_some() { Arc::new(rest) } else { tree.whole() };
        (Edition { number, since }, sent)
    }
}

/// The engine's copies of those trees, and how they fitted together.
#[derive(Default)]
pub struct Held {
    trees: HashMap<DocumentId, (u64, FrameTree)>,
    places: Vec<(DocumentId, Option<Address>)>,
}

impl Held {
    pub fn editions(&self) -> Vec<(DocumentId, u64)> {
        self.trees.iter().map(|(&document, &(number, _))| (document, number)).collect()
    }

    /// Whether the frames are the ones held, each as it was.
    pub fn has(&self, frames: &[Frame]) -> bool {
        let is_held = |frame: &Frame| {
            let held = self.trees.get(&frame.document).map(|&(number, _)| number);
            frame.edition.as_ref().is_some_and(|edition| Some(edition.number) == held)
        };
        frames.iter().map(place).eq(self.places.iter().copied()) && frames.iter().all(is_held)
    }

    /// For a page that was and is a single frame, that frame's delta is the page's. Gives it, with
    /// the rest of the frame's tree, in ids.
    pub fn follow_alone(&mut self, frames: &[Frame], ids: &mut Ids) -> Option<(Delta, FrameTree)> {
        let ([frame], [earlier]) = (frames, &self.places[..]) else { return None };
        let (Edition { number, since }, document) = (frame.edition.as_ref()?, frame.document);
        let ((base, delta), mut rest) = (since.as_ref()?, frame.tree.clone()?);
        if *earlier != place(frame) || self.trees.get(&document)?.0 != *base {
            return None;
        }
        let in_ids = ids.assign_in(document, delta.clone())?;
        let root = delta.clone().apply(self.trees.remove(&document)?.1.root)?;
        self.trees.insert(document, (*number, FrameTree { root, ..FrameTree::default() }));
        ids.assign_private(document, &mut rest.private);
        Some((in_ids, rest))
    }

    /// Gives each frame its whole tree, and holds a copy. `None` if a delta is from a tree not held.
    pub fn complete(&mut self, frames: &mut [Frame]) -> Option<()> {
        let mut earlier = std::mem::take(&mut self.trees);
        self.places = frames.iter().map(place).collect();
        for frame in frames {
            let (Some(Edition { number, since }), Some(tree)) =
                (frame.edition.take(), &mut frame.tree)
            else {
                continue;
            };
            if let Some((base, delta)) = since {
                let (_, held) = earlier.remove(&frame.document).filter(|held| held.0 == base)?;
                tree.root = delta.apply(held.root)?;
            }
            self.trees.insert(frame.document, (number, tree.clone()));
        }
        Some(())
    }
}

fn place(frame: &Frame) -> (DocumentId, Option<Address>) {
    (frame.document, frame.owner)
}

//! Where to put the pointer.

use std::collections::HashSet;

use crate::scene::{Flag, Key, Point, Rect};
use crate::semantics::Semantics;
use crate::wire::{Code, Refusal};

/// Boxes of one surface that are tried: the lines of a link, say.
const MOST_BOXES: usize = 8;

/// Which of an action's nodes is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Target,
    /// Where a drag ends.
    Goal,
}

/// Where in the viewport a node is scrolled to, before it is aimed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Stay,
    /// Bars are at the edges, so this comes first.
    Center,
    End,
    Start,
}

impl Placement {
    /// What to try if no point is exposed here.
    pub fn next(self) -> Option<Self> {
        match self {
            Self::Stay => Some(Self::Center),
            Self::Center => Some(Self::End),
            Self::End => Some(Self::Start),
            Self::Start => None,
        }
    }
}

/// One place, in the viewport of the node's own frame and in that of the page.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub in_frame: Point,
    pub in_page: Point,
}

/// The host takes each surface in turn, and hit-tests [`points`] of its boxes until the aim
/// [`accepts`](Aim::accepts) what one of them hits.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub surfaces: Vec<Key>,
    /// An event reaches the node if its path comes to one of these...
    pub wanted: Vec<Key>,
    /// ...before any of these.
    pub avoided: HashSet<Key>,
}

impl Aim {
    /// `presses`: a button goes down, which a control nested in the target would take for itself.
    pub(crate) fn at(semantics: &Semantics, target: usize, presses: bool) -> Self {
        let scene = semantics.scene;
        let mut surfaces = vec![target];
        if semantics.field(target).is_some_and(|field| field.is_checkable()) {
            surfaces.extend(
                semantics
                    .relations
                    .labels(target)
                    .iter()
                    .filter(|&&label| semantics.content(label).is_present),
            );
        }
        let takes_presses = |&node: &usize| {
            let is_other_label =
                semantics.relations.control_of(node).is_some_and(|control| control != target);
            presses
                && node != target
                && (semantics.is_control(node)
                    || is_other_label
                    || semantics.role(node).name == "iframe")
        };
        let inside = surfaces.iter().flat_map(|&surface| scene.subtree(surface));
        let avoided = inside.filter(takes_presses).map(|node| scene.key(node)).collect();
        let mut wanted: Vec<Key> = surfaces.iter().map(|&surface| scene.key(surface)).collect();
        let content = semantics.content(target);
        if scene.has(target, Flag::Text) {
            // A hit test may name the text's element instead.
            wanted.push(scene.key(scene.parent(target)));
        } else if !semantics.is_control(target) && !content.has_controls && content.blocks <= 1 {
            // A person aims at the words, where a delegated listener may look for an inner element.
            let is_words =
                |&node: &usize| scene.has(node, Flag::Text) && semantics.content(node).has_text;
            surfaces.splice(0..0, scene.subtree(target).find(is_words));
        }
        Self {
            surfaces: surfaces.into_iter().map(|surface| scene.key(surface)).collect(),
            wanted,
            avoided,
        }
    }

    /// `path` is the node that a point hits, then its ancestors in the flat tree.
    pub fn accepts(&self, path: &[Key]) -> bool {
        path.iter()
            .take_while(|key| !self.avoided.contains(key))
            .any(|key| self.wanted.contains(key))
    }
}

/// Points of the boxes that lie in the viewport, the likeliest first.
pub fn points(boxes: &[Rect], viewport: Rect) -> Vec<Point> {
    let stops = |low: f32, high: f32| {
        let (length, edge) = (high - low, ((high - low) / 2.0).min(1.5));
        [
            length / 2.0,
            length / 4.0,
            length * 0.75,
            length / 8.0,
            length * 0.875,
            edge,
            length - edge,
        ]
        .map(|offset| low + offset)
    };
    let visible = boxes
        .iter()
        .map(|rect| rect.finite().intersection(viewport))
        .filter(|rect| !rect.is_empty());
    let mut ranked = Vec::new();
    for rect in visible.take(MOST_BOXES) {
        for (row, y) in stops(rect.top, rect.bottom).into_iter().enumerate() {
            let xs = stops(rect.left, rect.right).into_iter().enumerate();
            ranked.extend(xs.map(|(column, x)| (row.max(column), Point { x, y })));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, point)| point).collect()
}

/// `cover` names what took the pointer instead, if the host knows.
pub fn obscured(cover: &str) -> Refusal {
    let cause = if cover.is_empty() {
        "No point of the node is exposed".into()
    } else {
        format!("The node is behind {cover}")
    };
    Refusal::new(
        Code::Obscured,
        format!("{cause}. Read the page again, then deal with what is in the way or act on it."),
    )
}

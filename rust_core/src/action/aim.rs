//! Where to put the pointer.

use std::collections::HashSet;

use crate::scene::{Flag, Key, Point, Rect, Scene};
use crate::semantics::Semantics;
use crate::semantics::field::FieldKind;
use crate::wire::{Code, Refusal};

/// Boxes of one surface that are tried: the lines of a link, say.
const MOST_BOXES: usize = 8;
/// Siblings on each side that may be the shape of a drawing's words, and how much larger it may be.
const NEAR: usize = 8;
const SHAPE_TO_WORDS: f32 = 40.0;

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

/// The host takes each surface in turn, and hit-tests [`points`](Aim::points) of its boxes until the aim
/// [`accepts`](Aim::accepts) what one of them hits.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub surfaces: Vec<Key>,
    /// An event reaches the node if its path comes to one of these...
    pub wanted: Vec<Key>,
    /// ...before any of these.
    pub avoided: HashSet<Key>,
    part: Part,
}

/// Where on a surface the pointer may go.
#[derive(Clone, Copy, Debug, Default)]
enum Part {
    #[default]
    Any,
    /// In shares of its sides: an area of an image map.
    Area(Rect),
    /// From its top left corner.
    Offset(Point),
    InViewport(Point),
    /// This share of the way through a text's lines.
    Along(f32),
}

impl Aim {
    /// `presses`: a button goes down, which a control nested in the target would take for itself.
    pub(crate) fn at(semantics: &Semantics, target: usize, presses: bool) -> Self {
        let scene = semantics.scene;
        if let Some(image) = (scene.tag(target) == "area").then(|| scene.image_of(target)).flatten()
        {
            return Self::at_area(scene, target, image);
        }
        let mut surfaces = vec![semantics.face(target).unwrap_or(target)];
        if semantics.field(target).is_some_and(|field| field.is_checkable()) {
            surfaces.extend(
                semantics
                    .relations
                    .labels(target)
                    .iter()
                    .filter(|&&label| semantics.content(label).is_present),
            );
        }
        let covers = own_covers(semantics, target);
        let takes_presses = |&node: &usize| {
            let is_other_label =
                semantics.relations.control_of(node).is_some_and(|control| control != target);
            presses
                && node != target
                && !covers.contains(&node)
                && !scene.subtree(node).contains(&target)
                && (semantics.is_control(node)
                    || is_other_label
                    || semantics.role(node).name == "iframe")
        };
        let inside = surfaces.iter().chain(&covers).flat_map(|&surface| scene.subtree(surface));
        let avoided = inside.filter(takes_presses).map(|node| scene.key(node)).collect();
        let mut wanted: Vec<Key> =
            surfaces.iter().chain(&covers).map(|&surface| scene.key(surface)).collect();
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
            part: Part::Any,
        }
    }

    /// Whatever is at that point will do, as long as it is within `holder`.
    pub(crate) fn at_point(scene: &Scene, surface: usize, holder: usize, offset: Point) -> Self {
        let part = if surface == 0 { Part::InViewport(offset) } else { Part::Offset(offset) };
        let holder = if scene.has(holder, Flag::Text) { scene.parent(holder) } else { holder };
        Self::within(scene, surface, holder, part)
    }

    /// At a place between the characters of a text that an editor has drawn on its face.
    pub(crate) fn along(scene: &Scene, text: usize, face: usize, share: f32) -> Self {
        Self::within(scene, text, face, Part::Along(share))
    }

    fn within(scene: &Scene, surface: usize, holder: usize, part: Part) -> Self {
        let (surfaces, wanted) = (vec![scene.key(surface)], vec![scene.key(holder)]);
        Self { surfaces, wanted, avoided: HashSet::new(), part }
    }

    fn at_area(scene: &Scene, area: usize, image: usize) -> Self {
        let [own, whole] = [area, image].map(|node| scene.bounds(node));
        let part = Rect {
            left: (own.left - whole.left) / whole.width(),
            top: (own.top - whole.top) / whole.height(),
            right: (own.right - whole.left) / whole.width(),
            bottom: (own.bottom - whole.top) / whole.height(),
        };
        Self::within(scene, image, area, Part::Area(part))
    }

    /// Points of a surface's boxes that lie in the viewport, the likeliest first. All are in CSS pixels.
    pub fn points(&self, boxes: &[Rect], viewport: Rect) -> Vec<Point> {
        let from = |rect: Rect, Point { x, y }| Point { x: rect.left + x, y: rect.top + y };
        let point = match (self.part, boxes.first()) {
            (Part::InViewport(offset), _) => Some(from(viewport, offset)),
            (Part::Offset(offset), Some(&whole)) => Some(from(whole, offset)),
            (Part::Along(share), _) => along(boxes, share),
            (Part::Area(part), Some(&whole)) => {
                let (width, height) = (whole.width(), whole.height());
                let Point { x, y } =
                    from(whole, Point { x: part.left * width, y: part.top * height });
                let area = Rect::new(x, y, part.width() * width, part.height() * height);
                return points(&[area], viewport);
            }
            _ => return points(boxes, viewport),
        };
        point.into_iter().filter(|&point| viewport.holds(point)).collect()
    }

    /// `path` is the node that a point hits, then its ancestors in the flat tree.
    pub fn accepts(&self, path: &[Key]) -> bool {
        path.iter()
            .take_while(|key| !self.avoided.contains(key))
            .any(|key| self.wanted.contains(key))
    }
}

/// What may lie over the target and still be the target to a person: a field's label, the box that
/// shows a combobox's value, or the shape that a drawing's words belong to.
fn own_covers(semantics: &Semantics, target: usize) -> Vec<usize> {
    let scene = semantics.scene;
    if semantics.field(target).is_some_and(FieldKind::takes_input) {
        let bounds = scene.bounds(target);
        let lies_over = |&label: &usize| {
            !scene.bounds(label).intersection(bounds).is_empty()
                && !scene.subtree(label).contains(&target)
        };
        let labels = semantics.relations.labels(target).iter().copied().filter(lies_over);
        let opens = semantics.role(target).name == "combobox";
        return labels.chain(semantics.box_of(target).filter(|_| opens)).collect();
    }
    let element = if scene.has(target, Flag::Text) { scene.parent(target) } else { target };
    if !scene.has(element, Flag::Foreign) || !matches!(scene.tag(element), "text" | "tspan" | "g") {
        return Vec::new();
    }
    let words = scene
        .subtree(target)
        .find(|&node| scene.has(node, Flag::Text) && semantics.content(node).has_text);
    let Some(words) = words.map(|text| scene.bounds(text)) else { return Vec::new() };
    let is_its_shape = |&shape: &usize| {
        let bounds = scene.bounds(shape);
        !semantics.content(shape).has_text
            && bounds.contains(words.centre())
            && bounds.area() <= SHAPE_TO_WORDS * words.area()
    };
    let around = std::iter::once(element).chain(scene.ancestors(element)).take(3);
    let near = around.flat_map(|at| {
        scene.later_siblings(at).take(NEAR).chain(scene.earlier_siblings(at).take(NEAR))
    });
    near.filter(is_its_shape).collect()
}

/// Just past that place, since a pointer's coordinates are rounded down.
fn along(lines: &[Rect], share: f32) -> Option<Point> {
    let mut left = share * lines.iter().map(|line| line.width()).sum::<f32>();
    lines.iter().find_map(|line| {
        let point = Point { x: line.left + left + 1.0, y: (line.top + line.bottom) / 2.0 };
        left -= line.width();
        (left < 1.0).then_some(point)
    })
}

fn points(boxes: &[Rect], viewport: Rect) -> Vec<Point> {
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

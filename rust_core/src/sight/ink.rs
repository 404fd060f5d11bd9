//! Text that is laid out in plain view, and that nobody can read. In doubt, it stays.

use super::Sight;
use crate::scene::{Color, Flag, Record, Rect, Scene};

/// An opacity that leaves nothing to read.
pub const FAINT: f32 = 0.03;
/// Colours that differ by no more than this in any channel look the same.
const SAME_COLOR: u8 = 10;
/// A line of text lower than this, in CSS pixels, is a streak.
const LEAST_LINE: f32 = 2.5;
/// A font of at most this size is dots, unless a transform gives each letter the area below.
const DOT_FONT: u8 = 2;
const LEAST_LETTER_AREA: f32 = 40.0;
const MOST_CANVASES: usize = 64;
/// Boxes that are held against texts in the colour of their ground, in one scene.
const MOST_COMPARISONS: usize = 4_000_000;

impl Color {
    pub fn is_opaque(self) -> bool {
        self.alpha == u8::MAX
    }

    /// Whether painting this over an opaque `ground` leaves it as it was.
    pub fn is_lost_on(self, ground: Self) -> bool {
        let pairs = [(self.red, ground.red), (self.green, ground.green), (self.blue, ground.blue)];
        let distance = pairs.map(|(own, other)| u32::from(own.abs_diff(other))).into_iter().max();
        distance.unwrap_or(0) * u32::from(self.alpha) <= u32::from(SAME_COLOR) * 255
    }
}

pub fn is_clear(text: &Record, opacity: f32) -> bool {
    text.has(Flag::PlainInk) && opacity * f32::from(text.ink.alpha) / 255.0 <= FAINT
}

pub fn is_speck(scene: &Scene, node: usize) -> bool {
    let Record { bounds, font_size, .. } = *scene.record(node);
    if !scene.has(node, Flag::Text) {
        return false;
    }
    let letters = || scene.text(node).chars().filter(|c| !c.is_whitespace()).count() as f32;
    // A drawing's units are its own, so only the height tells there.
    let is_dots = (1..=DOT_FONT).contains(&font_size)
        && !scene.has(scene.parent(node), Flag::Foreign)
        && bounds.area() < LEAST_LETTER_AREA * letters();
    bounds.height() < LEAST_LINE || is_dots || bounds.width() < 1.0 && letters() > 1.0
}

pub struct Canvases(Vec<Rect>);

impl Canvases {
    pub fn of(scene: &Scene) -> Self {
        let is_drawn = |&node: &usize| {
            scene.record(node).tag.length == 6
                && scene.tag(node) == "canvas"
                && scene.has(node, Flag::Rendered)
                && !scene.has(node, Flag::Invisible)
        };
        let canvases = (1..scene.len()).filter(is_drawn).take(MOST_CANVASES);
        Self(canvases.map(|canvas| scene.bounds(canvas)).collect())
    }

    pub fn lie_under(&self, bounds: Rect) -> bool {
        self.0.iter().any(|canvas| canvas.intersection(bounds).area() >= bounds.area() / 2.0)
    }
}

/// Marks the texts that have the colour of a plain background, with nothing painted in between.
/// Gives all that have the colour, marked or not.
pub fn mark_camouflaged(scene: &Scene, sights: &mut [Sight]) -> Vec<usize> {
    // For each node, the nearest box at or above it that paints or alters what is behind its text.
    let mut backers = vec![0; scene.len()];
    let mut lookalikes = Vec::new();
    for node in 1..scene.len() {
        let record = scene.record(node);
        let alters = record.ground.alpha > 0
            || record.flags & (Flag::Pictured.repr | Flag::Veiled.repr | Flag::TopLayer.repr) != 0;
        let is_backer = alters && record.has(Flag::Rendered) && !record.has(Flag::Text);
        let backer = if is_backer { node } else { backers[scene.parent(node)] };
        backers[node] = backer;
        let behind = scene.record(backer);
        if record.has(Flag::PlainInk)
            && sights[node] == Sight::Shown
            && behind.ground.is_opaque()
            && record.ink.is_lost_on(behind.ground)
            && !behind.has(Flag::Pictured)
        {
            lookalikes.push(node);
        }
    }
    let is_backed = |&text: &usize| backs(scene, backers[text], scene.bounds(text));
    let suspects: Vec<_> = lookalikes.iter().copied().filter(is_backed).collect();
    if suspects.is_empty() {
        return lookalikes;
    }
    let painters: Vec<_> = (1..scene.len())
        .filter(|&node| sights[node] == Sight::Shown && may_paint(scene, node))
        .collect();
    for text in suspects.into_iter().take(MOST_COMPARISONS / painters.len().max(1)) {
        let (record, backer) = (scene.record(text), backers[text]);
        let comes_between = |&painter: &usize| {
            let own = scene.record(painter);
            !own.bounds.intersection(record.bounds).is_empty()
                && !scene.subtree(painter).contains(&text)
                && (is_page(scene, backer)
                    || own.paint_order >= scene.record(backer).paint_order
                    || scene.subtree(backer).contains(&painter))
        };
        if !painters.iter().any(comes_between) {
            sights[text] = Sight::Transparent;
        }
    }
    lookalikes
}

fn is_page(scene: &Scene, node: usize) -> bool {
    node == 0 || matches!(scene.tag(node), "html" | "body")
}

/// Whether the box's background lies behind all of these bounds, wherever they are shown.
fn backs(scene: &Scene, node: usize, bounds: Rect) -> bool {
    !scene.has(node, Flag::Invisible)
        && (is_page(scene, node)
            || scene.port(node).is_some()
            || scene.bounds(node).contains(bounds))
}

fn may_paint(scene: &Scene, node: usize) -> bool {
    const PICTURES: [&str; 8] =
        ["img", "svg", "canvas", "video", "iframe", "embed", "object", "progress"];
    let record = scene.record(node);
    // A ribbon or an arrow is often the border of an empty box.
    let is_ornament = record.has(Flag::Absolute) && scene.subtree(node).len() <= 2;
    !record.has(Flag::Text)
        && (record.ground.alpha > 0
            || record.has(Flag::Pictured)
            || is_ornament
            || PICTURES.contains(&scene.tag(node)))
}

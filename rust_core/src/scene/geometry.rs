//! Arithmetic on boxes.

use super::{Point, Reach, Rect};
use crate::wire::Bounds;

/// Beyond any layout, and small enough that sums stay finite.
const FAR: f32 = 1e9;

fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-FAR, FAR) }
}

impl Rect {
    pub const EVERYWHERE: Self = Self { left: -FAR, top: -FAR, right: FAR, bottom: FAR };

    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { left: x, top: y, right: x + width, bottom: y + height }
    }

    pub(crate) fn finite(self) -> Self {
        Self {
            left: finite(self.left),
            top: finite(self.top),
            right: finite(self.right),
            bottom: finite(self.bottom),
        }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        !(self.right > self.left && self.bottom > self.top)
    }

    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && self.right >= other.right
            && self.bottom >= other.bottom
    }

    /// The right and bottom edges are outside.
    pub(crate) fn holds(self, Point { x, y }: Point) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub(crate) fn area(self) -> f32 {
        if self.is_empty() { 0.0 } else { self.width() * self.height() }
    }

    pub(crate) fn centre(self) -> Self {
        Self::new(self.left + self.width() / 2.0, self.top + self.height() / 2.0, 0.0, 0.0)
    }

    pub(crate) fn is_at_least(self, width: f32, height: f32) -> bool {
        self.width() >= width && self.height() >= height
    }

    pub(crate) fn shares_rows_with(self, other: Self) -> bool {
        self.top < other.bottom && other.top < self.bottom
    }

    pub(crate) fn shares_columns_with(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// What is left of this box outside `hole`, which overlaps it.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = hole.intersection(self);
        [
            Self { bottom: hole.top, ..self },
            Self { top: hole.bottom, ..self },
            Self { left: self.left, right: hole.left, ..hole },
            Self { left: hole.right, right: self.right, ..hole },
        ]
        .into_iter()
        .filter(|piece| !piece.is_empty())
    }

    pub(crate) fn rounded(self) -> Bounds {
        let whole = |value: f32| value.round() as i32;
        build!(Bounds {
            x: whole(self.left),
            y: whole(self.top),
            width: whole(self.width()),
            height: whole(self.height()),
        })
    }
}

impl Reach {
    pub(crate) fn finite(self) -> Self {
        let distance = |value| finite(value).max(0.0);
        Self {
            left: distance(self.left),
            up: distance(self.up),
            right: distance(self.right),
            down: distance(self.down),
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// The content that scrolling can bring into `window`.
    pub(crate) fn reveals(self, window: Rect) -> Rect {
        if window.is_empty() {
            return window;
        }
        Rect {
            left: window.left - self.left,
            top: window.top - self.up,
            right: window.right + self.right,
            bottom: window.bottom + self.down,
        }
    }

    /// Where `content` is at some scroll position.
    pub(crate) fn sometimes(self, content: Rect) -> Rect {
        Self { left: self.right, up: self.down, right: self.left, down: self.up }.reveals(content)
    }

    /// Where `content` is at every scroll position.
    pub(crate) fn always(self, content: Rect) -> Rect {
        Rect {
            left: content.left + self.left,
            top: content.top + self.up,
            right: content.right - self.right,
            bottom: content.bottom - self.down,
        }
    }
}

//! Visibility and occlusion against brute force: random pages are painted cell by cell, at every
//! scroll position.

use std::collections::BTreeSet;

use ace_core::scene::{Flag, Key, Port, Reach, Rect};
use fastrand::Rng;

use crate::sketch::Sketch;

/// All lengths are multiples of this, so that sampling each cell's centre is exact.
const CELL: f32 = 10.0;
const SCREEN_CELLS: u32 = 6;
const SEEDS: u64 = 3_000;

fn cells(rng: &mut Rng, range: std::ops::Range<i32>) -> f32 {
    rng.i32(range) as f32 * CELL
}

fn random_reach(rng: &mut Rng) -> Reach {
    match rng.u8(0..3) {
        0 => Reach { up: cells(rng, 0..2), down: cells(rng, 0..3), ..Reach::default() },
        // A right-to-left scroller starts at its right end.
        1 => Reach { left: cells(rng, 0..3), right: cells(rng, 0..2), ..Reach::default() },
        _ => Reach::default(),
    }
}

fn random_page(rng: &mut Rng) -> Sketch {
    let mut page = Sketch::new();
    page.0.ports[0].rect =
        Rect::new(0.0, 0.0, SCREEN_CELLS as f32 * CELL, SCREEN_CELLS as f32 * CELL);
    page.0.ports[0].reach = random_reach(rng);
    let mut open = vec![0];
    for _ in 0..rng.usize(3..10) {
        open.truncate(rng.usize(1..=open.len()));
        let element = page.element(open[open.len() - 1], "div", &[]);
        open.push(element);
        let bounds =
            Rect::new(cells(rng, -2..6), cells(rng, -2..6), cells(rng, 1..8), cells(rng, 1..8));
        let record = page.at(element);
        record.bounds = bounds;
        if let Some(&position) =
            [Flag::Absolute, Flag::Fixed, Flag::Sticky, Flag::ContainsAbsolute].get(rng.usize(0..6))
        {
            record.set(position, true);
            record.set(Flag::ContainsAbsolute, true);
            record.paint_order = rng.u32(1..8) * 100 + element;
        }
        record.set(Flag::ContainsFixed, rng.u8(0..8) == 0);
        record.set(Flag::Veiled, rng.u8(0..8) == 0);
        record.set(Flag::Rounded, rng.u8(0..12) == 0);
        if rng.u8(0..3) > 0 {
            page.paint(element);
        }
        if rng.u8(0..3) == 0 {
            let reach = if page.0.ports.len() < 3 { random_reach(rng) } else { Reach::default() };
            page.0.ports.push(Port {
                node: element,
                rect: bounds,
                clips_x: true,
                clips_y: true,
                reach,
            });
        }
        let text = page.text(element, &format!("text{element}"));
        page.at(text).bounds = Rect::new(
            bounds.left + cells(rng, -1..3),
            bounds.top + cells(rng, -1..3),
            cells(rng, 1..4),
            CELL,
        );
    }
    page
}

/// One choice of every scroller's position, and of whether each sticky box is stuck.
struct Screen<'a> {
    page: &'a Sketch,
    offsets: &'a [(f32, f32)],
    is_stuck: bool,
}

impl Screen<'_> {
    fn has(&self, node: Key, flag: Flag) -> bool {
        self.page.0.records[node as usize].has(flag)
    }

    fn ancestors(&self, node: Key) -> impl Iterator<Item = Key> {
        let parent = |&node: &Key| (node > 0).then(|| self.page.0.records[node as usize].parent);
        std::iter::successors(parent(&node), parent)
    }

    /// `None` for the viewport.
    fn containing_block(&self, node: Key) -> Option<Key> {
        self.ancestors(node).find(|&above| match () {
            () if self.has(node, Flag::Fixed) => self.has(above, Flag::ContainsFixed),
            () if self.has(node, Flag::Absolute) => {
                above == 0
                    || self.has(above, Flag::ContainsFixed)
                    || self.has(above, Flag::ContainsAbsolute)
            }
            () => true,
        })
    }

    /// How far scrolling has moved the node, the clip around it, and its nearest scroller's offset.
    fn place(&self, node: Key) -> ((f32, f32), Rect, (f32, f32)) {
        let Some(block) = self.containing_block(node) else {
            return ((0.0, 0.0), self.page.0.ports[0].rect, (0.0, 0.0));
        };
        let (mut shift, mut clip, mut nearest) = self.place(block);
        if let Some(at) = self.page.0.ports.iter().position(|port| port.node == block) {
            let port = self.page.0.ports[at];
            clip = clip.intersection(moved(port.rect, shift));
            shift = (shift.0 - self.offsets[at].0, shift.1 - self.offsets[at].1);
            nearest = self.offsets[at];
        }
        if self.has(node, Flag::Sticky) && self.is_stuck {
            return ((shift.0 + nearest.0, shift.1 + nearest.1), clip, (0.0, 0.0));
        }
        (shift, clip, nearest)
    }

    fn area(&self, node: Key) -> Rect {
        let (shift, clip, _) = self.place(node);
        moved(self.page.0.records[node as usize].bounds, shift).intersection(clip)
    }

    fn hides(&self, cover: Key, text: Key) -> bool {
        let records = &self.page.0.records;
        let is_see_through = |effect: Key| {
            let has_effect = self.has(effect, Flag::Veiled)
                || self.has(effect, Flag::Rounded)
                    && self.page.0.ports.iter().any(|port| port.node == effect);
            has_effect && !self.ancestors(text).any(|above| above == effect)
        };
        records[cover as usize].paint_order > records[text as usize].paint_order
            && !self.has(cover, Flag::Rounded)
            && !std::iter::once(cover).chain(self.ancestors(cover)).any(is_see_through)
    }

    fn shows(&self, text: Key) -> bool {
        let area = self.area(text);
        let covers: Vec<Rect> = self
            .page
            .0
            .backgrounds
            .iter()
            .filter(|it| self.hides(it.node, text))
            .map(|it| self.area(it.node))
            .collect();
        let mut cells = (0..SCREEN_CELLS.pow(2)).map(|n| {
            Rect::new(
                (n % SCREEN_CELLS) as f32 * CELL,
                (n / SCREEN_CELLS) as f32 * CELL,
                CELL,
                CELL,
            )
        });
        cells.any(|cell| area.contains(cell) && !covers.iter().any(|cover| cover.contains(cell)))
    }
}

fn moved(rect: Rect, (x, y): (f32, f32)) -> Rect {
    Rect::new(rect.left + x, rect.top + y, rect.width(), rect.height())
}

fn every_scroll_position(page: &Sketch) -> Vec<Vec<(f32, f32)>> {
    let steps = |back: f32, on: f32| {
        (-(back / CELL) as i32..=(on / CELL) as i32).map(|step| step as f32 * CELL)
    };
    page.0.ports.iter().fold(vec![Vec::new()], |so_far, Port { reach, .. }| {
        let own: Vec<_> = steps(reach.left, reach.right)
            .flat_map(|x| steps(reach.up, reach.down).map(move |y| (x, y)))
            .collect();
        so_far
            .iter()
            .flat_map(|earlier| {
                own.iter().map(move |offset| [earlier.as_slice(), &[*offset]].concat())
            })
            .collect()
    })
}

fn ever_shown(page: &Sketch) -> BTreeSet<String> {
    let positions = every_scroll_position(page);
    let screens = || {
        positions
            .iter()
            .flat_map(|offsets| [false, true].map(|is_stuck| Screen { page, offsets, is_stuck }))
    };
    let texts = page.0.records.iter().filter(|record| record.has(Flag::Text));
    texts
        .filter(|text| screens().any(|screen| screen.shows(text.key)))
        .map(|text| format!("text{}", text.parent))
        .collect()
}

fn listed(page: &Sketch) -> BTreeSet<String> {
    page.tree()
        .descendants()
        .flat_map(|node| node.text.split(' '))
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

#[test]
fn nothing_that_a_rasteriser_shows_is_dropped() {
    let mut dropped = 0;
    for seed in 0..SEEDS {
        let page = random_page(&mut Rng::with_seed(seed));
        let (shown, listed) = (ever_shown(&page), listed(&page));
        assert!(shown.is_subset(&listed), "seed {seed}: shown {shown:?}, listed {listed:?}");
        dropped += page.0.records.len() / 2 - listed.len();
    }
    assert!(dropped > SEEDS as usize, "the pages hide too little to prove anything: {dropped}");
}

#[test]
fn without_scrolling_the_tree_is_exactly_what_a_rasteriser_shows() {
    for seed in 0..SEEDS {
        let mut page = random_page(&mut Rng::with_seed(seed));
        page.0.ports.iter_mut().for_each(|port| port.reach = Reach::default());
        assert_eq!(listed(&page), ever_shown(&page), "seed {seed}");
    }
}

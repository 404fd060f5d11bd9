//! Clipping and scroll reach: where each node can ever be seen, and what it moves with.

use crate::scene::{Flag, Port, Reach, Rect, Scene};

/// The space of what is fixed to the viewport.
const VIEWPORT: usize = 0;

/// A set of boxes that scrolling never moves against each other.
pub struct Space {
    /// `None` for the viewport.
    pub outer: Option<usize>,
    /// The part of the outer space through which this one shows.
    pub opening: Rect,
    /// How it moves against the outer space.
    pub reach: Reach,
}

/// What a containing block imposes on the boxes that it contains.
#[derive(Clone, Copy)]
struct Enclosure {
    space: usize,
    /// The part of the space that some scrolling shows.
    window: Rect,
}

/// Indices of the enclosures that apply to a node and to each kind of child.
#[derive(Clone, Copy, Default)]
struct Chain {
    own: u32,
    in_flow: u32,
    absolute: u32,
    fixed: u32,
    skewed: bool,
}

pub struct Layout {
    pub spaces: Vec<Space>,
    enclosures: Vec<Enclosure>,
    chains: Vec<Chain>,
}

impl Layout {
    pub fn of(scene: &Scene) -> Self {
        let viewport = scene.port(0).map_or(Rect::EVERYWHERE, |port| port.rect);
        let mut layout = Self {
            spaces: vec![Space { outer: None, opening: viewport, reach: Reach::default() }],
            enclosures: vec![Enclosure { space: VIEWPORT, window: viewport }],
            chains: Vec::with_capacity(scene.len()),
        };
        let document = scene.port(0).map_or(0, |port| layout.through_port(0, port, false));
        layout.chains.push(Chain { in_flow: document, absolute: document, ..Chain::default() });
        for node in 1..scene.len() {
            let chain = layout.chain(scene, node);
            layout.chains.push(chain);
        }
        layout
    }

    pub fn space(&self, node: usize) -> usize {
        self.enclosure(self.chains[node].own).space
    }

    /// The part of the node's space in which it can be seen.
    pub fn window(&self, node: usize) -> Rect {
        self.enclosure(self.chains[node].own).window
    }

    /// The part of the node's box that some scrolling shows.
    pub fn reachable(&self, scene: &Scene, node: usize) -> Rect {
        scene.record(node).bounds.intersection(self.window(node))
    }

    /// Whether its bounds only approximate its shape.
    pub fn is_skewed(&self, node: usize) -> bool {
        self.chains[node].skewed
    }

    fn chain(&mut self, scene: &Scene, node: usize) -> Chain {
        let record = scene.record(node);
        let mut chain =
            self.chains[if record.has(Flag::TopLayer) { 0 } else { scene.parent(node) }];
        chain.own = chain.in_flow;
        if record.has(Flag::Text) || !record.has(Flag::Rendered) {
            return chain;
        }
        chain.skewed |= record.has(Flag::Skewed);
        if record.has(Flag::Fixed) {
            chain.own = chain.fixed;
        } else if record.has(Flag::Absolute) {
            chain.own = chain.absolute;
        } else if record.has(Flag::Sticky) {
            chain.own = self.stuck(chain.own);
        }
        if let Some(clip) = scene.clip(node) {
            let space = self.enclosure(chain.own).space;
            for enclosure in [&mut chain.own, &mut chain.absolute, &mut chain.fixed] {
                // Against another space the clip moves, so only an empty one is sure to hide.
                if clip.is_empty() || self.enclosure(*enclosure).space == space {
                    *enclosure = self.narrowed(*enclosure, clip);
                }
            }
        }
        chain.in_flow = scene
            .port(node)
            .map_or(chain.own, |port| self.through_port(chain.own, port, chain.skewed));
        if record.has(Flag::Deferred) {
            chain.in_flow = self.deferred(chain.own, record.bounds);
        }
        if record.has(Flag::ContainsFixed) {
            chain.fixed = chain.in_flow;
        }
        if record.has(Flag::ContainsFixed) || record.has(Flag::ContainsAbsolute) {
            chain.absolute = chain.in_flow;
        }
        chain
    }

    fn through_port(&mut self, outside: u32, port: &Port, skewed: bool) -> u32 {
        let mut opening = Rect::EVERYWHERE;
        // A turned box clips along neither axis of the page, so it must clip along both of its own.
        let (clips_x, clips_y) =
            (port.clips_x && (port.clips_y || !skewed), port.clips_y && (port.clips_x || !skewed));
        if clips_x {
            (opening.left, opening.right) = (port.rect.left, port.rect.right);
        }
        if clips_y {
            (opening.top, opening.bottom) = (port.rect.top, port.rect.bottom);
        }
        if port.reach.is_zero() {
            return self.narrowed(outside, opening);
        }
        let any_way = port.reach.left + port.reach.up + port.reach.right + port.reach.down;
        let reach = if skewed {
            Reach { left: any_way, up: any_way, right: any_way, down: any_way }
        } else {
            port.reach
        };
        self.moving(outside, opening, reach)
    }

    /// A sticky box may follow its scroller's every move, or none of it.
    fn stuck(&mut self, outside: u32) -> u32 {
        let Reach { left, up, right, down } = self.spaces[self.enclosure(outside).space].reach;
        let reach = Reach { left: right, up: down, right: left, down: up };
        if reach.is_zero() { outside } else { self.moving(outside, Rect::EVERYWHERE, reach) }
    }

    /// A placeholder, even a flat one, grows to show all of its content once it is scrolled to.
    fn deferred(&mut self, outside: u32, placeholder: Rect) -> u32 {
        let opening =
            Rect { top: placeholder.top - 1.0, bottom: placeholder.bottom + 1.0, ..placeholder };
        self.moving(outside, opening, Reach { down: Rect::EVERYWHERE.bottom, ..Reach::default() })
    }

    fn moving(&mut self, outside: u32, opening: Rect, reach: Reach) -> u32 {
        let outside = self.enclosure(outside);
        let opening = opening.intersection(outside.window);
        self.spaces.push(Space { outer: Some(outside.space), opening, reach });
        self.add(Enclosure {
            space: self.spaces.len() - 1,
            window: reach.reveals(opening).finite(),
        })
    }

    fn narrowed(&mut self, outside: u32, clip: Rect) -> u32 {
        let outside = self.enclosure(outside);
        self.add(Enclosure { window: outside.window.intersection(clip), ..outside })
    }

    fn add(&mut self, enclosure: Enclosure) -> u32 {
        self.enclosures.push(enclosure);
        self.enclosures.len() as u32 - 1
    }

    fn enclosure(&self, index: u32) -> Enclosure {
        self.enclosures[index as usize]
    }
}

//! Drawing the controls' ids on a picture. The page itself is not touched.

use std::io::Cursor;

use crate::wire::{Action, Node, NodeId};

/// Each digit is five rows of three dots.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const DOT: i32 = 2;
const INK: [u8; 3] = [255, 255, 255];
const GROUND: [u8; 3] = [200, 0, 90];

/// Left, top, right and bottom.
pub(crate) type Rect = [f64; 4];

pub(crate) struct Placed<'a> {
    pub node: &'a Node,
    /// In the top document's CSS pixels.
    pub rect: Rect,
    /// The part that no scroller or frame cuts off.
    pub exposed: Rect,
}

pub(crate) fn overlap(a: Rect, b: Rect) -> Option<Rect> {
    let both = [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])];
    (both[0] < both[2] && both[1] < both[3]).then_some(both)
}

/// Where the nodes of a tree with bounds are. A frame's nodes have coordinates of their own.
pub(crate) fn place(root: &Node) -> Vec<Placed<'_>> {
    let mut placed = Vec::new();
    let everywhere = [f64::MIN, f64::MIN, f64::MAX, f64::MAX];
    let mut pending: Vec<_> =
        root.children.iter().map(|node| (node, [0.0; 2], everywhere)).collect();
    while let Some((node, mut origin, mut window)) = pending.pop() {
        if let Some(bounds) = node.bounds.filter(|_| node.role != "document") {
            let (left, top) = (origin[0] + f64::from(bounds.x), origin[1] + f64::from(bounds.y));
            let rect = [left, top, left + f64::from(bounds.width), top + f64::from(bounds.height)];
            let exposed = overlap(rect, window).unwrap_or_default();
            placed.push(Placed { node, rect, exposed });
            if node.role == "iframe" {
                let inner = node.children.iter().find(|inner| inner.role == "document");
                let scroll = inner.unwrap_or(node).scroll.unwrap_or_default();
                origin = [left - f64::from(scroll.x), top - f64::from(scroll.y)];
            }
            if node.role == "iframe" || node.scroll.is_some() {
                window = exposed;
            }
        }
        pending.extend(node.children.iter().map(|child| (child, origin, window)));
    }
    placed
}

/// The PNG of `area` with its controls marked, and their ids.
pub(crate) fn draw(png: &[u8], root: &Node, area: Rect) -> std::io::Result<(Vec<u8>, Vec<NodeId>)> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let info = reader.next_frame(&mut pixels)?;
    let mut canvas = Canvas {
        pixels,
        size: [info.width, info.height].map(|side| side as i32),
        samples: info.color_type.samples(),
    };

    // A picture of the viewport has its scrollbars too, and a screen's scale comes in quarters.
    let scale = (f64::from(info.width) / (area[2] - area[0]) * 4.0).round() / 4.0;
    let is_control = |own: &Placed| own.node.actions.iter().any(|&action| action != Action::Scroll);
    let marks: Vec<_> = place(root)
        .into_iter()
        .filter(is_control)
        .filter_map(|own| {
            let rect = overlap(own.exposed, area)?;
            Some((own.node.id, std::array::from_fn(|n| ((rect[n] - area[n % 2]) * scale) as i32)))
        })
        .collect();
    marks.iter().for_each(|&(_, rect)| canvas.frame(rect));
    marks.iter().for_each(|&(id, rect)| canvas.label(id, rect));

    let mut marked = Vec::new();
    let mut encoder = png::Encoder::new(&mut marked, info.width, info.height);
    encoder.set_color(info.color_type);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&canvas.pixels)?;
    Ok((marked, marks.into_iter().map(|(id, _)| id).collect()))
}

struct Canvas {
    pixels: Vec<u8>,
    size: [i32; 2],
    samples: usize,
}

impl Canvas {
    fn fill(&mut self, [left, top, right, bottom]: [i32; 4], colour: [u8; 3]) {
        for y in top.max(0)..bottom.min(self.size[1]) {
            for x in left.max(0)..right.min(self.size[0]) {
                let at = (y as usize * self.size[0] as usize + x as usize) * self.samples;
                let pixel = self.pixels[at..][..self.samples].iter_mut();
                pixel.zip(colour).for_each(|(sample, own)| *sample = own);
            }
        }
    }

    fn frame(&mut self, [left, top, right, bottom]: [i32; 4]) {
        for side in [
            [left, top, right, top + 1],
            [left, bottom - 1, right, bottom],
            [left, top, left + 1, bottom],
            [right - 1, top, right, bottom],
        ] {
            self.fill(side, GROUND);
        }
    }

    /// Astride the top left corner, where it hides the least of the control's own words.
    fn label(&mut self, id: NodeId, [left, top, ..]: [i32; 4]) {
        let digits = id.to_string();
        let (width, height) = (digits.len() as i32 * 4 * DOT, 6 * DOT);
        let (left, top) = (left.min(self.size[0] - width).max(0), (top - height + DOT).max(0));
        self.fill([left, top, left + width, top + height], GROUND);
        for (n, digit) in (0..).zip(digits.bytes()) {
            let shape = DIGITS[usize::from(digit - b'0')];
            for dot in (0..15).filter(|dot| shape >> (14 - dot) & 1 == 1) {
                let (x, y) = (left + 1 + (n * 4 + dot % 3) * DOT, top + 1 + dot / 3 * DOT);
                self.fill([x, y, x + DOT, y + DOT], INK);
            }
        }
    }
}

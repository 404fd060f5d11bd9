//! Pages of any size, each made both as HTML for a browser and as a scene for the core alone.

use ace_core::scene::{Attribute, Background, Facts, Flag, Port, Reach, Record, Rect};

/// The kinds of page that [`Page::new`] makes.
pub const SHAPES: [&str; 3] = ["table", "prose", "boxes"];

const LINE: f32 = 20.0;
const SENTENCE: &str = "A sample sentence stands here, about as long as those of a manual. ";

/// One document in two forms. The scene's geometry is a likeness of the browser's layout.
pub struct Page {
    /// For a browser.
    pub html: String,
    /// For the core.
    pub facts: Facts,
    parent: u32,
}

impl Page {
    /// A page of about this many DOM nodes, if `shape` is one of [`SHAPES`].
    pub fn new(shape: &str, nodes: usize) -> Option<Self> {
        let (tag, add_part): (_, fn(&mut Self, u32)) = match shape {
            "table" => ("table", Self::row),
            "prose" => ("main", Self::paragraph),
            "boxes" => ("div", Self::opaque_box),
            _ => return None,
        };
        let viewport = Port {
            node: 0,
            rect: Rect::new(0.0, 0.0, 1280.0, 720.0),
            clips_x: true,
            clips_y: true,
            reach: Reach { down: 1e7, ..Reach::default() },
        };
        let facts =
            Facts { records: vec![Record::default()], ports: vec![viewport], ..Facts::default() };
        let mut page = Self { html: "<!doctype html>".into(), facts, parent: 0 };
        page.element(tag, &[], Rect::new(0.0, 0.0, 1280.0, 1e7), |page| {
            for part in 0.. {
                if page.facts.records.len() >= nodes {
                    break;
                }
                add_part(page, part);
            }
        });
        Some(page)
    }

    fn row(&mut self, row: u32) {
        let top = row as f32 * LINE;
        let cell = |column: u8| Rect::new(f32::from(column) * 200.0, top, 200.0, LINE);
        self.element("tr", &[], Rect::new(0.0, top, 1000.0, LINE), |page| {
            page.element("td", &[], cell(0), |page| {
                page.element("input", &[("type", "checkbox")], cell(0), |_| {});
            });
            page.element("td", &[], cell(1), |page| {
                page.holding("a", &[("href", &format!("#{row}"))], cell(1), &format!("Part {row}"));
            });
            page.holding("td", &[], cell(2), "In stock");
            page.holding("td", &[], cell(3), &format!("{}.50", row % 90));
            page.holding("td", &[], cell(4), &format!("Shelf {}", row % 37));
        });
    }

    fn paragraph(&mut self, number: u32) {
        let bounds = Rect::new(0.0, number as f32 * 2.0 * LINE, 1280.0, 2.0 * LINE);
        if number.is_multiple_of(10) {
            return self.holding("h2", &[], bounds, &format!("Section {number}"));
        }
        self.element("p", &[], bounds, |page| {
            page.text(SENTENCE);
            page.holding("em", &[], bounds, "Some is stressed. ");
            page.text(SENTENCE);
            page.holding("a", &[("href", "#notes")], bounds, &format!("Note {number}"));
        });
    }

    /// The area stays the same, so that a larger page is also a deeper pile.
    fn opaque_box(&mut self, number: u32) {
        let (left, top) = (number * 7919 % 1117, number * 6007 % 2999);
        let style = format!(
            "position:absolute;left:{left}px;top:{top}px;width:120px;height:60px;background:#ccc"
        );
        let bounds = Rect::new(left as f32, top as f32, 120.0, 60.0);
        self.element("div", &[("style", &style)], bounds, |page| {
            let (node, paint_order) = (page.parent, number + 1);
            let record = &mut page.facts.records[node as usize];
            record.flags |= Flag::Absolute.repr | Flag::ContainsAbsolute.repr;
            record.paint_order = paint_order;
            page.facts.backgrounds.push(Background { node, rect: bounds, paint_order });
            let text = page.text(&format!("Box {number}"));
            text.bounds = Rect::new(bounds.left, bounds.top, 70.0, 18.0);
        });
    }

    fn holding(&mut self, tag: &str, attributes: &[(&str, &str)], bounds: Rect, text: &str) {
        self.element(tag, attributes, bounds, |page| _ = page.text(text));
    }

    fn element(
        &mut self,
        tag: &str,
        attributes: &[(&str, &str)],
        bounds: Rect,
        add_children: impl FnOnce(&mut Self),
    ) {
        let stored_tag = self.facts.store(tag);
        let record = self.record();
        (record.tag, record.bounds) = (stored_tag, bounds);
        record.set(Flag::Block, !matches!(tag, "a" | "em" | "input"));
        let key = record.key;

        self.html += &format!("<{tag}");
        for (name, value) in attributes {
            self.html += &format!(" {name}=\"{value}\"");
            if ace_core::scene::is_relevant_attribute(name) {
                let (name, value) = (self.facts.store(name), self.facts.store(value));
                self.facts.attributes.push(Attribute { name, value });
            }
        }
        self.html.push('>');
        let parent = std::mem::replace(&mut self.parent, key);
        add_children(self);
        self.parent = parent;
        if tag != "input" {
            self.html += &format!("</{tag}>");
        }
    }

    fn text(&mut self, text: &str) -> &mut Record {
        self.html += text;
        let text = self.facts.store(text);
        let record = self.record();
        record.text = text;
        record.set(Flag::Text, true);
        record
    }

    fn record(&mut self) -> &mut Record {
        let Record { bounds, paint_order, .. } = self.facts.records[self.parent as usize];
        let key = self.facts.records.len();
        self.facts.records.push(Record {
            flags: Flag::Rendered.repr,
            key: key as u32,
            parent: self.parent,
            first_attribute: self.facts.attributes.len() as u32,
            bounds,
            paint_order,
            ..Record::default()
        });
        &mut self.facts.records[key]
    }
}

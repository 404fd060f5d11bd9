//! Makes the records say what a person meets, where layout says something else or nothing.

use std::collections::HashMap;

use super::{Flag, Rect, Scene};

/// Stands for generated content that is decoration: like an icon, it is seen and not read.
const GLYPH: &str = "\u{e000}";

/// Whether an HTML element of this name is a control, belongs to one, or embeds something.
fn has_html_behaviour(tag: &str) -> bool {
    const CONTROLS: [&str; 7] =
        ["input", "select", "textarea", "button", "option", "details", "summary"];
    const OF_FORMS: [&str; 8] =
        ["form", "fieldset", "label", "optgroup", "output", "progress", "meter", "dialog"];
    const EMBEDDING: [&str; 10] = [
        "iframe",
        "frame",
        "fencedframe",
        "embed",
        "object",
        "canvas",
        "video",
        "audio",
        "img",
        "area",
    ];
    CONTROLS.contains(&tag) || OF_FORMS.contains(&tag) || EMBEDDING.contains(&tag)
}

/// Whether an element that has no style is a block.
fn is_block_by_default(tag: &str) -> bool {
    const BLOCKS: &str = "div p ul ol li dl dt dd table tr td th h1 h2 h3 h4 h5 h6 section form";
    BLOCKS.split(' ').any(|block| block == tag)
}

impl Scene {
    pub(super) fn mend(&mut self) {
        let (mut images, mut maps) = (HashMap::new(), Vec::new());
        for node in 1..self.len() {
            let is_drawn = self.has(node, Flag::Rendered) && !self.has(node, Flag::Invisible);
            match self.tag(node) {
                // An `input` in a drawing is no field, and no host may be asked to treat it as one.
                tag if self.has(node, Flag::Foreign) && has_html_behaviour(tag) => {
                    self.facts.records[node].tag = self.facts.store("foreign");
                }
                "::before" | "::after" => self.use_alternative_text(node),
                "canvas" if is_drawn && !self.has(node, Flag::Fallback) => self.show_fallback(node),
                "img" if is_drawn => {
                    if let Some(name) = self.map_used_by(node) {
                        images.entry(name.to_owned()).or_insert(node);
                    }
                }
                "map" if maps.last().is_none_or(|&outer| self.subtree(outer).end <= node) => {
                    maps.push(node);
                }
                _ => {}
            }
        }
        for map in maps {
            if let Some(&image) = self.map_name(map).and_then(|name| images.get(name)) {
                self.place_areas(map, image);
            }
        }
    }

    fn use_alternative_text(&mut self, pseudo: usize) {
        let Some(alternative) = self.attribute(pseudo, ":alt") else { return };
        let words = match alternative.trim() {
            "" => GLYPH.to_owned(),
            words => format!(" {words} "),
        };
        let mut words = Some(self.facts.store(&words));
        for text in self.children(pseudo).collect::<Vec<_>>() {
            self.facts.records[text].text = words.take().unwrap_or_default();
        }
    }

    fn show_fallback(&mut self, canvas: usize) {
        let around = *self.record(canvas);
        let mut nodes = self.subtree(canvas);
        nodes.next();
        while let Some(node) = nodes.next() {
            let tag = self.tag(node);
            let is_apology = self.parent(node) == canvas && self.text(node).contains("browser");
            if is_apology
                || self.has_attribute(node, "hidden")
                || matches!(tag, "script" | "style" | "noscript" | "template" | "iframe")
            {
                nodes.start = self.subtree(node).end;
                continue;
            }
            let is_block = is_block_by_default(tag);
            let record = &mut self.facts.records[node];
            (record.bounds, record.paint_order) = (around.bounds, around.paint_order);
            record.flags |= Flag::Rendered.repr | Flag::Fallback.repr;
            record.set(Flag::Block, is_block);
            record.set(Flag::Contents, false);
            record.set(Flag::Inert, around.has(Flag::Inert));
        }
    }

    fn map_used_by(&self, image: usize) -> Option<&str> {
        self.attribute(image, "usemap")?.strip_prefix('#')
    }

    fn map_name(&self, map: usize) -> Option<&str> {
        self.attribute(map, "name").or_else(|| self.attribute(map, "id"))
    }

    /// The image of which this `area` is a part.
    pub(crate) fn image_of(&self, area: usize) -> Option<usize> {
        let map = self.ancestors(area).find(|&above| self.tag(above) == "map")?;
        let name = self.map_name(map)?;
        (1..self.len())
            .find(|&node| self.has(node, Flag::Rendered) && self.map_used_by(node) == Some(name))
    }

    fn place_areas(&mut self, map: usize, image: usize) {
        let image = *self.record(image);
        for area in self.subtree(map) {
            if self.tag(area) == "area" && self.has_attribute(area, "href") {
                let bounds = self.area_bounds(area, image.bounds).finite();
                let record = &mut self.facts.records[area];
                record.bounds = bounds.intersection(image.bounds);
                record.paint_order = image.paint_order;
                record.set(Flag::Rendered, true);
                record.set(Flag::Inert, image.has(Flag::Inert));
            }
        }
    }

    fn area_bounds(&self, area: usize, image: Rect) -> Rect {
        let coordinates = self.attribute(area, "coords").unwrap_or_default().split([',', ' ', ';']);
        let numbers: Vec<f32> = coordinates.filter_map(|number| number.parse().ok()).collect();
        let at = |x: f32, y: f32| Rect::new(image.left + x, image.top + y, 0.0, 0.0);
        match numbers[..] {
            _ if self.attribute_is(area, "shape", "default") => image,
            [x, y, radius] => at(x - radius, y - radius).union(at(x + radius, y + radius)),
            _ => {
                let corners = numbers.chunks_exact(2).map(|pair| at(pair[0], pair[1]));
                corners.reduce(Rect::union).unwrap_or_default()
            }
        }
    }
}

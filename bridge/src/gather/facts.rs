//! Fills the core's records from a snapshot and the agent's measures.

use std::collections::HashSet;

use ace_core::limits;
use ace_core::scene::{
    Attribute, Color, Facts, Flag, Key, Record, Rect, Span, is_relevant_attribute,
};
use ace_core::sight::FAINT;
use url::Url;

use super::dom::Dom;
use super::geometry::Geometry;
use super::measure::{Ink, Mark, Measure, Measures, WHITE};
use super::paint::{PaintOrder, paint_orders};
use super::style::{flags, image_address};

/// Sets a `::backdrop`'s key apart from its element's. The snapshot has no node for it.
const BACKDROP: Key = 1 << 31;
/// Their text is never shown, and may be long.
const SOURCE_TAGS: [&str; 3] = ["script", "style", "noscript"];

/// What a node takes from its ancestors.
#[derive(Clone, Copy, Default)]
struct Context {
    parent: u32,
    scope: u32,
    /// The snapshot's boxes below here are left over from when they were shown.
    is_skipped: bool,
    is_editable: bool,
    is_inert: bool,
    in_modal: bool,
    is_item: bool,
}

pub(super) struct Builder<'a> {
    dom: &'a Dom<'a>,
    measures: &'a Measures,
    geometry: Geometry,
    paint: Vec<PaintOrder>,
    /// The modal dialog outside which all is inert.
    top_modal: Option<usize>,
    /// Set when links are wanted.
    base_url: Option<Url>,
    /// Fields that have been secret at some read of this document.
    secrets: &'a mut HashSet<Key>,
    /// A `::first-letter`'s text and box, which belong to the next text.
    first_letter: Option<(&'a str, Rect)>,
    facts: Facts,
}

impl<'a> Builder<'a> {
    pub fn new(
        dom: &'a Dom,
        measures: &'a Measures,
        secrets: &'a mut HashSet<Key>,
        links: bool,
    ) -> Self {
        let paint = paint_orders(dom);
        let is_modal =
            |&node: &usize| measures.marks.get(&dom.key(node)).is_some_and(|mark| mark.modal);
        let top_modal = measures
            .by_node
            .keys()
            .copied()
            .filter(is_modal)
            .max_by_key(|&node| paint[node].background);
        let base_url =
            links.then(|| Url::parse(dom.strings.get(dom.document.base_url)).ok()).flatten();
        let geometry = Geometry::new(dom, measures);
        let facts = Facts { records: Vec::with_capacity(dom.len()), ..Facts::default() };
        Self {
            dom,
            measures,
            geometry,
            paint,
            top_modal,
            base_url,
            secrets,
            first_letter: None,
            facts,
        }
    }

    pub fn build(mut self) -> Facts {
        let viewport = self.geometry.viewport;
        self.facts.ports.push(viewport);
        let ground = if self.measures.viewport.is_white { WHITE } else { Color::default() };
        let key = self.dom.key(0);
        self.add(Record { key, bounds: viewport.rect, ground, ..Record::default() });
        let context = Context::default();
        let mut pending = Vec::new();
        self.queue_children(0, context, &mut pending);
        while let Some((node, context)) = pending.pop() {
            if self.facts.records.len() >= limits::SCENE_NODES
                || self.facts.strings.len() >= limits::SCENE_TEXT
            {
                self.facts.truncated = true;
                break;
            }
            if self.dom.is_text(node) {
                self.add_text(node, context);
            } else if self.dom.name(node) == "::first-letter" {
                let letter = self.drawn_text(node, context).next();
                self.first_letter = letter;
            } else {
                let inside = self.add_element(node, context);
                self.queue_children(node, inside, &mut pending);
            }
        }
        self.facts
    }

    /// Queues them so that they are taken in the order of the page.
    fn queue_children(&self, node: usize, inside: Context, pending: &mut Vec<(usize, Context)>) {
        let dom = self.dom;
        let is_source =
            !dom.shows_children(node) && SOURCE_TAGS.iter().any(|tag| dom.is(node, tag));
        let is_closed = dom.is(node, "details") && dom.attribute(node, "open").is_none();
        let summary =
            is_closed.then(|| dom.children(node).find(|&child| dom.is(child, "summary"))).flatten();
        let rank = |child: usize| match dom.name(child) {
            "::first-letter" => Some(0),
            "::marker" => Some(1),
            "::before" => Some(2),
            "::after" => Some(4),
            _ if dom.is_pseudo(child) => None,
            _ => (dom.is_element(child) || dom.is_text(child) && !is_source).then_some(3),
        };
        let first = pending.len();
        for child in dom.children(node).filter(|&child| rank(child).is_some()) {
            let is_folded = is_closed && Some(child) != summary && !dom.is_pseudo(child);
            pending.push((child, Context { is_skipped: inside.is_skipped || is_folded, ..inside }));
        }
        pending[first..].sort_by_key(|&(child, _)| rank(child));
        pending[first..].reverse();
    }

    fn add(&mut self, record: Record) -> u32 {
        let first_attribute = self.facts.attributes.len() as u32;
        self.facts.records.push(Record { first_attribute, ..record });
        self.facts.records.len() as u32 - 1
    }

    fn add_attribute(&mut self, name: &str, value: &str) {
        let attribute = Attribute { name: self.facts.store(name), value: self.store(value) };
        self.facts.attributes.push(attribute);
    }

    /// Stores no more than the scene may hold.
    fn store(&mut self, text: &str) -> Span {
        let kept =
            text.floor_char_boundary(limits::SCENE_TEXT.saturating_sub(self.facts.strings.len()));
        self.facts.truncated |= kept < text.len();
        self.facts.store(&text[..kept])
    }

    fn record(&self, node: usize, context: Context) -> Record {
        let is_inert = context.is_inert || self.top_modal.is_some() && !context.in_modal;
        Record {
            key: self.dom.key(node),
            parent: context.parent,
            scope: context.scope,
            paint_order: self.paint[node].content,
            flags: flags([(Flag::Editable, context.is_editable), (Flag::Inert, is_inert)]),
            ..Record::default()
        }
    }

    fn bounds(&self, row: usize) -> Rect {
        self.geometry.in_css_pixels(self.dom.box_bounds(row))
    }

    /// The texts that a node's boxes draw, with their bounds.
    fn drawn_text(&self, node: usize, context: Context) -> impl Iterator<Item = (&'a str, Rect)> {
        let rows = self.dom.boxes(node).filter(move |_| !context.is_skipped);
        let texts = rows.map(move |row| (self.dom.box_text(row), self.bounds(row)));
        texts.filter(|(text, _)| !text.is_empty())
    }

    /// Adds a text node, or a pseudo-element's text.
    fn add_text(&mut self, node: usize, context: Context) {
        let dom = self.dom;
        let mut record = self.record(node, context);
        record.set(Flag::Text, true);
        let style = dom.style(node).filter(|_| !context.is_skipped);
        let mut pieces: Vec<_> = self.drawn_text(node, context).collect();
        let is_marker = dom.name(node) == "::marker";
        let is_blank = pieces.iter().all(|(text, _)| text.trim().is_empty()) && !pieces.is_empty();
        if style.is_some() && !is_marker && !is_blank {
            pieces.splice(..0, self.first_letter.take());
        }
        if let Some(style) = style.filter(|_| !pieces.is_empty()) {
            let owner = if dom.is_text(node) { dom.parent(node) } else { node };
            record.flags |= Flag::Rendered.repr | style.inherited_flags() | style.text_flags();
            record.font_size = style.font_size();
            if let Some(ink) = self.measures.by_node.get(&owner).and_then(|owner| owner.ink) {
                record.set(Flag::PlainInk, true);
                record.ink = style.ink().filter(|_| ink == Ink::Plain).unwrap_or_default();
            }
            let boxes = pieces.iter().map(|&(_, bounds)| bounds);
            record.bounds =
                boxes.filter(|bounds| !bounds.is_empty()).reduce(Rect::union).unwrap_or_default();
            record.text = self.facts.store("");
            for (text, _) in pieces {
                record.text.length += self.store(text).length;
            }
        } else if dom.is_text(node) {
            record.text = self.store(dom.strings.get(dom.document.nodes.node_value[node]));
        } else {
            return;
        }
        self.add(record);
    }

    /// Gives the context of its children.
    fn add_element(&mut self, node: usize, outside: Context) -> Context {
        let (dom, measures) = (self.dom, self.measures);
        let (no_measure, no_mark) = (Measure::default(), Mark::default());
        let measure = measures.by_node.get(&node).unwrap_or(&no_measure);
        let mark = measures.marks.get(&dom.key(node)).unwrap_or(&no_mark);
        let context = self.own_context(node, outside, measure);
        let style = dom.style(node).filter(|_| !context.is_skipped);

        let mut record = self.record(node, context);
        record.tag = self.store(dom.name(node));
        self.facts.strings[record.tag.start as usize..].make_ascii_lowercase();
        record.flags |= self.state_flags(node, mark);
        if let (Some(style), Some(row)) = (style, dom.first_box(node)) {
            record.bounds = self.bounds(row);
            record.flags |= Flag::Rendered.repr | style.inherited_flags() | style.element_flags();
            record.flags |= measure.flags()
                | flags([(Flag::Atomic, context.is_item), (Flag::Veiled, dom.is_shape(node))]);
            record.ground = style.ground().unwrap_or_default();
            record.dimming = if mark.fading { 0 } else { style.dimming() };
        } else if dom.shows_children(node) && !context.is_skipped {
            // Without a box it has no style here, but what it holds has inherited it.
            let heir = dom.subtree(node).find_map(|inner| dom.style(inner));
            record.flags |= Flag::Contents.repr | heir.map_or(0, |style| style.inherited_flags());
        }
        self.add_value(node, mark, &mut record);
        let index = self.add(record);
        self.add_attributes(
            node,
            style.map_or("", |style| style.background_image()),
            measure,
            mark,
        );
        if let Some(style) = style {
            self.geometry.add_shapes(
                &mut self.facts,
                index,
                &style,
                measure,
                self.paint[node].background,
            );
        }

        let inside = Context {
            parent: index,
            is_skipped: context.is_skipped || measure.hides_content,
            is_item: style.map_or(context.is_item, |style| style.has_items()),
            ..context
        };
        if let Some(backdrop) = mark.backdrop.filter(|_| style.is_some()) {
            self.add_backdrop(node, inside, backdrop);
        }
        if dom.is_pseudo(node) {
            self.add_text(node, inside);
        }
        inside
    }

    fn own_context(&self, node: usize, mut context: Context, measure: &Measure) -> Context {
        let dom = self.dom;
        if !dom.is_pseudo(node) {
            let is_light = dom.shadow_mode(node).is_empty();
            context.scope =
                if is_light { 0 } else { measure.scope.unwrap_or(context.scope.max(1)) };
        }
        if self.top_modal == Some(node) {
            (context.in_modal, context.is_inert) = (true, false);
        }
        context.is_inert |= dom.attribute(node, "inert").is_some();
        if let Some(style) = dom.style(node) {
            context.is_editable = style.is_editable() && !dom.is_pseudo(node) && !context.is_inert;
        }
        context
    }

    fn state_flags(&self, node: usize, mark: &Mark) -> u64 {
        let (dom, nodes) = (self.dom, &self.dom.document.nodes);
        // The agent leaves options out of its search, since there may be thousands.
        let is_disabled_option =
            dom.is(node, "option") && dom.attribute(node, "disabled").is_some();
        flags([
            (Flag::Checked, nodes.input_checked.has(node) || nodes.option_selected.has(node)),
            (Flag::Disabled, mark.disabled || is_disabled_option),
            (Flag::Focused, mark.focused),
            (Flag::Indeterminate, mark.indeterminate),
            (Flag::Modal, mark.modal),
            (Flag::Animating, mark.animating),
            (Flag::Masked, mark.masked),
            (Flag::Invisible, mark.hidden),
            (Flag::Foreign, dom.is_foreign(node)),
        ])
    }

    fn add_value(&mut self, node: usize, mark: &Mark, record: &mut Record) {
        let (dom, nodes) = (self.dom, &self.dom.document.nodes);
        let Some(value) = nodes.input_value.get(node).or_else(|| nodes.text_value.get(node)) else {
            return;
        };
        record.text = self.store(mark.files.as_deref().unwrap_or(dom.strings.get(value)));
        let is_password =
            dom.attribute(node, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("password"));
        if is_password || record.has(Flag::Masked) {
            self.secrets.insert(record.key);
        }
        record.set(Flag::Masked, self.secrets.contains(&record.key));
    }

    fn add_attributes(
        &mut self,
        node: usize,
        background_image: &str,
        measure: &Measure,
        mark: &Mark,
    ) {
        for (name, value) in
            self.dom.attributes(node).filter(|(name, _)| is_relevant_attribute(name))
        {
            self.add_attribute(name, value);
            if matches!(name, "href" | "xlink:href")
                && let Some(address) = self.base_url.as_ref().and_then(|base| base.join(value).ok())
            {
                self.add_attribute(":href", address.as_str());
            }
        }
        if let Some(style) = self
            .dom
            .style(node)
            .filter(|style| style.is_editable())
            .and_then(|_| self.dom.attribute(node, "style"))
            && self.dom.name(node).eq_ignore_ascii_case("span")
        {
            self.add_attribute(":style", style);
        }
        if let Some(address) =
            image_address(background_image).or_else(|| image_address(&measure.image))
        {
            self.add_attribute(":image", address);
        }
        if let Some(alternative) = measure.alt.first() {
            self.add_attribute(":alt", alternative);
        }
        if !mark.invalid.is_empty() {
            self.add_attribute(":invalid", &mark.invalid);
        }
    }

    fn add_backdrop(&mut self, node: usize, inside: Context, place: [f32; 4]) {
        let paint_order = self.paint[node].background.saturating_sub(1);
        let record = Record {
            key: self.dom.key(node) | BACKDROP,
            parent: inside.parent,
            scope: inside.scope,
            flags: Flag::Rendered.repr | Flag::Block.repr | Flag::Fixed.repr | Flag::TopLayer.repr,
            tag: self.facts.store("::backdrop"),
            bounds: self.geometry.in_viewport(place),
            paint_order,
            ..Record::default()
        };
        let node = self.add(record);
        self.facts.backgrounds.push(ace_core::scene::Background {
            node,
            rect: record.bounds,
            paint_order,
        });
    }
}

impl Measure {
    fn flags(&self) -> u64 {
        flags([
            (Flag::Veiled, self.veiled),
            (Flag::Skewed, self.skewed),
            (Flag::FilteredOut, self.filter_opacity.first().is_some_and(|&left| left <= FAINT)),
            (Flag::Rounded, self.rounded),
            (Flag::Reordered, self.reordered),
            (Flag::ContainsFixed, self.contains_fixed),
            (Flag::TopLayer, self.top_layer),
            (Flag::Deferred, self.defers_content),
        ])
    }
}

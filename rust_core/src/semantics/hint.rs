//! The best clue that a page has for something without a name.

use super::{Semantics, vocabulary};
use crate::scene::Flag;
use crate::text::excerpt;

/// Attributes in which pages put a tooltip, best first.
pub const TOOLTIP_ATTRIBUTES: [&str; 6] = [
    "title",
    "data-tooltip",
    "data-title",
    "data-original-title",
    "data-bs-original-title",
    "data-bs-title",
];
/// And those in which they put an icon's name.
pub const ICON_ATTRIBUTES: [&str; 2] = ["data-icon", "icon"];

/// Nodes that are searched for a clue.
const MOST_NODES: usize = 24;
const LONGEST: usize = 80;

/// `trash` from `/img/trash.png?v=2`.
fn file_stem(url: &str) -> Option<String> {
    if url.starts_with("data:") || url.starts_with("blob:") {
        return None;
    }
    let file = url.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next()?;
    let stem = file.split('.').next()?.replace("%20", " ");
    (!stem.is_empty()).then_some(stem)
}

impl Semantics<'_> {
    pub fn svg_title(&self, svg: usize) -> Option<&str> {
        let scene = self.scene;
        let title =
            scene.children(svg).take(MOST_NODES).find(|&child| scene.tag(child) == "title")?;
        scene.children(title).next().map(|text| scene.text(text))
    }

    pub fn tooltip(&self, node: usize) -> Option<&str> {
        TOOLTIP_ATTRIBUTES.iter().find_map(|name| self.scene.filled_attribute(node, name))
    }

    /// A clue that only an icon would have: a tooltip, an SVG title, an icon class or a file name.
    pub fn icon_hint(&self, node: usize) -> Option<String> {
        let scene = self.scene;
        let stated = |node| {
            let icon =
                || ICON_ATTRIBUTES.iter().find_map(|name| scene.filled_attribute(node, name));
            self.tooltip(node).or_else(icon).map(str::to_owned)
        };
        let icon_name = |node| match scene.tag(node) {
            "svg" => self.svg_title(node).map(str::to_owned),
            "use" => vocabulary::icon_name(
                scene
                    .attribute(node, "href")
                    .or_else(|| scene.attribute(node, "xlink:href"))?
                    .rsplit('#')
                    .next()?,
            ),
            tag if tag.ends_with("-icon") => {
                scene.filled_attribute(node, "name").map(str::to_owned)
            }
            _ => None,
        };
        let icon_class = |node| self.classes(node).find_map(vocabulary::icon_class);
        let image = |node| {
            file_stem(scene.attribute(node, "src").or_else(|| scene.attribute(node, ":image"))?)
        };
        self.first_clue(node, &[&stated, &icon_name, &icon_class, &image])
    }

    /// Any clue at all, for a control, which must be told from its neighbours.
    pub fn hint(&self, node: usize) -> Option<String> {
        let scene = self.scene;
        let form_name = |node| {
            self.field(node).and_then(|_| scene.filled_attribute(node, "name")).map(str::to_owned)
        };
        let class = |node| {
            self.classes(node)
                .filter(|class| !class.contains(|c: char| c.is_ascii_digit()))
                .find_map(vocabulary::purpose)
        };
        let id = |node| vocabulary::purpose(scene.attribute(node, "id")?);
        let destination = |node| file_stem(scene.attribute(node, "href")?);
        let port = || self.is_port(node).then(|| self.side_of(node)).flatten();
        self.icon_hint(node)
            .or_else(|| port().map(|side| format!("{side} port")))
            .or_else(|| self.first_clue(node, &[&form_name, &class, &id, &destination]))
    }

    fn classes(&self, node: usize) -> impl Iterator<Item = &str> {
        self.scene
            .attribute(node, "class")
            .unwrap_or_default()
            .split_ascii_whitespace()
            .take(MOST_NODES)
    }

    fn first_clue(
        &self,
        node: usize,
        clues: &[&dyn Fn(usize) -> Option<String>],
    ) -> Option<String> {
        let scene = self.scene;
        let is_part = |&inner: &usize| {
            inner == node || scene.is_laid_out(inner) && !scene.has(inner, Flag::Text)
        };
        // What is written in an editor says nothing of the editor.
        let most = if self.field(node).is_some() { 1 } else { MOST_NODES };
        let parts = || scene.subtree(node).take(most).filter(is_part);
        clues.iter().find_map(|clue| parts().find_map(clue)).map(|clue| excerpt(&clue, LONGEST))
    }
}

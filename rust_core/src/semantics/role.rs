//! Roles: an author's `role`, or else the one that the element implies.

use bitflags::bitflags;

use super::field::FieldKind;
use crate::scene::{Flag, Scene};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// A person operates it.
        const CONTROL = 1;
        /// Clicking is how.
        const CLICK = 1 << 1;
        /// Its content is its name.
        const NAMED_BY_CONTENT = 1 << 2;
        const CHECKABLE = 1 << 3;
        /// It shows something other than text, and so stays when it has no children.
        const PICTURE = 1 << 4;
        /// It arranges other things, so a listener on it is taken for delegation.
        const CONTAINER = 1 << 5;
        /// It stays when empty, to keep its column.
        const CELL = 1 << 6;
        /// It has a value within a range.
        const RANGE = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Role {
    /// Empty for an element without meaning.
    pub name: &'static str,
    pub traits: Traits,
}

const PRESSED: Traits = Traits::CONTROL.union(Traits::CLICK).union(Traits::NAMED_BY_CONTENT);

const ROLES: &[(Traits, &[&str])] = &[
    (PRESSED, &["link", "button", "tab", "menuitem", "option", "treeitem"]),
    (Traits::CELL, &["cell", "gridcell", "columnheader", "rowheader"]),
    (
        Traits::empty(),
        &[
            "listitem",
            "row",
            "article",
            "figure",
            "blockquote",
            "alert",
            "status",
            "tooltip",
            "note",
            "timer",
            "math",
        ],
    ),
    (Traits::NAMED_BY_CONTENT, &["heading"]),
    (
        PRESSED.union(Traits::CHECKABLE),
        &["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"],
    ),
    (Traits::CONTROL.union(Traits::CLICK), &["combobox", "textbox", "searchbox"]),
    (Traits::CONTROL.union(Traits::RANGE), &["slider", "spinbutton"]),
    (Traits::RANGE, &["progressbar", "meter"]),
    (Traits::PICTURE, &["img"]),
    (
        Traits::CONTAINER,
        &[
            "list",
            "table",
            "grid",
            "treegrid",
            "tree",
            "listbox",
            "menu",
            "menubar",
            "tablist",
            "tabpanel",
            "toolbar",
            "radiogroup",
            "group",
            "form",
            "search",
            "dialog",
            "alertdialog",
            "main",
            "navigation",
            "banner",
            "contentinfo",
            "complementary",
            "region",
            "feed",
            "log",
            "application",
        ],
    ),
];

impl Role {
    pub const DOCUMENT: Self = Self { name: "document", traits: Traits::CONTAINER };
    pub const CELL: Self = Self { name: "cell", traits: Traits::CELL };

    pub fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    pub fn is_none(self) -> bool {
        self.name.is_empty()
    }

    fn named(name: &str) -> Option<Self> {
        if name.is_empty() {
            return None;
        }
        ROLES.iter().find_map(|&(traits, names)| {
            names
                .iter()
                .find(|known| known.eq_ignore_ascii_case(name))
                .map(|&name| Self { name, traits })
        })
    }

    /// `in_section`: it is inside an element that gives a header or footer only local meaning.
    pub fn of(scene: &Scene, node: usize, field: Option<FieldKind>, in_section: bool) -> Self {
        // ARIA has no roles for these, and nothing else may stand for them.
        match scene.tag(node) {
            "iframe" | "frame" | "fencedframe" => {
                return Self { name: "iframe", traits: Traits::PICTURE };
            }
            "embed" | "object"
                if !scene.children(node).any(|child| scene.has(child, Flag::Rendered)) =>
            {
                return Self { name: "iframe", traits: Traits::PICTURE };
            }
            "canvas" => return Self { name: "canvas", traits: Traits::PICTURE },
            "video" => return Self { name: "video", traits: Traits::PICTURE },
            "audio" => return Self { name: "audio", traits: Traits::PICTURE },
            _ => {}
        }
        let implied = Self::named(implied(scene, node, field, in_section)).unwrap_or_default();
        let mut claims = scene.attribute(node, "role").unwrap_or_default().split_ascii_whitespace();
        let claims_several = claims.clone().nth(1).is_some();
        let claimed = claims.find_map(|claim| match claim {
            "none" | "presentation" | "generic" | "paragraph" | "rowgroup" => Some(Self::default()),
            "image" => Self::named("img"),
            // A landmark without a name gives way to the next claim.
            "region" if !has_author_name(scene, node) => None,
            "form" if !has_author_name(scene, node) && claims_several => None,
            _ => Self::named(claim),
        });
        match claimed {
            // What can be focused or has a name cannot be mere presentation.
            Some(role)
                if role.is_none()
                    && implied.name == "heading"
                    && (has_author_name(scene, node) || scene.has_attribute(node, "tabindex")) =>
            {
                implied
            }
            // What works as a control stays one, whatever it claims to be.
            Some(role) if role.is(Traits::CONTROL) || !implied.is(Traits::CONTROL) => role,
            _ => implied,
        }
    }
}

fn has_author_name(scene: &Scene, node: usize) -> bool {
    scene
        .filled_attribute(node, "aria-label")
        .or_else(|| scene.filled_attribute(node, "aria-labelledby"))
        .is_some()
}

fn implied(scene: &Scene, node: usize, field: Option<FieldKind>, in_section: bool) -> &'static str {
    if let Some(field) = field {
        return field.role(scene, node);
    }
    match scene.tag(node) {
        "a" | "area"
            if scene.has_attribute(node, "href") || scene.has_attribute(node, "xlink:href") =>
        {
            "link"
        }
        "button" | "summary" => "button",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "img" => "img",
        "ul" | "ol" | "menu" => "list",
        "li" => "listitem",
        "table" => "table",
        "tr" => "row",
        "td" => "cell",
        "th" if is_row_header(scene, node) => "rowheader",
        "th" => "columnheader",
        "fieldset" | "details" | "address" => "group",
        "form" => "form",
        "search" => "search",
        "dialog" => "dialog",
        "main" => "main",
        "nav" => "navigation",
        "aside" if !is_in_article(scene, node) || has_author_name(scene, node) => "complementary",
        "header" if !in_section => "banner",
        "footer" if !in_section => "contentinfo",
        "section" if has_author_name(scene, node) => "region",
        "article" => "article",
        "figure" => "figure",
        "blockquote" => "blockquote",
        "output" => "status",
        "progress" => "progressbar",
        "meter" => "meter",
        _ => "",
    }
}

fn is_in_article(scene: &Scene, node: usize) -> bool {
    const LEVELS: usize = 32;
    let mut around = scene.ancestors(node).take(LEVELS);
    around.any(|above| matches!(scene.tag(above), "article" | "aside" | "nav" | "section"))
}

fn is_row_header(scene: &Scene, node: usize) -> bool {
    const NEIGHBOURS: usize = 8;
    if scene.has_attribute(node, "scope") {
        return scene.attribute_is(node, "scope", "row")
            || scene.attribute_is(node, "scope", "rowgroup");
    }
    let row = scene.parent(node);
    scene.tag(scene.parent(row)) != "thead"
        && scene.children(row).take(NEIGHBOURS).any(|cell| scene.tag(cell) == "td")
}

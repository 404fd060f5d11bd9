//! What a person sees change though the tree does not: icons, and the classes that show a choice.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::busy;
use crate::scene::Flag;
use crate::semantics::Semantics;
use crate::sight::Sight;
use crate::text::is_blank;

/// Classes with these words follow the pointer or the focus, or keep a form's books. Any action
/// would change them.
const PASSING: &[&str] = &["dirty", "focus", "hover", "pristine", "ripple", "touched"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Looks {
    pub fingerprint: u64,
    /// How many elements say by an attribute or a class that they are busy.
    pub busy_signs: usize,
}

impl Looks {
    /// `left_out` is as for the tree's builder.
    pub fn of(semantics: &Semantics, left_out: &[bool]) -> Self {
        let scene = semantics.scene;
        let mut hasher = DefaultHasher::new();
        let mut busy_signs = 0;
        for node in (1..scene.len())
            .filter(|&node| left_out.get(node) != Some(&true) && is_seen(semantics, node))
        {
            if scene.has(node, Flag::Text) {
                // An icon font's glyph is nothing to read.
                let text = scene.text(node).trim();
                if !text.is_empty() && is_blank(text) {
                    text.hash(&mut hasher);
                }
                continue;
            }
            let class = scene.attribute(node, "class").unwrap_or_default();
            busy_signs += usize::from(
                busy::is_named_by(class) || scene.attribute_is(node, "aria-busy", "true"),
            );
            // The order of an element's classes means nothing.
            let lasting = class.split_ascii_whitespace().filter(|name| !is_passing(name));
            let classes = lasting.fold(0, |all: u64, name| all.wrapping_add(quick_hash(name)));
            let is_picture = matches!(scene.tag(node), "img" | "svg" | "use" | "canvas");
            let image = scene.attribute(node, ":image");
            // An editor's formatting is not in its value.
            let is_format = scene.has(node, Flag::Editable)
                && !matches!(scene.tag(node), "p" | "div" | "br" | "span");
            if classes != 0 || is_picture || image.is_some() || is_format {
                (classes, image, is_format.then(|| scene.tag(node))).hash(&mut hasher);
            }
            if is_picture {
                ["src", "href", "xlink:href"]
                    .map(|name| scene.attribute(node, name))
                    .hash(&mut hasher);
            }
        }
        Self { fingerprint: hasher.finish(), busy_signs }
    }
}

pub(super) fn is_seen(semantics: &Semantics, node: usize) -> bool {
    semantics.sight(node) == Sight::Shown && !semantics.scene.record(node).bounds.is_empty()
}

fn is_passing(class: &str) -> bool {
    let holds = |word: &&str| {
        class.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    PASSING.iter().any(holds)
}

/// FNV-1a, since a page has many short classes.
fn quick_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

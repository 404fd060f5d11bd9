//! What the tree leaves out, and why.

use crate::limits;
use crate::scene::Flag;
use crate::semantics::Semantics;
use crate::sight::Sight;
use crate::text::{excerpt, is_blank};
use crate::wire::{Dropped, Omitted};

pub fn of(semantics: &Semantics) -> (Omitted, Vec<Dropped>) {
    let scene = semantics.scene;
    let (mut omitted, mut dropped) = (Omitted::default(), Vec::new());
    for node in (1..scene.len()).filter(|&node| !semantics.is_offered(node)) {
        let is_text = scene.has(node, Flag::Text);
        let element = if is_text { scene.parent(node) } else { node };
        let matters = match scene.tag(element) {
            "script" | "style" | "title" | "noscript" | "option" | "textarea" if is_text => false,
            _ if is_text => !is_blank(scene.text(node)),
            tag => semantics.is_control(node) || matches!(tag, "img" | "button" | "iframe"),
        };
        let (count, cause) = match semantics.sight(node) {
            _ if !matters => continue,
            Sight::Shown | Sight::Hidden => (&mut omitted.hidden, "hidden"),
            Sight::Transparent => (&mut omitted.transparent, "transparent"),
            Sight::Clipped => (&mut omitted.clipped, "clipped"),
            Sight::Occluded => (&mut omitted.occluded, "occluded"),
        };
        *count += 1;
        let bounds = scene.record(node).bounds;
        if !bounds.is_empty() && dropped.len() < limits::DROPPED {
            // An editor's text is a value, and may be a secret.
            let text =
                if is_text && !scene.has(element, Flag::Editable) { scene.text(node) } else { "" };
            let (tag, text) =
                (excerpt(scene.tag(element), limits::EXCERPT), excerpt(text, limits::EXCERPT));
            dropped.push(build!(Dropped {
                cause: cause.into(),
                bounds: bounds.rounded(),
                tag,
                text
            }));
        }
    }
    (omitted, dropped)
}

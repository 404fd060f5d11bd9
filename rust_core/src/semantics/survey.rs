//! What has been worked out about each node of a scene, kept apart from the scene.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use super::relations::{Links, Relations};
use super::{Meaning, Semantics};
use crate::scene::Scene;
use crate::sight::Sights;

pub struct Survey {
    links: Links,
    sights: Sights,
    meanings: Vec<Meaning>,
    faces: HashMap<usize, usize>,
}

impl Survey {
    pub fn of(scene: &Scene) -> Self {
        let (links, sights) = (Links::of(scene), Sights::of(scene));
        let blank = Self { links, sights, meanings: Vec::new(), faces: HashMap::new() };
        let mut semantics = blank.on(scene);
        semantics.complete();
        let (meanings, faces) = (semantics.meanings.into_owned(), semantics.faces.into_owned());
        Self { meanings, faces, ..blank }
    }

    /// `scene` is the one that was surveyed, or one that the survey outlasts.
    pub fn on<'a>(&'a self, scene: &'a Scene) -> Semantics<'a> {
        Semantics {
            scene,
            relations: Relations::new(scene, &self.links),
            sights: &self.sights.of_nodes,
            meanings: Cow::Borrowed(&self.meanings),
            faces: Cow::Borrowed(&self.faces),
            embedded: RefCell::default(),
        }
    }

    /// Whether this survey of `base` holds for a rewording of it. The `changed` nodes all lie
    /// below the `roots`.
    pub fn outlasts(
        &self,
        base: &Scene,
        scene: &Scene,
        roots: &[usize],
        changed: &[usize],
    ) -> bool {
        let (then, now) = (self.on(base), self.on(scene));
        // Values, faces and secrets are worked out for the page as a whole.
        let holds = |node| {
            now.field(node).is_none()
                && !now.is_on_face(node)
                && then.guesses_by_boxes(node) == now.guesses_by_boxes(node)
        };
        roots.iter().all(|&root| scene.subtree(root).chain(scene.ancestors(root)).all(holds))
            && self.sights.outlast(base, scene, changed)
    }
}

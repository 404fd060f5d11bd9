//! Puts each frame's tree in the place of the element that holds it.

use std::collections::HashMap;

use super::{Address, DocumentId, Edition, Ids};
use crate::limits;
use crate::tree::FrameTree;
use crate::wire::{Node, NodeId, Omitted, PageContent, ReadParams};

/// What a host has for one frame.
#[derive(Debug, Default)]
pub struct Frame {
    pub document: DocumentId,
    /// The element that holds it; `None` for the top frame.
    pub owner: Option<Address>,
    /// `None` if it did not answer.
    pub tree: Option<FrameTree>,
    /// Only from a host that remembers what it has sent.
    pub edition: Option<Edition>,
    /// The target through which it could be read instead.
    pub target_id: String,
    /// It is in the top frame's process, where its keys are the DOM domain's ids.
    pub is_local: bool,
}

struct Joining<'a> {
    ids: &'a mut Ids,
    params: &'a ReadParams,
    /// By the document that holds them.
    waiting: HashMap<DocumentId, Vec<Frame>>,
    page: PageContent,
}

/// `frames` has the top frame first. A frame whose owner is not in the tree stays out.
pub fn join(
    ids: &mut Ids,
    frames: Vec<Frame>,
    params: &ReadParams,
    url: String,
    title: String,
    ready: bool,
) -> PageContent {
    let omitted = params.include_debug_info.then(Omitted::default);
    let title = crate::text::excerpt(&title, limits::NAME);
    let page = build!(PageContent { url, title, ready, omitted });
    let mut joining = Joining { ids, params, waiting: HashMap::new(), page };
    let mut frames = frames.into_iter();
    let top = frames.next().unwrap_or_default();
    for frame in frames {
        if let Some(owner) = frame.owner {
            joining.waiting.entry(owner.document).or_default().push(frame);
        }
    }
    if let Some(mut tree) = top.tree {
        joining.page.dropped = std::mem::take(&mut tree.dropped);
        joining.page.content = joining.document(top.document, tree, true, limits::DEPTH);
        hoist(&mut joining.page.content, limits::DEPTH);
    }
    joining.page
}

impl Joining<'_> {
    /// Recursion is on the nesting of frames, of which `levels` more are allowed.
    fn document(
        &mut self,
        document: DocumentId,
        tree: FrameTree,
        is_local: bool,
        levels: usize,
    ) -> Node {
        let FrameTree { mut root, truncated, omitted, formatted, mut private, .. } = tree;
        self.page.truncated |= truncated;
        if let Some(all) = &mut self.page.omitted {
            all.hidden = all.hidden.saturating_add(omitted.hidden);
            all.transparent = all.transparent.saturating_add(omitted.transparent);
            all.clipped = all.clipped.saturating_add(omitted.clipped);
            all.occluded = all.occluded.saturating_add(omitted.occluded);
        }
        self.ids.assign(document, &mut root, is_local && self.params.include_debug_info);
        self.ids.assign_private(document, &mut private);
        self.page.private.append(&mut private);
        let scope = self.params.root_id.filter(|_| !formatted.is_empty());
        if let Some(id) = scope {
            let address = self.ids.address(id);
            let own =
                formatted.into_iter().find(|&(key, _)| address == Some(Address { document, key }));
            if let (Some((_, text)), Some(editor)) = (own, find_mut(&mut root, id)) {
                editor.value = text;
            }
        }
        let frames = self.waiting.remove(&document).unwrap_or_default();
        let mut by_owner: HashMap<NodeId, Frame> = frames
            .into_iter()
            .filter_map(|frame| Some((self.ids.id(frame.owner?), frame)))
            .collect();
        if by_owner.is_empty() {
            return root;
        }
        let mut stack = vec![&mut root];
        while let Some(node) = stack.pop() {
            match by_owner.remove(&node.id) {
                Some(Frame { document, tree: Some(tree), is_local, .. }) if levels > 0 => {
                    self.ids.note_frame(node.id, Address { document, key: tree.root.id });
                    let inner = self.document(document, tree, is_local, levels - 1);
                    // The frame's own root matters only where it has something to say or do.
                    let is_bare = inner.scroll.is_none() && inner.text.is_empty();
                    node.children = if is_bare { inner.children } else { vec![inner] };
                }
                Some(frame) => node.target_id = frame.target_id,
                None => stack.extend(node.children.iter_mut().rev()),
            }
        }
        hoist(&mut root, limits::DEPTH);
        root
    }
}

fn find_mut(root: &mut Node, id: NodeId) -> Option<&mut Node> {
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        if node.id == id {
            return Some(node);
        }
        stack.extend(&mut node.children);
    }
    None
}

/// Makes the tree fit in `levels`: what lies deeper follows its ancestor on the last level.
fn hoist(node: &mut Node, levels: usize) {
    if levels > 2 {
        node.children.iter_mut().for_each(|child| hoist(child, levels - 1));
    } else if node.children.iter().any(|child| !child.children.is_empty()) {
        let mut stack: Vec<Node> = node.children.drain(..).rev().collect();
        while let Some(mut next) = stack.pop() {
            stack.extend(next.children.drain(..).rev());
            if !next.role.is_empty() || !next.name().is_empty() || !next.actions.is_empty() {
                node.children.push(next);
            }
        }
    }
}

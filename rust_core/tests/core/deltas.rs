//! Deltas between random trees, against a plain statement of what one holds.

use std::collections::{BTreeMap, BTreeSet};

use ace_core::page::{Frame, Held, Sent};
use ace_core::tree::FrameTree;
use ace_core::wire::{Delta, Node};
use fastrand::Rng;
use serde_json::json;

/// Most nodes keep their parent and text from one tree to the next.
fn tree(rng: &mut Rng) -> Node {
    let mut nodes: Vec<Node> = vec![Node::default(); 40];
    for id in (1..40).rev() {
        let mut node = std::mem::take(&mut nodes[id]);
        (node.id, node.text) = (id as u32, if rng.u8(..12) == 0 { "new" } else { "old" }.into());
        if id == 1 {
            return node;
        }
        let parent = if rng.u8(..12) == 0 { rng.usize(1..id) } else { (id / 3).max(1) };
        let siblings = &mut nodes[parent].children;
        match rng.u8(..30) {
            0 => {}
            1 => siblings.push(node),
            _ => siblings.insert(0, node),
        }
    }
    unreachable!()
}

fn flat(tree: &Node) -> BTreeMap<u32, (String, Vec<u32>)> {
    let ids = |node: &Node| node.children.iter().map(|child| child.id).collect();
    tree.descendants().map(|node| (node.id, (node.text.clone(), ids(node)))).collect()
}

#[track_caller]
fn check(delta: Delta, old: &Node, new: &Node) {
    let (before, after) = (flat(old), flat(new));
    let changed: Vec<_> =
        after.clone().into_iter().filter(|(id, own)| before.get(id) != Some(own)).collect();
    let mut listed: Vec<_> = delta
        .nodes
        .iter()
        .map(|node| (node.id, (node.text.clone(), node.child_ids.clone())))
        .collect();
    listed.sort();
    assert_eq!(listed, changed);
    let gone: BTreeSet<_> = before.into_keys().filter(|id| !after.contains_key(id)).collect();
    assert_eq!(delta.removed, Vec::from_iter(gone));
    assert_eq!(delta.apply(old.clone()).as_ref(), Some(new));
}

#[test]
fn a_delta_holds_exactly_what_differs_and_leads_to_the_new_tree() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let trees = [(); 4].map(|()| tree(&mut rng));
        check(Delta::between(&trees[0], &trees[1]).unwrap(), &trees[0], &trees[1]);
        let reversed = Delta::between(&trees[0], &trees[1]).unwrap().reversed(&trees[0]);
        assert_eq!(reversed.apply(trees[1].clone()).as_ref(), Some(&trees[0]));
        let back: Vec<_> =
            trees.windows(2).map(|pair| Delta::between(&pair[1], &pair[0]).unwrap()).collect();
        check(Delta::undoing(back.iter(), &trees[3]), &trees[0], &trees[3]);
    }
}

#[test]
fn a_delta_that_does_not_fit_is_refused() {
    let base = json!({"id": 1, "children": [{"id": 2}]});
    let chain: Vec<_> = (2..100_000).map(|id| json!({"id": id, "childIds": [id + 1]})).collect();
    for delta in [
        json!({"nodes": [{"id": 9}]}),
        json!({"removed": [2]}),
        json!({"nodes": [{"id": 1}]}),
        json!({"nodes": [{"id": 2, "childIds": [7]}]}),
        json!({"nodes": [{"id": 2, "childIds": [1]}]}),
        json!({"nodes": chain}),
    ] {
        let delta: Delta = serde_json::from_value(delta).unwrap();
        assert_eq!(delta.apply(serde_json::from_value(base.clone()).unwrap()), None);
    }
}

#[test]
fn a_renderer_sends_each_reader_only_what_it_lacks() {
    let (mut rng, mut sent, mut readers) =
        (Rng::with_seed(1), Sent::default(), [(); 3].map(|()| Held::default()));
    for _ in 0..200 {
        let now = FrameTree { root: tree(&mut rng), ..FrameTree::default() };
        let reader = &mut readers[rng.usize(..3)];
        for is_repeat in [false, true] {
            let held = reader.editions().pop().map(|(_, edition)| edition);
            let (edition, tree) = sent.next(now.clone().into(), held, false);
            assert_eq!(tree.root.id == 0, held.is_some());
            let mut frames =
                [Frame { tree: Some((*tree).clone()), edition: Some(edition), ..Frame::default() }];
            assert_eq!(reader.has(&frames), is_repeat);
            reader.complete(&mut frames).unwrap();
            assert_eq!(frames[0].tree.as_ref(), Some(&now));
        }
    }
}
